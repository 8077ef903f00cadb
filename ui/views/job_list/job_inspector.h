#pragma once

#include "models/base/async/poller.h"
#include "models/queues/sources/job_source.h"
#include "ui/kit/view/view.h"
#include "ui/views/job_list/job_details_text.h"

namespace scoreline::views {

/// Keeps a view's inspector filled with the chosen job.
class JobInspector : public QObject {
    Q_OBJECT

public:
    using ButtonAdder =
        std::function<void(Details&, const std::shared_ptr<queues::JobSource>&, const queues::Job&)>;

    /// `otherwise` is shown while no job is chosen. Give the poller to the view.
    JobInspector(View& view, ButtonAdder addButtons, std::function<Details()> otherwise);

    void choose(const std::shared_ptr<queues::JobSource>& source, const std::optional<QByteArray>& id);
    void clear() { choose(nullptr, std::nullopt); }

    [[nodiscard]] const std::optional<QByteArray>& chosenId() const { return m_id; }
    [[nodiscard]] Poller& poller() { return m_poller; }
    [[nodiscard]] bool isReadingDetails() const { return m_readingDetails.isBusy(); }

signals:
    /// `isNew` is true at the first read after a choice.
    void jobRead(const std::optional<scoreline::queues::Job>& job, bool isNew);

private:
    Task<std::optional<queues::Job>> read();
    void show(const Result<std::optional<queues::Job>>& job);
    void present();

    View& m_view;
    ButtonAdder m_addButtons;
    std::function<Details()> m_otherwise;
    std::shared_ptr<queues::JobSource> m_source;
    std::optional<QByteArray> m_id;
    bool m_isNew = false;
    InspectedJob m_shown;
    /// The details are read again when the job moves, and now and then while it runs.
    QDeadlineTimer m_detailsValidUntil;
    TaskSlot m_readingDetails;
    Poller m_poller;
};

} // namespace scoreline::views
