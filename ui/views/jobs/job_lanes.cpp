#include "ui/views/jobs/job_lanes.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/number_text.h"

#include <map>

namespace scoreline::views {

using namespace queues;

namespace {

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
        content.density = co_await readList(lane, canvas.requestFor({}, *drawn).range);
    }
    co_return content;
}

void JobLanes::show(const Snapshot& snapshot)
{
    const QueueStatus& status = snapshot.status;
    for (qsizetype index = 0; index < snapshot.densities.size(); ++index) {
        Lane* lane = all()[index];
        const std::optional<qint64> size = status.laneSizes.value(index);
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
            const bool isPart = density.total > 0 && size > density.total;
            drawn->setCaption(isPart ? tr("%1 of %2 shown").arg(countText(density.total), countText(*size))
                                     : QString());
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

/// A list cannot be counted by time, so only its first jobs are drawn.
Task<Density> JobLanes::readList(qsizetype lane, ScoreRange range)
{
    const PageRequest first{.count = DensityLane::maxMarks};
    const JobPage page = co_await m_source->readJobs(lane, first);
    Density density{.range = range};
    for (const Job& job : page.jobs) {
        if (!job.time) {
            continue;
        }
        ++density.total;
        if (range.contains(*job.time)) {
            density.marks.append({job.id, *job.time});
        } else {
            ++(*job.time < range.from ? density.histogram.below : density.histogram.above);
        }
    }
    std::stable_sort(density.marks.begin(), density.marks.end(),
                     [](const Member& one, const Member& other) { return one.score < other.score; });
    co_return density;
}

} // namespace scoreline::views
