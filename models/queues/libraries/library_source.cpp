#include "models/queues/libraries/library_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <cmath>

namespace scoreline::queues {
namespace {

constexpr qsizetype rememberedBytes = qsizetype{32} * 1024 * 1024;
constexpr qsizetype bytesPerRememberedMember = 200;
constexpr qsizetype maxShownArgumentBytes = qsizetype{16} * 1024;

QList<JobLane> shownLanes(const QList<LibraryLane>& lanes)
{
    return mapped(lanes, &LibraryLane::shown);
}

std::optional<qint64> sum(std::optional<qint64> one, std::optional<qint64> other)
{
    return one && other ? std::optional(*one + *other) : std::nullopt;
}

} // namespace

LibrarySource::LibrarySource(Session& session, QList<LibraryLane> lanes)
    : JobSource(session, ScoreCodec(Unit::Milliseconds), shownLanes(lanes)), m_layout(std::move(lanes)),
      m_reader(session.sizes), m_members(rememberedBytes)
{
}

Task<QueueStatus> LibrarySource::readStatus()
{
    co_await discoverBackingKeys();
    QueueStatus status{.now = shownNow(), .due = 0};
    ReadBatch batch = queueReads();
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        addTimeReads(batch, lane);
    }
    const BatchReplies results = co_await m_reader.read(batch);

    HealthScope scope;
    QueueHealth counting;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        countLane(status, counting, lane, results);
        scope.hasTimedJobs |= m_layout[lane].meaning == Meaning::Due && status.laneSizes.last() != 0;
    }
    const QueueHealth health = co_await checkHealth(results, scope);
    status.obstacles = health.obstacles;
    status.unknowns = health.unknowns + counting.unknowns;
    status.expiredLeases = sum(health.expiredLeases, counting.expiredLeases);
    status.firstDue = co_await readFirstDue(results);
    status.finishedSoFar = co_await readFinished(results);
    co_return status;
}

ReadBatch LibrarySource::queueReads() const
{
    ReadBatch batch;
    for (const LibraryLane& lane : m_layout) {
        for (const BackingKey& backingKey : lane.backingKeys) {
            batch.request("size " + backingKey.key, backingKey.readSize());
        }
    }
    addQueueReads(batch);
    return batch;
}

void LibrarySource::addTimeReads(ReadBatch& batch, qsizetype lane) const
{
    const LibraryLane& layout = m_layout[lane];
    if (layout.meaning == Meaning::Due || layout.meaning == Meaning::LeaseDeadline) {
        const double upTo = layout.shown.codec.maxScoreAtSameTime(scoreOf(lane, shownNow()));
        batch.request("past", Command("ZCOUNT", *layout.shown.key, "-inf", upTo), lane);
    }
    if (layout.meaning == Meaning::Due || layout.isReady) {
        for (const BackingKey& backingKey : layout.backingKeys) {
            batch.request("head " + backingKey.key, backingKey.readRange(0, 1));
        }
    }
}

void LibrarySource::countLane(QueueStatus& status, QueueHealth& health, qsizetype lane,
                              const BatchReplies& results) const
{
    const LibraryLane& layout = m_layout[lane];
    const Result<qint64> size = sizeOf(lane, results);
    status.laneSizes.append(valueOf(size));
    if (!size) {
        health.cannotTell(tr("what is in the %1 lane").arg(layout.shown.title), size.error());
    }
    if (layout.isReady) {
        status.due = sum(status.due, valueOf(size));
    } else if (layout.meaning == Meaning::Due) {
        status.due = sum(status.due, results.count("past", lane));
    } else if (layout.meaning == Meaning::LeaseDeadline) {
        health.expiredLeases = results.count("past", lane);
    }
}

Task<std::optional<double>> LibrarySource::readFirstDue(BatchReplies results)
{
    QList<JobSnapshot> timed;
    QList<JobSnapshot> ready;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        for (const BackingKey& backingKey : std::as_const(m_layout[lane].backingKeys)) {
            for (const BackingKeyItem& item :
                 itemsOfRange(backingKey, 0, results.at("head " + backingKey.key))) {
                (m_layout[lane].isReady ? ready : timed).append(snapshotOf(lane, item));
            }
        }
    }
    ready = co_await loadDetails(ready, Depth::Row);
    timed += ready;
    std::optional<double> first;
    for (const JobSnapshot& head : std::as_const(timed)) {
        if (head.job.time && (!first || *head.job.time < *first)) {
            first = head.job.time;
        }
    }
    co_return first;
}

Task<std::optional<qint64>> LibrarySource::readFinished(BatchReplies results)
{
    QList<qsizetype> finished;
    for (qsizetype lane = 0; lane < m_layout.size(); ++lane) {
        const JobState state = m_layout[lane].shown.state;
        if (state == JobState::Done || state == JobState::Dead) {
            if (m_layout[lane].meaning != Meaning::Finished || !sizeOf(lane, results)) {
                co_return std::optional<qint64>();
            }
            finished.append(lane);
        }
    }
    const std::optional<Error> counting = results.failure("past");
    if (finished.isEmpty() || (counting && counting->kind == ErrorKind::CommandDenied)) {
        co_return std::optional<qint64>();
    }
    co_return co_await countFinished(finished);
}

Task<JobPage> LibrarySource::readJobs(qsizetype lane, PageRequest request)
{
    if (lane < 0 || lane >= m_layout.size()) {
        co_return fail(ErrorKind::BadInput, tr("This queue has no such lane."));
    }
    JobPage page;
    QList<BackingKeyItem> items;
    if (const std::optional<QByteArray> key = m_layout[lane].shown.key) {
        // A permission probe: its denial is cached, whereas the page's own reads would be denied every time.
        co_await m_reader.readOne(Command("ZCOUNT", *key, 0, 0));
        const MemberPage members = co_await readMembers(lane, request);
        page = {.total = members.inRange, .offset = members.offset};
        for (const MemberRow& row : members.rows) {
            items.append({*key, row.member.name, row.member.score, row.rank});
        }
    } else {
        items = co_await readListed(lane, request, page);
    }
    QList<JobSnapshot> snapshots =
        mapped(items, [&](const BackingKeyItem& item) { return snapshotOf(lane, item); });
    snapshots = co_await loadDetails(snapshots, Depth::Row);
    for (const JobSnapshot& snapshot : std::as_const(snapshots)) {
        page.jobs.append(snapshot.job);
    }
    co_return page;
}

Task<QList<BackingKeyItem>> LibrarySource::readListed(qsizetype lane, PageRequest request, JobPage& page)
{
    if (request.startRank.value_or(request.offset) < 0 || request.count < 1 || request.count > maxPageRows) {
        co_return fail(ErrorKind::BadInput, tr("The requested rows are out of range."),
                       tr("Request 1 to %1 rows, starting at row 0 or later.").arg(countText(maxPageRows)));
    }
    co_await discoverBackingKeys();
    const QList<BackingKey> backingKeys = m_layout[lane].backingKeys;
    ReadBatch batch;
    for (const BackingKey& backingKey : backingKeys) {
        batch.request("size " + backingKey.key, backingKey.readSize());
    }
    const BatchReplies results = co_await m_reader.read(batch);
    page.total = co_await sizeOf(lane, results);
    page.offset = request.offset;
    if (request.startRank) {
        page.offset =
            std::max<qint64>(request.reversed ? page.total - 1 - *request.startRank : *request.startRank, 0);
    }
    const qint64 count = std::clamp<qint64>(page.total - page.offset, 0, request.count);
    qint64 first = request.reversed ? page.total - page.offset - count : page.offset;

    QList<BackingKeySlice> slices;
    for (const BackingKey& backingKey : backingKeys) {
        const qint64 from = std::max<qint64>(first, 0);
        const qint64 to = std::min(first + count, sizeOf(backingKey, results));
        if (from < to) {
            slices.append({backingKey, from, to - from});
        }
        first -= sizeOf(backingKey, results);
    }
    QList<BackingKeyItem> items = co_await readSlices(m_reader, slices);
    if (request.reversed) {
        std::reverse(items.begin(), items.end());
    }
    co_return items;
}

JobSnapshot LibrarySource::snapshotOf(qsizetype lane, const BackingKeyItem& item)
{
    const LibraryLane& layout = m_layout[lane];
    JobSnapshot snapshot{.job = {.id = idOf(item.member),
                                 .state = layout.shown.state,
                                 .libraryState = layout.shown.title,
                                 .lane = lane},
                         .item = item};
    if (BackingKeyItem* remembered = m_members.object(snapshot.job.id)) {
        remembered->key = item.key;
    }
    // Except as due times, infinity and -1 mean "never".
    if (layout.shown.key && item.score &&
        (layout.meaning == Meaning::Due || (std::isfinite(*item.score) && *item.score > 0))) {
        snapshot.job.time = timeIn(lane, *item.score);
    }
    return snapshot;
}

double LibrarySource::timeIn(qsizetype lane, double score) const
{
    const bool hasSequence = m_layout[lane].shown.codec.unit() == Unit::MillisecondsWithSequence;
    return hasSequence ? std::floor(timeOf(lane, score)) : timeOf(lane, score);
}

QByteArray LibrarySource::idOf(const QByteArray& member)
{
    QByteArray id = idIn(member);
    const BackingKeyItem* known = id != member ? m_members.object(id) : nullptr;
    if (id != member && (known == nullptr || known->member != member)) {
        m_members.insert(id, new BackingKeyItem{.member = member}, member.size() + bytesPerRememberedMember);
    }
    return id;
}

Result<qint64> LibrarySource::sizeOf(qsizetype lane, const BatchReplies& results) const
{
    if (m_layout[lane].failure) {
        return fail(*m_layout[lane].failure);
    }
    qint64 size = 0;
    for (const BackingKey& backingKey : m_layout[lane].backingKeys) {
        if (const std::optional<Error> failure = results.failure("size " + backingKey.key)) {
            return fail(*failure);
        }
        size += sizeOf(backingKey, results);
    }
    return size;
}

qint64 LibrarySource::sizeOf(const BackingKey& backingKey, const BatchReplies& results)
{
    return results.count("size " + backingKey.key).value_or(0);
}

Task<Done> LibrarySource::discoverBackingKeys()
{
    co_return Done{};
}

double LibrarySource::realNow() const
{
    return std::floor(codec().scoreOf(session().clock.runningTime()));
}

QStringList LibrarySource::linesOf(const QList<Command>& commands)
{
    QStringList lines;
    for (const Command& command : commands) {
        QStringList words;
        for (const QByteArray& argument : command.arguments()) {
            words.append(quotedArgument(argument.left(maxShownArgumentBytes)));
            if (argument.size() > maxShownArgumentBytes) {
                words.last() += tr("… (%1 in total)").arg(byteSizeText(argument.size()));
            }
        }
        lines.append(words.join(u' '));
    }
    return lines;
}

} // namespace scoreline::queues
