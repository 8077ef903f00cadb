#pragma once

#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/progress_row.h"

namespace scoreline::views {

/// What the parts of the Jobs tab share: the open queue, the way to write to it, and one piece of long work.
class JobDesk : public KeyView {
    Q_OBJECT

public:
    explicit JobDesk(const ViewContext& context);

    using KeyView::context;
    using KeyView::facts;
    using KeyView::refresh;
    using KeyView::session;
    using KeyView::showWriteProblem;
    using KeyView::write;

    /// Shows this job in the inspector, if its queue is still the open one.
    virtual void choose(const QByteArray& queue, const std::optional<QByteArray>& id) = 0;

    /// Runs batches under the progress row. `what` is a sentence for the other tabs to show meanwhile.
    template <typename Report>
    Task<Report> withProgress(QString what, std::function<Task<Report>(Steering)> work)
    {
        const Steering steering = co_await beginWork(what);
        const Result<Report> report = co_await attempt(work(steering));
        endWork();
        co_return report;
    }

    /// The result of such work. `done` says how far it got.
    void report(const QString& done, const Ending& ending, const Action& action = {});

    [[nodiscard]] QString unfinishedWork() const override { return m_work; }
    void stopWork() override { m_progress->stop(); }

protected:
    [[nodiscard]] ProgressRow* progressRow() const { return m_progress; }

private:
    Result<Steering> beginWork(const QString& what);
    void endWork();

    ProgressRow* m_progress;
    QString m_work;
};

} // namespace scoreline::views
