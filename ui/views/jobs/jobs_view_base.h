#pragma once

#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/progress_row.h"

namespace scoreline::views {

/// The base of the Jobs tab, shared by its parts: the open queue, writing to it, and one long operation at a
/// time.
class JobsViewBase : public KeyView {
    Q_OBJECT

public:
    explicit JobsViewBase(const ViewContext& context);

    using KeyView::context;
    using KeyView::facts;
    using KeyView::refresh;
    using KeyView::session;
    using KeyView::showWriteProblem;
    using KeyView::write;

    /// Shows this job in the inspector, if its queue is still the open one.
    virtual void choose(const QByteArray& queue, const std::optional<QByteArray>& id) = 0;

    /// Runs batches with the progress row. `what` is a sentence that the other tabs show meanwhile.
    template <typename Report>
    Task<Report> withProgress(QString what, std::function<Task<Report>(ProgressControl)> work)
    {
        const ProgressControl control = co_await beginWork(what);
        const Result<Report> report = co_await attempt(work(control));
        endWork();
        co_return report;
    }

    /// Shows the result of such an operation. `done` says how far it got.
    void report(const QString& done, const BatchOutcome& ending, const Action& action = {});

    [[nodiscard]] QString unfinishedWork() const override { return m_work; }
    void stopWork() override { m_progress->stop(); }

protected:
    [[nodiscard]] ProgressRow* progressRow() const { return m_progress; }

private:
    Result<ProgressControl> beginWork(const QString& what);
    void endWork();

    ProgressRow* m_progress;
    QString m_work;
};

} // namespace scoreline::views
