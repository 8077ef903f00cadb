#include "ui/views/job_list/job_inspector.h"

#include "models/base/values/bytes.h"
#include "models/queues/details/job_details_reading.h"

namespace scoreline::views {

using namespace queues;

namespace {

constexpr std::chrono::seconds runningDetailsInterval{5};

} // namespace

JobInspector::JobInspector(View& view, ButtonAdder addButtons, std::function<Details()> otherwise)
    : m_view(view), m_addButtons(std::move(addButtons)), m_otherwise(std::move(otherwise)),
      m_poller(
          500ms, [this] { return read(); }, [this](const Result<std::optional<Job>>& job) { show(job); })
{
}

void JobInspector::choose(const std::shared_ptr<JobSource>& source, const std::optional<QByteArray>& id)
{
    if (source != m_source || id != m_id) {
        m_readingDetails.cancel();
        m_shown = {};
    }
    m_source = source;
    m_id = id;
    m_isNew = true;
    m_poller.restart(id ? Origin::User : Origin::Routine);
}

Task<std::optional<Job>> JobInspector::read()
{
    const std::shared_ptr<JobSource> source = m_source;
    std::optional<Job> job;
    if (m_id) {
        job = co_await source->readJob(*m_id);
    }
    co_return job;
}

void JobInspector::show(const Result<std::optional<Job>>& job)
{
    if (!job) {
        if (job.error().kind != ErrorKind::Unreachable) {
            Details details(previewText(m_id.value_or(QByteArray()), 48));
            m_view.inspector().present(
                details.heading(tr("Cannot tell")).paragraph(job.error().message(), Tone::Warning));
        }
        return;
    }
    const bool isNew = std::exchange(m_isNew, false);
    emit jobRead(*job, isNew);
    if (!*job) {
        m_view.inspector().present(m_otherwise());
        return;
    }
    const Job before = std::exchange(m_shown.job, **job);
    const Job& now = m_shown.job;
    const bool hasMoved = before.id != now.id || before.lane != now.lane || before.attempt != now.attempt;
    if (now.lane && (hasMoved || (now.state == JobState::Claimed && m_detailsValidUntil.hasExpired()))) {
        m_detailsValidUntil.setRemainingTime(runningDetailsInterval);
        m_readingDetails.start(
            readDetailsOf(m_source, now),
            [this](const Result<JobDetails>& details) {
                m_shown.details = details.value_or(JobDetails());
                present();
            },
            isNew ? Origin::User : Origin::Routine);
    }
    present();
}

void JobInspector::present()
{
    m_shown.codec = m_source->codec();
    m_shown.now = m_source->now();
    Details details = whyDetails(m_shown.job);
    m_addButtons(details, m_source, m_shown.job);
    addJobDetails(details, m_shown, [this](const QueueAddress& queue, const QByteArray& id) {
        queue == m_source->address() ? choose(m_source, id) : emit m_view.jobWanted(queue, id);
    });
    m_view.inspector().present(details);
    if (m_shown.job.lane && !m_source->libraryTitle().isEmpty()) {
        m_view.setInspectorWide(true);
    }
}

} // namespace scoreline::views
