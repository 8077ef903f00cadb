#include "models/limiters/subject_scan.h"

#include "models/base/values/time_text.h"
#include "models/limiters/concurrent_clients.h"
#include "models/limiters/request_units.h"
#include "models/limiters/scratch_limiters.h"
#include "models/server/redis/scan_cursor.h"

#include <QMap>

#include <list>

namespace scoreline::limiters {
namespace {

constexpr int keysPerStep = 1000;
/// Memory is measured for this many subjects, and then for one in `sampledOneIn`.
constexpr qint64 alwaysSampled = 500;
constexpr qint64 sampledOneIn = 50;
/// MEMORY USAGE is exact for sets up to this size.
constexpr int membersMeasured = 128;

/// SCAN increments its cursor from the highest bit, so the reversed bits give the fraction scanned.
double shareWalked(const QByteArray& cursor, const QList<NodeAddress>& primaries)
{
    const std::optional<ScanCursor> place = ScanCursor::read(cursor, primaries);
    if (cursor == "0" || !place) {
        return 1;
    }
    quint64 bits = place->cursor.toULongLong();
    double share = 0;
    for (double weight = 0.5; bits != 0; bits >>= 1U) {
        share += (bits & 1U) != 0 ? weight : 0;
        weight /= 2;
    }
    const auto nodesWalked = static_cast<double>(primaries.indexOf(place->node));
    return std::min((nodesWalked + share) / static_cast<double>(primaries.size()), 0.999);
}

LimiterRule ruleIn(ScoreCodec codec, const SubjectQuery& query)
{
    return LimiterRule::make(query.rule.limit, query.rule.window, codec).value_or(query.rule);
}

/// The bounds of the window in one unit, as ZCOUNT takes them.
struct WindowBounds {
    static Result<WindowBounds> make(const Clock& clock, const SubjectQuery& query, ScoreCodec codec)
    {
        return clock.now(query.codec).map([&](double now) {
            const double end = now + clockLagTolerance(clock, query.rule, query.codec);
            return WindowBounds{exclusiveBound(convertScore(now - query.rule.width, query.codec, codec)),
                                scoreText(convertScore(end, query.codec, codec))};
        });
    }

    QByteArray start;
    QByteArray end;
};

ScoreCodec commonestUnit(const QList<LimiterSubject>& subjects, ScoreCodec ifNone)
{
    QMap<Unit, qint64> counts;
    for (const LimiterSubject& subject : subjects) {
        if (subject.used > 0) {
            ++counts[subject.codec.unit()];
        }
    }
    return counts.isEmpty() ? ifNone : ScoreCodec(std::max_element(counts.cbegin(), counts.cend()).key());
}

} // namespace

SubjectScan::SubjectScan(Session& session, SubjectQuery query)
    : m_session(&session), m_query(std::move(query)), m_totals(m_query.rule.limit),
      m_walk(CursorWalk::overKeys(m_query.glob, "zset")), m_commonCodec(m_query.codec)
{
}

Task<Done> SubjectScan::step()
{
    const Reply reply = co_await m_session->permissions.read(m_walk.nextCommand(keysPerStep));
    QList<QByteArray> keys;
    keys.reserve(reply.at(1).size());
    for (const Reply& item : reply.at(1).items) {
        if (m_session->client.policy().covers(item.bytes) && !isScratchLimiterKey(item.bytes)) {
            keys.append(item.bytes);
        }
    }
    co_await count(std::move(keys));
    co_await m_walk.advance(reply);
    m_totals.setMemoryUnknownReason(m_session->permissions.memoryUnknownReason());
    m_totals.advanceTo(shareWalked(m_walk.cursor(), m_session->client.server().primaries));
    co_return Done{};
}

/// Each subject is assigned the unit in which it has the most requests.
Task<QList<LimiterSubject>> SubjectScan::addOtherUnits(QList<LimiterSubject> subjects,
                                                       QList<qsizetype> unclear)
{
    const double now = co_await m_session->clock.now(m_query.codec);
    const QList<ScoreCodec> others =
        otherUnitsOf(m_commonCodec, convertScore(now, m_query.codec, m_commonCodec));
    QList<Command> reads;
    for (const ScoreCodec other : others) {
        const WindowBounds window = co_await WindowBounds::make(m_session->clock, m_query, other);
        for (const qsizetype index : std::as_const(unclear)) {
            reads.emplaceBack("ZCOUNT", subjects[index].key, window.start, window.end);
        }
    }
    const QList<Result<Reply>> replies = co_await m_session->permissions.readEach(std::move(reads));
    for (qsizetype place = 0; place < replies.size(); ++place) {
        LimiterSubject& subject = subjects[unclear[place % unclear.size()]];
        const Result<Reply>& count = replies[place];
        if (!count) {
            subject.used.reset();
        } else if (subject.used) {
            subject.codec = count->integer > subject.used ? others[place / unclear.size()] : subject.codec;
            *subject.used += count->integer;
        }
    }
    co_return subjects;
}

Task<Done> SubjectScan::count(QList<QByteArray> keys)
{
    const qsizetype sampled = std::min(
        keys.size(), std::max(alwaysSampled - m_sampled, (keys.size() + sampledOneIn - 1) / sampledOneIn));
    const WindowBounds window = co_await WindowBounds::make(m_session->clock, m_query, m_commonCodec);
    QList<Command> reads;
    reads.reserve((2 * keys.size()) + sampled);
    for (const QByteArray& key : std::as_const(keys)) {
        reads.emplaceBack("ZCOUNT", key, window.start, window.end);
        reads.emplaceBack("ZCARD", key);
    }
    for (const QByteArray& key : keys.first(sampled)) {
        reads.emplaceBack("MEMORY", "USAGE", key, "SAMPLES", membersMeasured);
    }
    const QList<Result<Reply>> replies = co_await m_session->permissions.readEach(std::move(reads));
    QList<LimiterSubject> subjects;
    QList<qsizetype> places;
    QList<qsizetype> unclear;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const Result<Reply>& used = replies[2 * index];
        const Result<Reply>& size = replies[(2 * index) + 1];
        // The key has been replaced by one of another type since the SCAN.
        if (!used && used.error().kind == ErrorKind::WrongType) {
            continue;
        }
        if (!used && used.error().kind != ErrorKind::KeyDenied) {
            co_return fail(used.error());
        }
        if (used && (!size || size->integer != used->integer)) {
            unclear.append(subjects.size());
        }
        subjects.append({keys[index], m_commonCodec, used ? std::optional(used->integer) : std::nullopt});
        places.append(index);
    }
    subjects = co_await addOtherUnits(std::move(subjects), unclear);
    m_commonCodec = commonestUnit(subjects, m_commonCodec);
    m_sampled += sampled;
    for (qsizetype at = 0; at < subjects.size(); ++at) {
        const qsizetype index = places[at];
        if (m_totals.add(subjects[at]) && index < sampled && replies[(2 * keys.size()) + index]) {
            const Result<Reply>& size = replies[(2 * index) + 1];
            m_totals.addMemory(replies[(2 * keys.size()) + index]->integer,
                               size && size->integer <= membersMeasured);
        }
    }
    co_return Done{};
}

Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<LimiterSubject> subjects)
{
    QList<SubjectRow> rows;
    QList<QByteArray> readable;
    for (const LimiterSubject& subject : std::as_const(subjects)) {
        if (subject.used) {
            readable.append(subject.key);
        }
    }
    co_await session.sizes.measure(readable);
    std::vector<Task<LimiterStatus>> reads;
    for (const LimiterSubject& subject : std::as_const(subjects)) {
        // A denied key is not read again, which would flood the server's ACL log.
        if (subject.used) {
            const KeyFacts facts{.key = subject.key, .codec = subject.codec};
            reads.push_back(readLimiter(session, facts, ruleIn(subject.codec, query)));
        }
        rows.append({subject});
    }
    QList<Result<LimiterStatus>> statuses = co_await runConcurrently(std::move(reads));
    for (SubjectRow& row : rows) {
        if (!row.subject.used) {
            continue;
        }
        const Result<LimiterStatus> status = statuses.takeFirst();
        // BadInput means that the key is too large to read.
        if (!status && status.error().kind != ErrorKind::KeyDenied &&
            status.error().kind != ErrorKind::WrongType && status.error().kind != ErrorKind::BadInput) {
            co_return fail(status.error());
        }
        row.status = valueOf(status);
        row.subject.used = status ? std::optional(status->usage.used) : std::nullopt;
    }
    // std::stable_sort() gets a false -Wmaybe-uninitialized from GCC 12 here.
    std::list<SubjectRow> sorted(rows.cbegin(), rows.cend());
    sorted.sort([](const SubjectRow& a, const SubjectRow& b) { return a.subject.used > b.subject.used; });
    co_return QList<SubjectRow>(sorted.cbegin(), sorted.cend());
}

QString SubjectRow::nextSlotText() const
{
    if (!status) {
        return tr("unknown");
    }
    const LimiterUsage& usage = status->usage;
    return usage.remaining > 0 ? tr("now")
                               : subject.codec.relativeText(usage.nextSlot(subject.codec), usage.now);
}

QString SubjectRow::timeToLiveText() const
{
    if (status && status->timeToLive) {
        return durationText(*status->timeToLive);
    }
    if (status && status->neverExpires) {
        return tr("none (never expires)");
    }
    return status && status->stale + status->usage.used + status->ahead == 0 ? tr("gone") : tr("unknown");
}

} // namespace scoreline::limiters
