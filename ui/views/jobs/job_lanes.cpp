#include "ui/views/jobs/job_lanes.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/number_text.h"

#include <map>

namespace scoreline::views {

using namespace queues;

namespace {

/// A long list is sampled less often than it is drawn.
constexpr std::chrono::seconds backlogInterval{4};

std::unique_ptr<Lane> laneFor(const JobLane& lane, bool isFirst)
{
    DensityLane::Style style{.before = Colour::Warning};
    int weight = isFirst ? 8 : 4;
    if (lane.state == JobState::Claimed) {
        return std::make_unique<LeaseLane>(lane.title);
    }
    if (lane.state == JobState::Done) {
        style = {.before = Colour::Good, .after = Colour::Good};
    } else if (lane.state == JobState::Dead) {
        style = {.before = Colour::Danger, .after = Colour::Danger, .crosses = true};
        weight = 3;
    }
    return std::make_unique<DensityLane>(lane.title, weight, style);
}

} // namespace

JobLanes::JobLanes(health::QueueMonitor& monitor, std::shared_ptr<JobSource> source)
    : m_monitor(monitor), m_source(std::move(source))
{
    for (const JobLane& lane : m_source->lanes()) {
        m_lanes.push_back(laneFor(lane, m_lanes.empty()));
        m_sizes.append(lane.key ? 1 : 0);
    }
}

Task<JobLanes::Snapshot> JobLanes::read(const TimelineCanvas& canvas)
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<QueueStatus> counting(m_monitor.read(m_source), origin);
    // Lanes that had jobs last time are read concurrently with the status; any others are read after it.
    std::map<qsizetype, ConcurrentTask<LaneContent>> readings;
    const auto startReading = [&] {
        for (qsizetype lane = 0; lane < std::ssize(m_lanes); ++lane) {
            if (m_sizes.value(lane).value_or(0) > 0 && !readings.contains(lane)) {
                readings.try_emplace(lane, readLane(lane, canvas), origin);
            }
        }
    };
    startReading();
    Snapshot snapshot;
    snapshot.status = co_await counting.join();
    m_sizes = snapshot.status.laneSizes;
    startReading();
    snapshot.densities.resize(std::ssize(m_lanes));
    for (auto& reading : readings) {
        if (m_sizes.value(reading.first).value_or(0) > 0) {
            const LaneContent content = co_await reading.second.join();
            snapshot.densities[reading.first] = content.density;
            snapshot.leases += content.leases;
            snapshot.captions.insert(reading.first, content.caption);
        }
    }
    co_return snapshot;
}

Task<JobLanes::LaneContent> JobLanes::readLane(qsizetype lane, const TimelineCanvas& canvas)
{
    LaneContent content;
    const auto* drawn = dynamic_cast<const DensityLane*>(all()[lane]);
    if (drawn == nullptr) {
        const PageRequest soonestToEnd{.count = LeaseLane::maxLeases};
        content.leases = (co_await m_source->readJobs(lane, soonestToEnd)).jobs;
    } else if (m_source->lanes()[lane].key) {
        content.density = co_await m_source->readLaneDensity(lane, canvas.requestFor({}, *drawn));
    } else {
        const Backlog backlog = co_await readBacklogOf(lane);
        content.density = backlog.times.density(canvas.requestFor({}, *drawn), backlog.marks);
        content.caption = backlog.caption();
    }
    co_return content;
}

void JobLanes::show(const Snapshot& snapshot)
{
    const QueueStatus& status = snapshot.status;
    for (qsizetype index = 0; index < snapshot.densities.size(); ++index) {
        Lane* lane = all()[index];
        const std::optional<qint64> size = status.laneSizes.value(index);
        // In a library's queue an empty lane shrinks to its label.
        if (!m_source->libraryTitle().isEmpty()) {
            lane->setWeight(size == 0 ? 0 : 4);
        }
        lane->setSubtitle(size ? countText(*size) : tr("unknown"));
        auto* drawn = dynamic_cast<DensityLane*>(lane);
        if (drawn == nullptr) {
            dynamic_cast<LeaseLane&>(*lane).setLeases(snapshot.leases, size.value_or(0));
            continue;
        }
        const Density& density = snapshot.densities[index];
        drawn->setDensity(density);
        if (index == 0 && m_source->libraryTitle().isEmpty()) {
            drawn->setCaption(status.due > 0 ? tr("%1 overdue").arg(countText(*status.due)) : QString());
        } else if (!m_source->lanes()[index].key) {
            drawn->setCaption(snapshot.captions.value(index));
        }
    }
}

void JobLanes::setChosen(const std::optional<Job>& job) const
{
    for (Lane* lane : all()) {
        if (auto* leases = dynamic_cast<LeaseLane*>(lane)) {
            leases->setChosen(job && job->state == JobState::Claimed ? job : std::nullopt);
        }
    }
}

QList<Lane*> JobLanes::all() const
{
    return mapped(m_lanes, [](const std::unique_ptr<Lane>& lane) { return lane.get(); });
}

Task<Backlog> JobLanes::readBacklogOf(qsizetype lane)
{
    if (const KeptBacklog kept = m_backlogs.value(lane);
        !kept.backlog.isExact() && !kept.validUntil.hasExpired()) {
        co_return kept.backlog;
    }
    const Backlog backlog = co_await readBacklog(m_source, lane);
    m_backlogs.insert(lane, {backlog, QDeadlineTimer(backlogInterval)});
    co_return backlog;
}

} // namespace scoreline::views
