#include "models/queues/libraries/stream_group.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

/// A consumer that has not read for this long is taken to be gone, and so is the owner of such an entry.
constexpr Duration consumerTimeout = 5min;
/// One that has not read for this long, while entries wait, is either slow or gone.
constexpr Duration minSilence = 1min;
constexpr Duration longIdle = 24h;
constexpr qint64 minIdleConsumers = 10;
constexpr qint64 pendingEntriesChecked = 100;
constexpr qint64 manyDeliveries = 5;
constexpr qint64 maxEntriesCounted = 1000;
constexpr qint64 maxBytesCounted = qint64{256} * 1024;
constexpr qint64 minUntrimmedEntries = 10'000;
constexpr std::chrono::days minUntrimmedAge{7};
constexpr qsizetype consumersNamed = 5;

class StreamsCode : public LibraryCode {
public:
    [[nodiscard]] bool readsOwnLanes() const override { return true; }
    Task<Done> readLanes(QueueReader& reader, QueueEvidence& evidence) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    void inspect(QueueEvidence& evidence) const override;
};

Duration idleTimeOf(const Reply& consumer)
{
    return std::chrono::milliseconds(consumer.field("idle").integer);
}

std::pair<quint64, quint64> partsOf(const QByteArray& id)
{
    const QList<QByteArray> parts = id.split('-');
    return {parts.first().toULongLong(), parts.value(1).toULongLong()};
}

std::optional<QueueProblem> checkAbandonedEntries(const QueueEvidence& evidence, QList<Job> pending,
                                                  qint64 total)
{
    const qint64 checked = pending.size();
    pending.removeIf([&](const Job& entry) { return evidence.ageOf(entry.claimedAt) < consumerTimeout; });
    if (pending.isEmpty()) {
        return std::nullopt;
    }
    const Job& oldest = *std::ranges::min_element(pending, {}, &Job::claimedAt);
    const QString entries = checked < total ? tr("%1 of the %2 oldest pending entries have")
                                                  .arg(countText(pending.size()), countText(checked))
                                            : countText(pending.size(), tr("%1 pending entry has"),
                                                        tr("%1 pending entries have"));
    return QueueProblem{
        .cause = "lease-expired",
        .headline = tr("%1 been neither acknowledged nor claimed for over %2.")
                        .arg(entries, durationText(consumerTimeout)),
        .explanation = tr("The oldest was delivered to the consumer %1 %2.")
                           .arg(oldest.owner, evidence.relativeText(*oldest.claimedAt)),
        .evidence = {{tr("Pending"), countText(total)}, {tr("Oldest"), previewText(oldest.id)}},
        .jobId = oldest.id,
        .lane = PendingEntries};
}

std::optional<QueueProblem> checkDeliveries(const QList<Job>& pending)
{
    const auto most = std::ranges::max_element(pending, {}, &Job::attempt);
    if (most == pending.end() || most->attempt < manyDeliveries) {
        return std::nullopt;
    }
    return QueueProblem{.cause = "delivered-twice",
                        .headline = tr("The entry %1 has been delivered %2 times.")
                                        .arg(previewText(most->id), countText(most->attempt)),
                        .explanation = tr("Each consumer that claims it fails, or does not acknowledge it."),
                        .evidence = {{tr("Consumer"), most->owner}},
                        .jobId = most->id,
                        .lane = PendingEntries};
}

std::optional<QueueProblem> checkStreamLength(const QueueEvidence& evidence, const BatchReplies& replies)
{
    const qint64 read =
        replies.count("length").value_or(0) - evidence.lanes[UndeliveredEntries].size.value_or(0);
    const std::optional<Duration> age = evidence.ageOf(timeOfEntry(replies.at("first").at(0).at(0).bytes));
    if (!evidence.lanes[UndeliveredEntries].isCountOwn || read < minUntrimmedEntries ||
        age < minUntrimmedAge) {
        return std::nullopt;
    }
    // A stream may be kept whole on purpose.
    QueueProblem problem{.cause = "never-trimmed",
                         .severity = Severity::Note,
                         .headline = tr("The stream keeps %1 entries that were read, up to %2 old.")
                                         .arg(countText(read), durationText(*age)),
                         .evidence = {{tr("Entries"), countText(*replies.count("length"))}}};
    if (const std::optional<qint64> bytes = replies.count("memory")) {
        problem.explanation = tr("It takes about %1.").arg(byteSizeText(*bytes));
    }
    return problem;
}

/// Redis reports no lag before version 7, or once an undelivered entry has been deleted.
Task<LaneReading> readUndelivered(QueueReader& reader, QByteArray stream, Reply group, BatchReplies known)
{
    const QByteArray last = group.field("last-delivered-id").bytes;
    const qint64 length = known.count("length").value_or(0);
    std::optional<qint64> lag =
        group.field("lag").isNil() ? std::nullopt : std::optional(group.field("lag").integer);
    if (partsOf(last) < partsOf(known.at("first").at(0).at(0).bytes)) {
        lag = length;
    }
    const qint64 count =
        lag ? 1
            : std::clamp<qint64>(maxBytesCounted / (known.at("first").byteCount() + 1), 1, maxEntriesCounted);
    const Command read("XRANGE", stream, QByteArray('(' + last), "+", "COUNT", count);
    const Reply next = co_await reader.readOne(read);
    LaneReading reading{.size = next.size() < count
                                    ? next.size()
                                    : std::clamp<qint64>(lag.value_or(count), 1, std::max<qint64>(length, 1)),
                        .isCountOwn = lag || next.size() < count};
    if (next.size() > 0) {
        const Job job = undeliveredJobOf(next.at(0));
        reading.first = JobSnapshot{.job = job, .readySince = job.time};
    }
    co_return reading;
}

Task<WorkerList> StreamsCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const Command read("XINFO", "CONSUMERS", queue.address.name, queue.address.group);
    Reply consumers = co_await reader.readOne(read);
    std::ranges::stable_sort(consumers.items, std::greater(),
                             [](const Reply& each) { return each.field("pending").integer; });
    WorkerList list{.isKnown = true};
    for (const Reply& consumer : consumers.items) {
        const qint64 pending = consumer.field("pending").integer;
        (idleTimeOf(consumer) < consumerTimeout ? list.workers : list.uncertain)
            .append({.name = consumer.field("name").bytes,
                     .queues = {queue.address.name},
                     .heartbeat = reader.realNow() - static_cast<double>(consumer.field("idle").integer)});
        if (idleTimeOf(consumer) >= longIdle && pending == 0) {
            ++list.longIdleCount;
        }
        if (pending > 0 && list.observations.size() < consumersNamed) {
            list.observations << tr("The consumer %1 holds %2, and was last seen %3 ago.")
                                     .arg(
                                         previewText(consumer.field("name").bytes, 60),
                                         countText(pending, tr("%1 pending entry"), tr("%1 pending entries")),
                                         durationText(idleTimeOf(consumer)));
        }
    }
    const Duration idle =
        consumers.size() > 0 ? idleTimeOf(*std::ranges::min_element(consumers.items, {}, idleTimeOf)) : 0s;
    if (idle >= consumerTimeout) {
        list.elsewhere = tr("The last of the group's consumers was seen %1 ago.").arg(durationText(idle));
    } else if (idle >= minSilence) {
        list.silence = tr("No consumer has read for %1, so they are slow or gone.").arg(durationText(idle));
    }
    co_return list;
}

void StreamsCode::inspect(QueueEvidence& evidence) const
{
    // A consumer that waits or polls on a quiet stream looks idle too, or is not listed.
    const std::optional<JobSnapshot>& next = evidence.lanes[UndeliveredEntries].first;
    const bool isNew = next && evidence.ageOf(next->readySince).value_or(Duration::max()) <
                                   evidence.queue.library->pollInterval;
    const bool isQuiet = evidence.status.waiting == 0 && !evidence.workerList.elsewhere.isEmpty();
    if (isQuiet || (isNew && evidence.status.workers == 0)) {
        evidence.status.workers = evidence.workers.count = std::nullopt;
    }
    if (const qint64 idle = evidence.workerList.longIdleCount; idle >= minIdleConsumers) {
        evidence.libraryProblems.append(
            {"idle-consumers",
             Severity::Note,
             tr("%1 consumers have been idle for over a day.").arg(countText(idle)),
             tr("None of them holds a pending entry. Redis never removes a consumer."),
             {{tr("Idle"), countText(idle)}}});
    }
    evidence.status.bytes = evidence.streamBytes;
}

} // namespace

std::optional<double> timeOfEntry(const QByteArray& id)
{
    const auto milliseconds = static_cast<double>(partsOf(id).first);
    return isDateOfThisCentury(milliseconds, ScoreCodec()) ? std::optional(milliseconds) : std::nullopt;
}

Job pendingJobOf(const Reply& row, double now)
{
    return {.id = row.at(0).bytes,
            .state = JobState::Claimed,
            .libraryState = "Pending",
            .lane = PendingEntries,
            .attempt = row.at(3).integer,
            .owner = previewText(row.at(1).bytes),
            .claimedAt = now - static_cast<double>(row.at(2).integer),
            .place = {{}, row.at(1).bytes, static_cast<double>(row.at(3).integer)}};
}

Job undeliveredJobOf(const Reply& entry)
{
    return {.id = entry.at(0).bytes,
            .state = JobState::Scheduled,
            .libraryState = "Undelivered",
            .lane = UndeliveredEntries,
            .time = timeOfEntry(entry.at(0).bytes)};
}

Result<Reply> groupIn(const Reply& groups, const QueueAddress& address)
{
    const auto found = std::ranges::find(groups.items, address.group,
                                         [](const Reply& group) { return group.field("name").bytes; });
    if (found == groups.items.end()) {
        return fail(ErrorKind::BadInput, tr("The stream %1 has no consumer group %2.")
                                             .arg(previewText(address.name), previewText(address.group)));
    }
    return *found;
}

Task<Done> StreamsCode::readLanes(QueueReader& reader, QueueEvidence& evidence) const
{
    const QueueAddress& address = evidence.queue.address;
    ReadBatch batch;
    batch.request("groups", Command("XINFO", "GROUPS", address.name));
    batch.request("length", Command("XLEN", address.name));
    batch.request("first", Command("XRANGE", address.name, "-", "+", "COUNT", 1));
    batch.request("pending",
                  Command("XPENDING", address.name, address.group, "-", "+", pendingEntriesChecked));
    batch.request("memory", Command("MEMORY", "USAGE", address.name));
    const BatchReplies replies = co_await reader.read(batch);
    Result<Reply> group = groupIn(replies.at("groups"), address);
    for (const char* read : {"pending", "first", "length", "groups"}) {
        group = replies.failure(read) ? fail(*replies.failure(read)) : group;
    }
    if (!group) {
        evidence.lanes = QList<LaneReading>(2, LaneReading{.size = fail(group.error())});
        co_return Done{};
    }
    const LaneReading undelivered = co_await readUndelivered(reader, address.name, *group, replies);
    const qint64 total = group->field("pending").integer;
    evidence.lanes = {undelivered, {.size = total}};
    evidence.streamBytes = replies.count("memory");
    const QList<Job> pending = mapped(replies.at("pending").items, [&](const Reply& row) {
        return pendingJobOf(row, *evidence.status.now);
    });
    for (const std::optional<QueueProblem>& problem :
         {checkAbandonedEntries(evidence, pending, total), checkDeliveries(pending),
          checkStreamLength(evidence, replies)}) {
        if (problem) {
            evidence.libraryProblems.append(*problem);
        }
    }
    co_return Done{};
}

const LibraryCode& streamsCode()
{
    static const StreamsCode code;
    return code;
}

} // namespace scoreline::queues
