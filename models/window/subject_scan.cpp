#include "models/window/subject_scan.h"

#include "models/access/permissions.h"
#include "models/core/time_text.h"
#include "models/redis/scan_cursor.h"
#include "models/window/scratch_limiters.h"
#include "models/window/side_by_side.h"

#include <span>

namespace scoreline {
namespace {

constexpr int keysPerStep = 1000;
/// So many subjects are all measured. Of those that follow, one in `sampledOneIn` is.
constexpr qint64 alwaysSampled = 500;
constexpr qint64 sampledOneIn = 50;
/// MEMORY USAGE is exact for a set no larger.
constexpr int membersMeasured = 128;

enum SampleRead { Memory, Size, Newest, ReadsPerSample };

/// SCAN counts its cursor up from the highest bit down, so read backwards it is the share of the table
/// walked.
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

WindowRule ruleIn(ScoreCodec codec, const SubjectQuery& query)
{
    return WindowRule::make(query.rule.limit, query.rule.window, codec).value_or(query.rule);
}

/// `counts` has one reply for each codec. A key is in the unit in which it has requests.
Result<WindowSubject> subjectFrom(const QByteArray& key, const QList<ScoreCodec>& codecs,
                                  std::span<const Result<Reply>> counts)
{
    WindowSubject subject{key, codecs.first()};
    qsizetype index = 0;
    for (const Result<Reply>& count : counts) {
        if (!count && count.error().kind != ErrorKind::KeyDenied) {
            return fail(count.error());
        }
        if (count && count->integer > subject.used) {
            subject.used = count->integer;
            subject.codec = codecs[index];
        }
        ++index;
    }
    return subject;
}

} // namespace

SubjectScan::SubjectScan(Session& session, SubjectQuery query)
    : m_session(&session), m_query(std::move(query)), m_census(m_query.rule.limit)
{
}

Task<Done> SubjectScan::step()
{
    const Reply reply =
        co_await permissionsOf(*m_session)
            .look(Command("SCAN", m_cursor, "MATCH", m_query.glob, "COUNT", keysPerStep, "TYPE", "zset"));
    QList<QByteArray> keys;
    keys.reserve(reply.at(1).size());
    for (const Reply& item : reply.at(1).items) {
        if (m_session->client.policy().covers(item.bytes) && !isScratchWindow(item.bytes)) {
            keys.append(item.bytes);
        }
    }
    co_await count(std::move(keys));
    m_cursor = reply.at(0).bytes;
    m_census.setMemoryObstacle(permissionsOf(*m_session).memoryObstacle());
    m_census.advanceTo(shareWalked(m_cursor, m_session->client.server().primaries));
    co_return Done{};
}

QList<ScoreCodec> SubjectScan::codecs() const
{
    return m_codecsSeen.isEmpty() ? QList<ScoreCodec>{m_query.codec} : m_codecsSeen;
}

Result<QList<Command>> SubjectScan::readsFor(const QList<QByteArray>& keys, qsizetype sampled) const
{
    QList<std::pair<QByteArray, QByteArray>> bounds;
    for (const ScoreCodec codec : codecs()) {
        const Result<double> now = m_session->clock.now(codec);
        if (!now) {
            return fail(now.error());
        }
        const WindowRule rule = ruleIn(codec, m_query);
        bounds.append({exclusiveBound(*now - rule.width),
                       scoreText(*now + clockLagTolerance(m_session->clock, rule, codec))});
    }
    QList<Command> reads;
    reads.reserve(sampled * ReadsPerSample + keys.size() * bounds.size());
    for (const QByteArray& key : keys.first(sampled)) {
        reads << Command("MEMORY", "USAGE", key, "SAMPLES", membersMeasured) << Command("ZCARD", key)
              << Command("ZRANGE", key, -1, -1, "WITHSCORES");
    }
    for (const QByteArray& key : keys) {
        for (const auto& [start, end] : std::as_const(bounds)) {
            reads.emplaceBack("ZCOUNT", key, start, end);
        }
    }
    return reads;
}

void SubjectScan::learnUnit(const Result<Reply>& newest)
{
    const ScoreCodec codec(unitBySize(newest ? newest->at(1).score().value_or(0) : 0));
    if (m_query.findsUnits && m_query.codec.isTime() && codec.isTime() && !m_codecsSeen.contains(codec)) {
        m_codecsSeen.append(codec);
    }
}

Task<Done> SubjectScan::count(QList<QByteArray> keys)
{
    const qsizetype sampled = std::min(
        keys.size(), std::max(alwaysSampled - m_sampled, (keys.size() + sampledOneIn - 1) / sampledOneIn));
    QList<ScoreCodec> asked;
    QList<Result<Reply>> replies;
    // The keys are counted again if the sample shows a unit that they were not counted in.
    while (asked != codecs()) {
        asked = codecs();
        QList<Command> reads = co_await readsFor(keys, sampled);
        replies = co_await permissionsOf(*m_session).lookEach(std::move(reads));
        for (qsizetype index = 0; index < sampled; ++index) {
            learnUnit(replies[index * ReadsPerSample + Newest]);
        }
    }
    m_sampled += sampled;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const std::span counts(&replies.at(sampled * ReadsPerSample + index * asked.size()),
                               static_cast<std::size_t>(asked.size()));
        const Result<WindowSubject> subject = subjectFrom(keys.at(index), asked, counts);
        // A key of another type has taken the name since the SCAN.
        if (!subject && subject.error().kind != ErrorKind::WrongType) {
            co_return fail(subject.error());
        }
        if (subject && m_census.add(*subject) && index < sampled) {
            const Result<Reply>& memory = replies.at(index * ReadsPerSample + Memory);
            const Result<Reply>& size = replies.at(index * ReadsPerSample + Size);
            if (memory) {
                m_census.addMemory(memory->integer, size && size->integer <= membersMeasured);
            }
        }
    }
    co_return Done{};
}

Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<WindowSubject> subjects)
{
    QList<SubjectRow> rows;
    std::vector<Task<WindowStatus>> reads;
    for (const WindowSubject& subject : std::as_const(subjects)) {
        // A key that was refused is not asked for again and again, which would fill the server's ACL log.
        if (subject.used) {
            const KeyFacts facts{.key = subject.key, .codec = subject.codec};
            reads.push_back(readWindow(session, facts, ruleIn(subject.codec, query)));
        }
        rows.append({subject});
    }
    QList<Result<WindowStatus>> statuses = co_await runSideBySide(std::move(reads));
    for (SubjectRow& row : rows) {
        if (!row.subject.used) {
            continue;
        }
        const Result<WindowStatus> status = statuses.takeFirst();
        if (!status && status.error().kind != ErrorKind::KeyDenied &&
            status.error().kind != ErrorKind::WrongType) {
            co_return fail(status.error());
        }
        row.status = valueOf(status);
        row.subject.used = status ? std::optional(status->usage.used) : std::nullopt;
    }
    std::stable_sort(rows.begin(), rows.end(), [](const SubjectRow& a, const SubjectRow& b) {
        return a.subject.used > b.subject.used;
    });
    co_return rows;
}

QString SubjectRow::nextSlotText() const
{
    if (!status) {
        return tr("unknown");
    }
    const WindowUsage& usage = status->usage;
    return usage.remaining > 0 ? tr("now")
                               : subject.codec.relativeText(usage.nextSlot(subject.codec), usage.now);
}

QString SubjectRow::timeToLiveText() const
{
    if (status && status->timeToLive) {
        return durationText(*status->timeToLive);
    }
    if (status && status->neverExpires) {
        return tr("none: it will never go away");
    }
    return status && status->stale + status->usage.used + status->ahead == 0 ? tr("gone") : tr("unknown");
}

} // namespace scoreline
