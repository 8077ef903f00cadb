#include "models/queues/libraries/bull.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxCheckedLocks = 500;
/// What Worker.rateLimit() sets the counter to.
constexpr double manualRateLimit = 9'007'199'254'740'991;

/// A worker's connection is named after the prefix and the queue, which Node and Rust put in Base64. Both may
/// contain colons.
QSet<QByteArray> connectionNamesOf(const QueueAddress& queue)
{
    const QByteArray whole = queue.prefix + queue.name;
    QSet<QByteArray> names{whole};
    for (qsizetype colon = whole.indexOf(':'); colon >= 0; colon = whole.indexOf(':', colon + 1)) {
        names.insert(whole.first(colon + 1) + whole.sliced(colon + 1).toBase64());
    }
    return names;
}

QByteArray queueInConnectionName(const QByteArray& ending)
{
    const auto decoded = QByteArray::fromBase64Encoding(ending, QByteArray::AbortOnBase64DecodingErrors);
    const bool isText = decoded && ending.size() % 4 == 0 && displayText(*decoded).toUtf8() == *decoded;
    return isText ? *decoded : ending;
}

/// Notes the workers that may have been meant for this queue.
void addOtherWorkers(WorkerList& list, const QueueAddress& queue, const ClientList& clients)
{
    for (const auto [name, count] : clients.names.asKeyValueRange()) {
        const QByteArray prefix = name.first(name.lastIndexOf(':') + 1);
        const QByteArray served = queueInConnectionName(name.sliced(prefix.size()));
        if (prefix == queue.prefix) {
            list.workers.append({.queues = {served}, .count = count});
        } else if (!prefix.isEmpty() && served == queue.name) {
            list.elsewhere = tr("A worker serves “%1” under the prefix “%2”, but this queue uses “%3”.")
                                 .arg(previewText(queue.name), previewText(prefix.chopped(1)),
                                      previewText(queue.prefix.chopped(1)));
        }
    }
    for (const QByteArray& name : connectionNamesOf(queue)) {
        if (clients.namesElsewhere.contains(name)) {
            list.elsewhere = tr("A worker serves “%1” in database %2, and not in this one.")
                                 .arg(previewText(queue.name), QString::number(clients.namesElsewhere[name]));
        }
    }
}

Command readLongestActive(const DescribedQueue& queue)
{
    return queue.lanes[queue.laneOf(JobState::Claimed)].backingKeys.first().readRange(0, maxCheckedLocks + 1);
}

/// Returns true if any lock is held.
Task<bool> readLocks(QueueReader& reader, QueueEvidence& evidence, Reply active)
{
    const DescribedQueue& queue = evidence.queue;
    ReadBatch batch;
    for (qsizetype index = 0; index < active.size(); ++index) {
        batch.request("lock", Command("EXISTS", queue.keyEndingIn(active.at(index).bytes + ":lock")), index);
    }
    // A job that has finished since the list was read has no lock either.
    if (active.size() > 0) {
        batch.request("active", readLongestActive(queue));
    }
    const BatchReplies locks = co_await reader.readUnmeasured(batch);
    co_await locks.checkAll();
    const QList<QByteArray> stillActive = mapped(locks.at("active").items, &Reply::bytes);
    bool isAnyHeld = false;
    for (qsizetype index = active.size() - 1; index >= 0; --index) {
        isAnyHeld = isAnyHeld || locks.count("lock", index) == 1;
        if (locks.count("lock", index) == 0 && stillActive.contains(active.at(index).bytes)) {
            evidence.unlockedJobs.append(active.at(index).bytes);
        }
    }
    if (active.size() > maxCheckedLocks) {
        evidence.status.locksChecked = maxCheckedLocks;
    } else {
        evidence.status.expiredLeases = evidence.unlockedJobs.size();
    }
    co_return isAnyHeld;
}

void addBullNotes(JobSnapshot& snapshot, const BatchReplies& replies)
{
    if (const qint64 stalls = wholeNumber(snapshot.fields.number("stalls")); stalls > 0) {
        snapshot.notes << countText(stalls, tr("It has stalled %1 time."), tr("It has stalled %1 times."));
    }
    if (replies.count("limited") == 1) {
        snapshot.notes << tr("It is rate limited: the queue's limiter has delayed it.");
    }
    if (const qint64 children = replies.count("children").value_or(0); children > 0) {
        snapshot.notes << countText(children, tr("%1 of its children has not finished."),
                                    tr("%1 of its children have not finished."));
    }
    if (!snapshot.job.lane && snapshot.record == Presence::Present) {
        snapshot.notes << tr("Its record exists, but no worker will find it.");
    } else if (!snapshot.job.lane && snapshot.record == Presence::Missing) {
        snapshot.notes << tr(
            "It has no record either. Jobs can be configured to be removed when they finish.");
    }
    if (replies.failure("lock") && !snapshot.recordFailure) {
        snapshot.notes << cannotTellText(tr("whether its lock is held"), *replies.failure("lock"));
    }
}

} // namespace

void BullCode::addJobReads(const JobRead& read, ReadBatch& batch) const
{
    const Job& job = read.snapshot.job;
    const QByteArray record = read.queue.keyEndingIn(job.id);
    // The lock is read first, so that the record shows whether the job has finished since.
    if (job.state == JobState::Claimed) {
        batch.request("lock", Command("PTTL", record + ":lock"), read.index);
    } else if (job.lane && read.queue.lanes[*job.lane].isReady) {
        batch.request("had children", Command("EXISTS", record + ":processed"), read.index);
    }
    if (read.depth == Depth::Full) {
        batch.request("limited", Command("SISMEMBER", read.queue.keyEndingIn("limiter:limited"), job.id));
        batch.request("children", Command("SCARD", record + ":dependencies"));
    }
}

void BullCode::refineJob(const JobRead& read, const BatchReplies& replies, double now) const
{
    JobSnapshot& snapshot = read.snapshot;
    Job& job = snapshot.job;
    const JobFields& fields = snapshot.fields;
    if (job.name == "__default__") {
        job.name.clear();
    }
    if (snapshot.record == Presence::Present) {
        job.maxAttempts = std::max<qint64>(job.maxAttempts.value_or(1), 1);
    }
    // Bull counts an attempt when it ends, and BullMQ also when it starts.
    job.attempt = std::max<qint64>(
        {wholeNumber(fields.number("attempts_started")), fields.has("started") ? 1 : 0,
         wholeNumber(fields.number("attempts_ended")) + (job.state == JobState::Claimed ? 1 : 0)});
    if (const std::optional<qint64> left = replies.count("lock", read.index)) {
        snapshot.hasLostLock = left == -2 && !fields.has("finished");
        job.time = left >= 0 ? std::optional(now + static_cast<double>(*left)) : std::nullopt;
    }
    // When a job became ready is not stored, and follows only if it has never run or waited for children.
    const std::optional<double> added = fields.time("added");
    if (added && replies.count("had children", read.index) == 0 && job.attempt == 0) {
        const double delay = fields.number("delay").value_or(0);
        job.time = delay > 0 ? std::nullopt : added;
        snapshot.readySince = *added + delay <= now ? std::optional(*added + delay) : std::nullopt;
    }
    if (read.depth == Depth::Full) {
        addBullNotes(snapshot, replies);
    }
}

QList<JobAttempt> BullCode::attemptsIn(const JobFields& fields, JobState state) const
{
    QList<JobAttempt> attempts = LibraryCode::attemptsIn(fields, state);
    const qint64 started =
        std::max(wholeNumber(fields.number("attempts_started")),
                 wholeNumber(fields.number("attempts_ended")) + (state == JobState::Claimed ? 1 : 0));
    if (const std::optional<double> added = fields.time("added");
        added && !attempts.isEmpty() && started <= 1) {
        // A job that was promoted starts before its delay ends.
        const double ready = *added + fields.number("delay").value_or(0);
        attempts.first().readyAt = ready <= attempts.first().startedAt ? std::optional(ready) : std::nullopt;
    }
    return attempts;
}

void BullCode::refineFoundJob(FoundJob& job, const Reply& /*error*/) const
{
    if (job.name == "__default__") {
        job.name.clear();
    }
}

Task<WorkerList> BullCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const ClientList clients = co_await readClientList(reader, queue.keyEndingIn("wait"));
    const QSet<QByteArray> names = connectionNamesOf(queue.address);
    WorkerList list{.isKnown = true};
    for (const ClientList::Connection& connection : clients.connections) {
        if (names.contains(connection.name)) {
            list.workers.append(connection.worker);
            list.workers.last().queues = {queue.address.name};
        }
    }
    if (!list.workers.isEmpty()) {
        co_return list;
    }
    if (queue.address.prefix.contains(' ')) {
        co_return fail(ErrorKind::BadInput,
                       tr("the queue's prefix contains a space, which connection names do not allow."));
    }
    addOtherWorkers(list, queue.address, clients);
    co_return list;
}

Task<Done> BullCode::readLimits(QueueReader& reader, QueueEvidence& evidence) const
{
    ReadBatch batch;
    batch.request("active", readLongestActive(evidence.queue));
    batch.request("checked", Command("GET", evidence.queue.keyEndingIn("stalled-check")));
    addLimitReads(evidence.queue, batch);
    const BatchReplies replies = co_await reader.readUnmeasured(batch);
    takeLimits(evidence, replies);
    Result<bool> isLockHeld = false;
    if (const std::optional<Error> failure = replies.failure("active")) {
        isLockHeld = fail(*failure);
    } else {
        isLockHeld = co_await attempt(readLocks(reader, evidence, replies.at("active")));
    }
    if (!isLockHeld) {
        evidence.cannotTell("lease-expired", tr("whether the active jobs hold their locks"),
                            isLockHeld.error());
    }
    // These signs outlast a dead worker, and lapse between a live worker's checks.
    if (const std::optional<double> checked = replies.at("checked").score()) {
        evidence.workerSign =
            tr("A worker checked for stalled jobs %1.").arg(relativeTime(*checked, reader.realNow()));
    } else if (isLockHeld.value_or(false)) {
        evidence.workerSign = tr("A worker holds a job's lock.");
    }
    const std::optional<Error> failure = replies.failure("limiter");
    co_return failure ? Result<Done>(fail(*failure)) : Done{};
}

void BullCode::addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const
{
    batch.request("limiter", Command("SCARD", queue.keyEndingIn("limiter:limited")));
}

void BullCode::takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const
{
    // Bull delays a job that is over the limit, so such jobs are neither waiting nor overdue.
    if (const qint64 limited = replies.count("limiter").value_or(0); limited > 0) {
        evidence.libraryProblems.append({"rate-limited", Severity::Note,
                                         countText(limited, tr("The rate limiter has delayed %1 job."),
                                                   tr("The rate limiter has delayed %1 jobs."))});
    }
}

void BullMqCode::addLimitReads(const DescribedQueue& queue, ReadBatch& batch) const
{
    batch.request("meta", Command("HMGET", queue.keyEndingIn("meta"), "concurrency", "max"));
    batch.request("limiter", Command("GET", queue.keyEndingIn("limiter")));
    batch.request("window", Command("PTTL", queue.keyEndingIn("limiter")));
}

void BullMqCode::takeLimits(QueueEvidence& evidence, const BatchReplies& replies) const
{
    const std::optional<double> concurrency = replies.at("meta").at(0).score();
    const std::optional<double> limit = replies.at("meta").at(1).score();
    const std::optional<double> started = replies.at("limiter").score();
    const std::chrono::milliseconds left(replies.count("window").value_or(0));
    if (started && left > 0ms && *started >= limit.value_or(manualRateLimit)) {
        evidence.limitCause = "rate-limited";
        evidence.limit = tr("The queue is rate limited for another %1.").arg(durationText(left));
        evidence.limitEndsIn = left;
    } else if (concurrency && replies.at("active").size() >= wholeNumber(concurrency)) {
        evidence.limitCause = "concurrency-limit";
        evidence.limit =
            tr("The queue is at its concurrency limit of %1.").arg(countText(wholeNumber(concurrency)));
    } else if (started && left > 0ms && !limit) {
        evidence.limitCause = "rate-limited";
        evidence.limit =
            tr("A rate limiter has counted %1 in a window that ends in %2. Only the workers know its limit.")
                .arg(jobsText(wholeNumber(started)), durationText(left));
        evidence.limitEndsIn = left;
        evidence.isLimitUncertain = true;
    }
}

const LibraryCode& bullCode()
{
    static const BullCode code;
    return code;
}

const LibraryCode& bullMqCode()
{
    static const BullMqCode code;
    return code;
}

} // namespace scoreline::queues
