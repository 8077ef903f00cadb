#include "models/queues/sources/job_source.h"

#include "models/base/async/background.h"
#include "models/base/async/concurrent_task.h"
#include "models/base/async/waiting.h"
#include "models/base/decoding/decoding.h"
#include "models/queues/common/text_matcher.h"
#include "models/queues/descriptions/queue_names.h"

#include <cmath>

namespace scoreline::queues {
namespace {

Density dividedBy(double factor, Density density)
{
    density.range = {density.range.from / factor, density.range.to / factor};
    density.step /= factor;
    for (double& edge : density.histogram.edges) {
        edge /= factor;
    }
    for (Member& mark : density.marks) {
        mark.score /= factor;
    }
    return density;
}

} // namespace

JobSource::JobSource(std::shared_ptr<QueueReader> reader, QueueAddress address, ScoreCodec codec,
                     QList<JobLane> lanes)
    : m_reader(std::move(reader)), m_session(m_reader->session()), m_address(std::move(address)),
      m_codec(codec), m_lanes(std::move(lanes))
{
}

QString JobSource::libraryTitle() const
{
    return m_address.library == ownLibrary ? QString() : queueTitle(m_address);
}

Task<QStringList> JobSource::readCautions(QByteArray /*queueName*/)
{
    co_return QStringList();
}

Task<Density> JobSource::readLaneDensity(qsizetype lane, DensityRequest request)
{
    request.key = m_lanes[lane].key.value_or(QByteArray());
    request.codec = m_lanes[lane].codec;
    request.range = {scoreOf(lane, request.range.from), scoreOf(lane, request.range.to)};
    const std::pair kind(lane, request.maxMarks);
    request.previous = m_densities.value(kind);
    const Density own = co_await readDensity(m_session, request);
    m_densities[kind] = own;
    Density converted = dividedBy(factorOf(lane), own);
    for (Member& mark : converted.marks) {
        mark.name = idOf(lane, mark.name);
    }
    co_return converted;
}

std::optional<qint64> JobSource::countIn(JobState state, const QueueStatus& status) const
{
    std::optional<qint64> total;
    for (qsizetype lane = 0; lane < m_lanes.size(); ++lane) {
        const std::optional<qint64> size = status.laneSizes.value(lane);
        if (m_lanes[lane].state != state) {
            continue;
        }
        if (!size) {
            return std::nullopt;
        }
        total = total.value_or(0) + *size;
    }
    return total;
}

Task<MemberPage> JobSource::readMembers(qsizetype lane, PageRequest request)
{
    request.key = m_lanes[lane].key.value_or(QByteArray());
    request.range = {scoreOf(lane, request.range.from), scoreOf(lane, request.range.to)};
    return readPage(m_session, request);
}

Task<JobPage> JobSource::withExcerpts(JobPage page)
{
    const std::function<Result<JobPage>()> shorten = [page] {
        JobPage shortened = page;
        for (Job& job : shortened.jobs) {
            job.excerpt = TextMatcher({}).excerptOf(job.excerpt);
        }
        return shortened;
    };
    if (std::ranges::any_of(page.jobs, mayBeEncoded, &Job::excerpt)) {
        co_return co_await runInBackground(shorten);
    }
    co_return shorten();
}

double JobSource::factorOf(qsizetype lane) const
{
    return m_codec.isTime() ? m_lanes[lane].codec.unitsPerSecond() / m_codec.unitsPerSecond() : 1;
}

Task<QList<Result<QueueStatus>>> readStatuses(QList<JobSource*> sources)
{
    std::vector<Task<QueueStatus>> reads;
    for (JobSource* source : std::as_const(sources)) {
        reads.push_back(source->readStatus());
    }
    return runTogether(std::move(reads));
}

Task<QList<Result<QueueStatus>>> readSettledStatuses(QList<JobSource*> sources)
{
    QList<Result<QueueStatus>> statuses = co_await readStatuses(sources);
    QList<JobSource*> unsettled;
    Duration pause{};
    for (qsizetype index = 0; index < sources.size(); ++index) {
        if (statuses[index] && statuses[index]->recheckAfter) {
            unsettled.append(sources[index]);
            pause = std::max(pause, *statuses[index]->recheckAfter);
        }
    }
    if (!unsettled.isEmpty()) {
        co_await sleepFor(std::chrono::ceil<std::chrono::milliseconds>(pause));
        const QList<Result<QueueStatus>> again = co_await readStatuses(unsettled);
        for (qsizetype index = 0; index < unsettled.size(); ++index) {
            statuses[sources.indexOf(unsettled[index])] = again[index];
        }
    }
    co_return statuses;
}

Task<QueueStatus> readSettledStatus(JobSource& source)
{
    const QList<JobSource*> alone{&source};
    const QList<Result<QueueStatus>> statuses = co_await readSettledStatuses(alone);
    co_return statuses.first();
}

Task<QList<DescribedQueue>> describeAll(QList<std::shared_ptr<JobSource>> sources)
{
    std::vector<Task<DescribedQueue>> reads;
    for (const std::shared_ptr<JobSource>& source : std::as_const(sources)) {
        reads.push_back(source->describe());
    }
    const QList<Result<DescribedQueue>> outcomes = co_await runTogether(std::move(reads));
    QList<DescribedQueue> queues;
    for (const Result<DescribedQueue>& outcome : outcomes) {
        const DescribedQueue queue = co_await outcome;
        queues.append(queue);
    }
    co_return queues;
}

} // namespace scoreline::queues
