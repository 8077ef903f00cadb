#include "models/queues/libraries/pattern_source.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/keys/patterns/library_formats.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

constexpr qsizetype maxLanes = 6;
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
    const Meaning meaning = *pattern.meaning;
    if (meaning == Meaning::Due) {
        return LibraryLane::timed(titleFor(key, tr("Scheduled")), JobState::Scheduled, meaning, key, unit);
    }
    if (meaning == Meaning::LeaseDeadline) {
        return LibraryLane::timed(titleFor(key, tr("Active")), JobState::Claimed, meaning, key, unit);
    }
    if (meaning == Meaning::Delivered) {
        // Its scores are not deadlines, so it gets no key to draw.
        LibraryLane lane = LibraryLane::listed(titleFor(key, tr("Active")), JobState::Claimed,
                                               {{BackingKey::Kind::SortedSet, key}});
        lane.shown.codec = ScoreCodec(unit);
        return lane;
    }
    if (meaning == Meaning::Finished || meaning == Meaning::Purge) {
        // A pattern does not say how the jobs ended, but the key's name does.
        const bool isDead = endsIn(key, "dead|failed|archived|\\.XQ");
        return LibraryLane::timed(titleFor(key, isDead ? tr("Failed") : tr("Completed")),
                                  isDead ? JobState::Dead : JobState::Done, meaning, key, unit);
    }
    return std::nullopt;
}

} // namespace

QList<LibraryLane> PatternSource::lanesOf(const Session& session, const KeyFacts& facts)
{
    const std::optional<LibraryLane> own = laneFor(facts.key, facts.pattern);
    if (!own) {
        return {};
    }
    QList<LibraryLane> lanes{*own};
    for (const QByteArray& key : facts.pattern.library->lanes) {
        const QList<Pattern> candidates = session.patterns.libraryCandidates(key);
        const auto pattern =
            std::ranges::find(candidates, facts.pattern.library->name,
                              [](const Pattern& candidate) { return candidate.library->name; });
        const std::optional<LibraryLane> lane =
            pattern != candidates.end() ? laneFor(key, *pattern) : std::nullopt;
        const auto isClaimed = [](const LibraryLane& one) { return one.shown.state == JobState::Claimed; };
        if (lane && lanes.size() < maxLanes && !(isClaimed(*lane) && std::ranges::any_of(lanes, isClaimed))) {
            lanes.append(*lane);
        }
    }
    std::ranges::sort(lanes, {}, [](const LibraryLane& lane) {
        const QByteArray& key = lane.backingKeys.first().key;
        return std::tuple(lane.shown.state, endsIn(key, "retry"), key);
    });
    for (LibraryLane& lane : lanes) {
        lane.isSearched = !facts.pattern.records;
    }
    return lanes;
}

PatternSource::PatternSource(Session& session, const KeyFacts& facts, QList<LibraryLane> lanes)
    : LibrarySource(session, std::move(lanes)), m_library(displayText(facts.pattern.library->name.toUtf8())),
      m_records(facts.pattern.records), m_firstKey(laneAt(0).backingKeys.first().key)
{
}

QString PatternSource::libraryTitle() const
{
    return tr("%1 queue %2").arg(m_library, previewText(m_firstKey));
}

QByteArray PatternSource::idIn(const QByteArray& member) const
{
    if (!m_records) {
        const RawJson json(member);
        for (const char* name : {"uuid", "id"}) {
            if (QByteArray id = json.text(name); !id.isEmpty()) {
                return id;
            }
        }
    }
    return member;
}

std::optional<RecordLocation> PatternSource::recordOf(const JobSnapshot& snapshot) const
{
    const Pattern pattern{.records = m_records, .library = Library{.name = m_library}};
    return m_records ? m_records->recordOf(recordIdIn(snapshot.job.id, pattern)) : std::nullopt;
}

Task<QueueHealth> PatternSource::checkHealth(BatchReplies /*results*/, HealthScope /*scope*/)
{
    QueueHealth health;
    health.unknowns << tr("Cannot tell whether a worker is running or the queue is paused: Scoreline knows "
                          "only the sorted sets of %1.")
                           .arg(m_library);
    co_return health;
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
        if (snapshot.job.state == JobState::Claimed && !laneAt(*snapshot.job.lane).shown.key) {
            const double perSecond = laneAt(*snapshot.job.lane).shown.codec.unitsPerSecond();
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
