#include "models/queues/sources/pattern_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/library_formats.h"
#include "models/queues/libraries/all_libraries.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

constexpr qsizetype maxLanes = 6;
constexpr qint64 recordsTyped = 5;
constexpr qint64 maxFields = 64;
constexpr qint64 maxFieldBytes = qint64{16} * 1024;

bool endsIn(const QByteArray& key, const char* words)
{
    return QString::fromLatin1(key).contains(
        QRegularExpression(QString("(%1)[^:]*$").arg(words), QRegularExpression::CaseInsensitiveOption));
}

/// Libraries name a key after its state: `queues:mail:reserved`.
QString titleFor(const QByteArray& key, const QString& otherwise)
{
    static const QRegularExpression state("(scheduled|delayed|retry|reserved|unacked|processing|completed|"
                                          "succeeded|archived|failed|dead)[^:]*$");
    const QString word = state.match(QString::fromLatin1(key)).captured(1);
    return word.isEmpty() ? otherwise : word.left(1).toUpper() + word.mid(1);
}

std::optional<LibraryLane> laneFor(const QByteArray& key, const Pattern& pattern)
{
    const Unit unit = pattern.unit.value_or(Unit::Plain);
    if (!ScoreCodec(unit).isTime() || !pattern.meaning) {
        return std::nullopt;
    }
    StateDescription state{.keys = {{KeyTemplate("<queue>")}}, .meaning = pattern.meaning, .unit = unit};
    if (!pattern.records) {
        state.record.kind = RecordDescription::Kind::Member;
        state.isSearched = true;
    }
    if (pattern.meaning == Meaning::Due) {
        state.title = titleFor(key, tr("Scheduled"));
    } else if (pattern.meaning == Meaning::LeaseDeadline || pattern.meaning == Meaning::Delivered) {
        state.title = titleFor(key, tr("Active"));
        state.state = JobState::Claimed;
        // A time of delivery is not a deadline, so such a lane is not drawn.
        state.meaning = pattern.meaning == Meaning::Delivered ? std::nullopt : pattern.meaning;
    } else if (pattern.meaning == Meaning::Finished || pattern.meaning == Meaning::Purge) {
        // A pattern does not say how the jobs ended, but the key's name does.
        const bool isDead = endsIn(key, "dead|failed|archived|\\.XQ");
        state.title = titleFor(key, isDead ? tr("Failed") : tr("Completed"));
        state.state = isDead ? JobState::Dead : JobState::Done;
    } else {
        return std::nullopt;
    }
    return LibraryLane(state, {.name = key});
}

} // namespace

std::optional<DescribedQueue> PatternSource::queueOf(const Session& session, const KeyFacts& facts)
{
    const std::optional<LibraryLane> own = laneFor(facts.key, facts.pattern);
    if (!own) {
        return std::nullopt;
    }
    QList<LibraryLane> lanes{*own};
    for (const QByteArray& key : facts.pattern.library->lanes) {
        const QList<Pattern> candidates = session.patterns.libraryCandidates(key);
        const auto pattern =
            std::ranges::find(candidates, facts.pattern.library->name,
                              [](const Pattern& candidate) { return candidate.library->name; });
        const std::optional<LibraryLane> lane =
            pattern != candidates.end() ? laneFor(key, *pattern) : std::nullopt;
        const auto isClaimed = [](const LibraryLane& one) { return one.state == JobState::Claimed; };
        if (lane && lanes.size() < maxLanes && !(isClaimed(*lane) && std::ranges::any_of(lanes, isClaimed))) {
            lanes.append(*lane);
        }
    }
    std::ranges::sort(lanes, {}, [](const LibraryLane& lane) {
        const QByteArray& key = lane.backingKeys.first().key;
        return std::tuple(lane.state, endsIn(key, "retry"), key);
    });
    const QString& library = facts.pattern.library->name;
    // A user's pattern may name a described library for keys that are not in its layout.
    DescribedQueue queue = describeQueue({descriptionOf(library).states.isEmpty() ? library : QString()});
    queue.address = {.library = library, .name = lanes.first().backingKeys.first().key};
    queue.lanes = lanes;
    return queue;
}

PatternSource::PatternSource(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue,
                             const KeyFacts& facts)
    : LibrarySource(reader, queue), m_library(libraryTitleOf(facts.pattern.library->name)),
      m_records(facts.pattern.records)
{
}

std::optional<RecordLocation> PatternSource::recordOf(const JobSnapshot& snapshot) const
{
    const Pattern pattern{.records = m_records, .library = Library{.name = address().library}};
    return m_records ? m_records->recordOf(recordIdIn(snapshot.job.id, pattern)) : std::nullopt;
}

Task<DescribedQueue> PatternSource::describe()
{
    DescribedQueue queue = co_await LibrarySource::describe();
    if (!m_records) {
        co_return queue;
    }
    queue.recordOf = [pattern = Pattern{.records = m_records, .library = Library{.name = address().library}}](
                         const QByteArray& id) { return pattern.records->recordOf(recordIdIn(id, pattern)); };
    // A library's records are all of one type.
    ReadBatch batch;
    for (qsizetype lane = 0; lane < queue.lanes.size(); ++lane) {
        batch.request("last", queue.lanes[lane].backingKeys.first().readLast(recordsTyped), lane);
    }
    const BatchReplies lasts = co_await reader().read(batch);
    qsizetype typed = 0;
    for (qsizetype lane = 0; lane < queue.lanes.size(); ++lane) {
        for (const Member& job : membersOf(lasts.at("last", lane))) {
            if (const std::optional<RecordLocation> place = queue.recordOf(job.name)) {
                batch.request("type", Command("TYPE", place->key), typed++);
            }
        }
    }
    const BatchReplies types = co_await reader().read(batch);
    for (qsizetype index = 0; index < typed; ++index) {
        queue.areRecordsHashes = queue.areRecordsHashes || types.at("type", index).bytes == "hash";
    }
    co_return queue;
}

Task<QList<JobSnapshot>> PatternSource::loadDetails(QList<JobSnapshot> snapshots, Depth depth)
{
    ReadBatch batch;
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        if (const std::optional<RecordLocation> place = recordOf(snapshots[index])) {
            batch.request("record",
                          place->field ? Command("HEXISTS", place->key, *place->field)
                                       : Command("TYPE", place->key),
                          index);
        }
    }
    const BatchReplies results = co_await reader().read(batch);
    for (qsizetype index = 0; index < snapshots.size(); ++index) {
        JobSnapshot& snapshot = snapshots[index];
        const bool isGone =
            results.count("record", index) == 0 || results.at("record", index).bytes == "none";
        snapshot.setRecord(!isGone, results.failure("record", index));
        if (snapshot.job.state == JobState::Claimed && !lanes()[*snapshot.job.lane].key) {
            const double perSecond = lanes()[*snapshot.job.lane].codec.unitsPerSecond();
            snapshot.job.claimedAt = snapshot.item.score.value_or(0) * 1000 / perSecond;
        }
    }
    if (depth == Depth::Full) {
        const JobSnapshot whole = co_await readPayload(snapshots.first(), results.at("record").bytes);
        snapshots.first() = whole;
    }
    co_return snapshots;
}

Task<JobSnapshot> PatternSource::readPayload(JobSnapshot snapshot, QByteArray recordType)
{
    const std::optional<RecordLocation> place = recordOf(snapshot);
    if (!snapshot.job.lane) {
        snapshot.notes
            << tr("Scoreline reads only the sorted sets of %1, so it may be ready or running elsewhere.")
                   .arg(m_library);
    }
    if (!place && snapshot.job.lane) {
        snapshot.setPayload(snapshot.item.member);
    }
    if (!place || snapshot.record != Presence::Present) {
        co_return snapshot;
    }
    if (place->field) {
        ReadBatch batch;
        batch.requestField("payload", place->key, *place->field, maxShownBytes);
        const BatchReplies results = co_await reader().read(batch);
        snapshot.setPayload(results, "payload");
        co_return snapshot;
    }
    Result<QByteArray> payload;
    if (recordType == "string") {
        const Result<Reply> start =
            co_await attempt(reader().readOne(Command("GETRANGE", place->key, 0, maxShownBytes)));
        payload = start.map([](const Reply& reply) { return reply.bytes; });
    } else if (recordType == "hash") {
        payload = co_await attempt(readFields(place->key));
    } else {
        snapshot.notes << tr("Its record is the %1 %2.").arg(previewText(recordType), place->text());
        co_return snapshot;
    }
    if (payload) {
        snapshot.setPayload(*payload);
    } else {
        snapshot.notes << cannotTellText(tr("what its payload is"), payload.error());
    }
    co_return snapshot;
}

Task<QByteArray> PatternSource::readFields(QByteArray hash)
{
    const Reply count = co_await reader().readOne(Command("HLEN", hash));
    if (count.integer > maxFields) {
        co_return fail(ErrorKind::BadInput, tr("its record has more than %1 fields.").arg(maxFields));
    }
    const Reply names = co_await reader().readOne(Command("HKEYS", hash));
    ReadBatch batch;
    for (const Reply& name : names.items) {
        batch.requestField(name.bytes, hash, name.bytes, maxFieldBytes);
    }
    const BatchReplies results = co_await reader().read(batch);
    QStringList lines;
    for (const Reply& name : names.items) {
        if (const std::optional<Error> failure = results.failure(name.bytes)) {
            co_return fail(*failure);
        }
        const std::optional<qint64> size = results.oversize(name.bytes);
        lines << previewText(name.bytes) + ": " +
                     (size ? tr("(%1, too large to show)").arg(byteSizeText(*size))
                           : displayText(results.at(name.bytes).bytes));
    }
    lines.sort();
    co_return lines.join(u'\n').toUtf8();
}

} // namespace scoreline::queues
