// The part of LibrarySource that finds one job.

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/sources/library_source.h"
#include "models/queues/status/library_code.h"
#include "models/queues/status/worker_reading.h"

#include <algorithm>

namespace scoreline::queues {
namespace {

constexpr qint64 maxScannedForAnId = qint64{640} * 1024 * 1024;
/// A lower limit for the automatic search that runs when the selected job leaves its lane.
constexpr qint64 maxScannedAfterDeparture = qint64{32} * 1024 * 1024;
/// After a long search has failed, only keys this small are searched again.
constexpr qint64 smallKeyMaxMembers = 200;
constexpr qint64 smallKeyMaxBytes = qint64{256} * 1024;

void addPositionReads(ReadBatch& batch, const BackingKey& backingKey, const QByteArray& member)
{
    const QByteArray name = "where " + backingKey.key;
    if (backingKey.kind == BackingKey::Kind::SortedSet) {
        batch.request(name, Command("ZSCORE", backingKey.key, member));
        batch.request("rank " + backingKey.key, Command("ZRANK", backingKey.key, member));
    } else if (backingKey.kind == BackingKey::Kind::Set) {
        batch.request(name, Command("SISMEMBER", backingKey.key, member));
    } else if (backingKey.isList()) {
        const int direction = backingKey.kind == BackingKey::Kind::ListTakenFromLeft ? 1 : -1;
        batch.request(
            name, Command("LPOS", backingKey.key, member, "RANK", direction, "MAXLEN", maxListSearchDepth));
    }
}

std::optional<BackingKeyItem> itemIn(const BackingKey& backingKey, qint64 size, const QByteArray& member,
                                     const BatchReplies& results)
{
    const Reply& where = results.at("where " + backingKey.key);
    if (where.isNil() || (backingKey.kind == BackingKey::Kind::Set && where.integer == 0)) {
        return std::nullopt;
    }
    BackingKeyItem item{.key = backingKey.key, .member = member};
    if (backingKey.kind == BackingKey::Kind::SortedSet) {
        item.score = where.score();
        item.place = results.count("rank " + backingKey.key);
    } else if (backingKey.isList()) {
        item.place = backingKey.kind == BackingKey::Kind::ListTakenFromLeft
                         ? where.integer
                         : std::max<qint64>(size - 1 - where.integer, 0);
    }
    return item;
}

} // namespace

Task<Job> LibrarySource::readJob(QByteArray id)
{
    Lookup lookup = co_await lookUpJob(id);
    Job& job = lookup.snapshot.job;
    job.why = explain(lookup.snapshot, job.lane ? &m_queue.lanes[*job.lane] : nullptr, shownNow());
    if (job.state == JobState::Scheduled || lookup.snapshot.hasLostLock) {
        const QueueStatus queue =
            co_await readObstacles(lookup.snapshot.queue, m_queue.lanes[*job.lane].meaning == Meaning::Due);
        job.why = (QStringList{job.why} + queue.obstacles + queue.observations + queue.unknowns).join(u' ');
    }
    co_return job;
}

Task<QStringList> LibrarySource::readCautions(QByteArray queueName)
{
    const QueueStatus queue = co_await readObstacles(queueName, false);
    co_return queue.obstacles + queue.unknowns;
}

Task<QueueStatus> LibrarySource::readObstacles(QByteArray queueName, bool isDelayed)
{
    QueueEvidence evidence(m_queue);
    if (m_queue.library->hasSharedKeys() && !queueName.isEmpty()) {
        evidence.queue.address.name = queueName;
    }
    evidence.status.now = shownNow();
    co_await readWorkersAndLimits(reader(), evidence);
    describeWorkers(evidence, {evidence.queue.address.name}, isDelayed);
    co_return evidence.status;
}

Task<LibrarySource::Lookup> LibrarySource::lookUpJob(QByteArray id)
{
    if (id.isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("The job's id is empty."), tr("Enter a job id."));
    }
    if (const Origin origin = co_await currentOrigin(); origin == Origin::User) {
        m_failedSearch.outcome = BackingKeySearch();
    }
    co_await findBackingKeys();
    Lookup lookup = co_await locate(id);
    if (!lookup.snapshot.job.lane && !lookup.lookupError && !lookup.longLane) {
        // The lanes are not read atomically, so a job that moves between them can be missed.
        lookup = co_await locate(id);
    }
    Job& job = lookup.snapshot.job;
    if (job.lane && m_failedSearch.id == id) {
        m_failedSearch = FailedSearch();
    }
    const QString departure = m_failedSearch.id == id ? m_failedSearch.departure : QString();
    if (!job.lane && lookup.lookupError) {
        const QString lookupError =
            cannotTellText(tr("where the job %1 is").arg(previewText(id)), *lookup.lookupError);
        co_return fail(lookup.lookupError->kind, (departure + u' ' + lookupError).trimmed(),
                       lookup.lookupError->remedy);
    }
    if (!departure.isEmpty()) {
        lookup.snapshot.notes << departure;
    }
    const bool isPresumed = !job.lane && lookup.longLane;
    if (isPresumed) {
        job.lane = lookup.longLane;
        job.state = m_queue.lanes[*job.lane].shown.state;
        job.libraryState = m_queue.lanes[*job.lane].title;
        lookup.snapshot.notes << tr("That is a guess from its record: it is in no other lane, and the search "
                                    "stopped after the first %1 jobs of this one.")
                                     .arg(countText(maxListSearchDepth));
    }
    const QList<JobSnapshot> alone{lookup.snapshot};
    const QList<JobSnapshot> described = co_await loadDetails(alone, Depth::Full);
    lookup.snapshot = described.first();
    if (isPresumed && lookup.snapshot.record != Presence::Present) {
        co_return fail(ErrorKind::BadInput, tr("Cannot tell where the job %1 is: no record of it was read, "
                                               "and the search stopped after the first %2 jobs of a list.")
                                                .arg(previewText(id), countText(maxListSearchDepth)));
    }
    co_return lookup;
}

Task<LibrarySource::Lookup> LibrarySource::locate(QByteArray id)
{
    const BackingKeyItem* remembered = m_members.object(id);
    const BackingKeyItem wanted = remembered != nullptr ? *remembered : BackingKeyItem{.member = id};
    ReadBatch batch = sizeReads();
    for (const LibraryLane& lane : std::as_const(m_queue.lanes)) {
        for (const BackingKey& backingKey : lane.backingKeys) {
            if (!lane.isSearched || backingKey.kind == BackingKey::Kind::SortedSet ||
                backingKey.key == wanted.key) {
                addPositionReads(batch, backingKey, wanted.member);
            }
        }
    }
    Lookup lookup{.snapshot = {.job = {.id = id}}};
    lookup.results = co_await reader().read(batch);
    findInReplies(lookup, wanted);
    if (lookup.snapshot.job.lane) {
        co_return lookup;
    }
    co_return co_await search(lookup);
}

void LibrarySource::findInReplies(Lookup& lookup, const BackingKeyItem& wanted)
{
    for (qsizetype lane = 0; lane < m_queue.lanes.size(); ++lane) {
        const LibraryLane& layout = m_queue.lanes[lane];
        lookup.lookupError = lookup.lookupError ? lookup.lookupError : layout.failure;
        for (const BackingKey& backingKey : layout.backingKeys) {
            const qint64 size = sizeOf(backingKey, lookup.results);
            if (const std::optional<BackingKeyItem> item =
                    itemIn(backingKey, size, wanted.member, lookup.results)) {
                place(lookup, *item);
                return;
            }
            lookup.lookupError =
                lookup.lookupError ? lookup.lookupError : lookup.results.failure("where " + backingKey.key);
            if (backingKey.isList() && !layout.isSearched && size > maxListSearchDepth) {
                lookup.longLane = lane;
            }
        }
    }
}

QString LibrarySource::noteDeparture(const QByteArray& id)
{
    const std::unique_ptr<BackingKeyItem> last(m_members.take(id));
    if (!last) {
        return {};
    }
    for (const LibraryLane& lane : std::as_const(m_queue.lanes)) {
        if (std::ranges::find(lane.backingKeys, last->key, &BackingKey::key) != lane.backingKeys.end()) {
            return tr("It has left the %1 lane.").arg(lane.shown.title);
        }
    }
    return tr("It has left its lane.");
}

Task<BackingKeySearch> LibrarySource::searchLanes(QByteArray id, BatchReplies results)
{
    const bool isRepeat = m_failedSearch.id == id && m_failedSearch.outcome.wasLong;
    QList<BackingKey> backingKeys;
    for (const LibraryLane& lane : std::as_const(m_queue.lanes)) {
        for (const BackingKey& backingKey : lane.backingKeys) {
            const std::optional<qint64> size = results.count("size " + backingKey.key);
            const bool isSmall = size && *size <= smallKeyMaxMembers &&
                                 reader().sizes().bytesOf(backingKey.key, *size) <= smallKeyMaxBytes;
            if (lane.isSearched && size != 0 && (isSmall || !isRepeat)) {
                backingKeys.append(backingKey);
            }
        }
    }
    const std::function<bool(const QByteArray&)> fits = [this, id](const QByteArray& member) {
        return m_queue.code->isAliasOf(member, id) ||
               std::ranges::any_of(m_queue.lanes, [&](const LibraryLane& lane) {
                   return lane.holdsWholeJobs() && jobIdIn(m_queue, lane, member) == id;
               });
    };
    const qint64 maxScanned = m_members.contains(id) ? maxScannedAfterDeparture : maxScannedForAnId;
    const BackingKeySearch outcome = co_await searchBackingKeys(reader(), backingKeys, id, fits, maxScanned);
    if (outcome.found) {
        co_return outcome;
    }
    if (m_failedSearch.id != id) {
        m_failedSearch = FailedSearch{.id = id};
    }
    if (const QString departure = noteDeparture(id); !departure.isEmpty()) {
        m_failedSearch.departure = departure;
    }
    if (!isRepeat) {
        m_failedSearch.outcome = outcome;
    }
    co_return m_failedSearch.outcome;
}

Task<LibrarySource::Lookup> LibrarySource::search(Lookup lookup)
{
    BackingKeySearch outcome = co_await searchLanes(lookup.snapshot.job.id, lookup.results);
    if (outcome.found && outcome.found->score && !outcome.found->place) {
        // ZSCAN does not return the rank.
        const Command request("ZRANK", outcome.found->key, outcome.found->member);
        const Result<Reply> rank = co_await attempt(reader().readOne(request));
        outcome.found->place = rank && !rank->isNil() ? std::optional(rank->integer) : std::nullopt;
    }
    if (outcome.found) {
        place(lookup, *outcome.found);
    } else if (outcome.failure) {
        lookup.lookupError = outcome.failure;
    } else if (outcome.gaveUp) {
        lookup.lookupError = Error(ErrorKind::BadInput, tr("the lanes are too long to search completely."),
                                   tr("Select the job in its lane's list."));
    }
    co_return lookup;
}

void LibrarySource::place(Lookup& lookup, const BackingKeyItem& item)
{
    for (qsizetype lane = 0; lane < m_queue.lanes.size(); ++lane) {
        // A due job will join the back of the ready ones.
        const auto ready = std::ranges::find_if(m_queue.lanes, &LibraryLane::isReady);
        const qint64 inOtherLanes =
            m_queue.lanes[lane].meaning == Meaning::Due && ready != m_queue.lanes.end()
                ? sizeOf(ready - m_queue.lanes.begin(), lookup.results).value_or(0)
                : 0;
        qint64 before = 0;
        for (const BackingKey& backingKey : std::as_const(m_queue.lanes[lane].backingKeys)) {
            if (backingKey.key == item.key) {
                lookup.snapshot = rememberedSnapshotOf(lane, item);
                if (item.place) {
                    lookup.snapshot.job.rank = *item.place + before;
                    // The keys of a searched lane are separate queues, not parts of one.
                    lookup.snapshot.ahead =
                        *item.place + (m_queue.lanes[lane].isSearched ? 0 : inOtherLanes + before);
                }
                return;
            }
            before += sizeOf(backingKey, lookup.results);
        }
    }
}

} // namespace scoreline::queues
