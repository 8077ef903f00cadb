#include "models/limiters/subjects/subject_scan.h"

#include "models/base/async/concurrent_task.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/sorted_set_counts.h"
#include "models/limiters/traffic/scratch_limiters.h"
#include "models/server/redis/scan_cursor.h"

#include <QMap>

#include <list>

namespace scoreline::limiters {
namespace {

constexpr int keysPerStep = 1000;
constexpr qsizetype keysPerPart = 256;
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

Task<QHash<QByteArray, qint64>> measureMemory(Session& session, QList<QByteArray> keys)
{
    const QList<Command> reads = mapped(keys, [](const QByteArray& key) {
        return Command("MEMORY", "USAGE", key, "SAMPLES", membersMeasured);
    });
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    QHash<QByteArray, qint64> bytes;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        if (replies[index]) {
            bytes.insert(keys[index], replies[index]->integer);
        }
    }
    co_return bytes;
}

KeyFacts factsOf(const Session& session, const SubjectQuery& query, const LimiterSubject& subject)
{
    if (subject.layout) {
        return factsOfSubject(session, {*subject.layout, subject.name}, subject.key);
    }
    KeyFacts facts{.key = subject.key, .codec = subject.codec};
    query.rule.applyTo(facts.pattern);
    return facts;
}

} // namespace

SubjectScan::SubjectScan(Session& session, SubjectQuery query)
    : m_session(&session), m_query(std::move(query)),
      m_walk(CursorWalk::overKeys(m_query.glob, m_query.type)), m_reader(session), m_commonType(m_query.type),
      m_commonCodec(m_query.codec)
{
}

Task<Done> SubjectScan::step()
{
    const Origin origin = co_await currentOrigin();
    // If this step fails, the next one asks for its names again.
    std::unique_ptr<ConcurrentTask<Reply>> names = std::move(m_nextNames);
    if (!names) {
        names = readNames(m_walk, origin);
    }
    const Reply reply = co_await names->join();
    CursorWalk advanced = m_walk;
    co_await advanced.advance(reply);
    names = advanced.isFinished() ? nullptr : readNames(advanced, origin);

    QList<QByteArray> keys;
    keys.reserve(reply.at(1).size());
    for (const Reply& item : reply.at(1).items) {
        if (m_session->client.policy().covers(item.bytes) && !isScratchLimiterKey(item.bytes)) {
            keys.append(item.bytes);
        }
    }
    const qsizetype sampled = std::min(
        keys.size(), std::max(alwaysSampled - m_sampled, (keys.size() + sampledOneIn - 1) / sampledOneIn));
    ConcurrentTask measuring(measureMemory(*m_session, keys.first(sampled)), origin);
    const QList<LimiterSubject> subjects = co_await countInParts(keys);
    const QHash<QByteArray, qint64> memory = co_await measuring.join();
    m_walk = advanced;
    m_nextNames = std::move(names);

    m_sampled += sampled;
    for (const LimiterSubject& subject : subjects) {
        if (const auto bytes = m_totals.add(subject) ? memory.constFind(subject.key) : memory.constEnd();
            bytes != memory.constEnd()) {
            m_totals.addMemory(*bytes, subject.items && subject.items <= membersMeasured);
        }
    }
    m_totals.setMemoryUnknownReason(m_session->permissions.memoryUnknownReason());
    m_totals.advanceTo(shareWalked(m_walk.cursor(), m_session->client.server().primaries));
    co_return Done{};
}

std::unique_ptr<ConcurrentTask<Reply>> SubjectScan::readNames(const CursorWalk& walk, Origin origin) const
{
    return std::make_unique<ConcurrentTask<Reply>>(m_session->permissions.read(walk.nextCommand(keysPerStep)),
                                                   origin);
}

/// The server works on one part while the replies to another are read.
Task<QList<LimiterSubject>> SubjectScan::countInParts(QList<QByteArray> keys)
{
    if (m_commonType.isEmpty() && !keys.isEmpty()) {
        const Result<Reply> type =
            co_await attempt(m_session->permissions.read(Command("TYPE", keys.first())));
        m_commonType = type ? type->bytes : QByteArray("zset");
    }
    std::vector<Task<QList<LimiterSubject>>> parts;
    for (qsizetype first = 0; first < keys.size(); first += keysPerPart) {
        parts.push_back(count(keys.mid(first, keysPerPart)));
    }
    const QList<Result<QList<LimiterSubject>>> counted = co_await runTogether(std::move(parts));
    QList<LimiterSubject> subjects;
    subjects.reserve(keys.size());
    for (const Result<QList<LimiterSubject>>& part : counted) {
        subjects += co_await part;
    }
    co_return subjects;
}

Task<QList<LimiterSubject>> SubjectScan::count(QList<QByteArray> keys)
{
    Counted sets;
    if (m_commonType == "zset") {
        const auto plain = std::partition(keys.begin(), keys.end(), [](const QByteArray& key) {
            return redissonAddressOf(key).has_value();
        });
        sets = co_await countSortedSets(keys.sliced(plain - keys.begin()));
        keys = keys.first(plain - keys.begin()) + sets.others;
    }
    Counted others = co_await countOtherKinds(std::move(keys));
    const Counted moreSets = co_await countSortedSets(others.others);
    sets.subjects += moreSets.subjects;
    if (sets.subjects.size() != others.subjects.size()) {
        m_commonType = sets.subjects.size() > others.subjects.size() || !m_lastLayout ? QByteArray("zset")
                                                                                      : m_lastLayout->type();
    }
    others.subjects += sets.subjects;
    co_return std::move(others.subjects);
}

Task<SubjectScan::Counted> SubjectScan::countSortedSets(QList<QByteArray> keys)
{
    Counted counted;
    if (keys.isEmpty()) {
        co_return counted;
    }
    const QList<std::optional<LimiterSubject>> subjects =
        co_await countRequests(*m_session, keys, m_query.rule, m_query.codec, m_commonCodec);
    counted.subjects.reserve(keys.size());
    for (qsizetype index = 0; index < keys.size(); ++index) {
        subjects[index] ? counted.subjects.append(*subjects[index]) : counted.others.append(keys[index]);
        m_hasSortedSets = m_hasSortedSets || (subjects[index] && !subjects[index]->isDenied);
    }
    m_commonCodec = commonestUnit(counted.subjects, m_commonCodec);
    co_return counted;
}

Task<SubjectScan::Counted> SubjectScan::countOtherKinds(QList<QByteArray> keys)
{
    Counted counted;
    if (keys.isEmpty() || !m_query.codec.isTime()) {
        co_return counted;
    }
    QList<KeyReading> readings = co_await m_reader.read(std::move(keys), m_commonType);
    counted.subjects.reserve(readings.size());
    for (KeyReading& reading : readings) {
        const Result<Quota>& quota = reading.quota;
        if (!quota && quota.error().kind == ErrorKind::CommandDenied && m_commonType != "zset") {
            co_return fail(quota.error());
        }
        if (!quota && quota.error().isDenied()) {
            counted.subjects.append({.key = reading.key, .isDenied = true});
        } else if (!reading.address && reading.type == "zset") {
            counted.others.append(reading.key);
        } else if (reading.address && quota && !reading.type.isEmpty()) {
            if (!m_lastLayout || *m_lastLayout != reading.address->layout) {
                m_lastLayout = std::make_shared<const LimiterLayout>(reading.address->layout);
            }
            const bool isOneKey = !m_lastLayout->hasWindowNumber() && reading.type != "list" &&
                                  quota->algorithm != Algorithm::SlidingCounter && reading.type != "zset";
            counted.subjects.append(
                {.key = std::move(reading.key),
                 .used = quota->used,
                 .isThrottled = quota->nextAllowed ? std::optional(quota->isThrottled()) : std::nullopt,
                 .items = isOneKey ? std::optional<qint64>(1) : std::nullopt,
                 .name = std::move(reading.address->subject),
                 .layout = m_lastLayout});
        }
    }
    co_return counted;
}

Task<QList<SubjectRow>> readSubjects(Session& session, SubjectQuery query, QList<LimiterSubject> subjects)
{
    QList<QByteArray> sets;
    for (const LimiterSubject& subject : std::as_const(subjects)) {
        if (!subject.isDenied && !subject.layout) {
            sets.append(subject.key);
        }
    }
    co_await session.sizes.measure(sets);
    // std::stable_sort() gets a false -Wmaybe-uninitialized from GCC 12 here.
    std::list<SubjectRow> rows;
    std::vector<Task<Quota>> reads;
    for (const LimiterSubject& subject : std::as_const(subjects)) {
        rows.push_back({subject, factsOf(session, query, subject)});
        // A denied key is not read again, which would flood the server's ACL log.
        if (!subject.isDenied) {
            reads.push_back(readQuota(session, rows.back().facts));
        }
    }
    QList<Result<Quota>> quotas = co_await runTogether(std::move(reads));
    for (SubjectRow& row : rows) {
        if (row.subject.isDenied) {
            continue;
        }
        const Result<Quota> quota = quotas.takeFirst();
        // BadInput means that the key is too large to read.
        if (!quota && quota.error().kind != ErrorKind::KeyDenied &&
            quota.error().kind != ErrorKind::WrongType && quota.error().kind != ErrorKind::BadInput) {
            co_return fail(quota.error());
        }
        row.quota = valueOf(quota);
        row.subject.used = quota ? quota->used : std::nullopt;
        row.facts.key = quota ? quota->key : row.facts.key;
    }
    rows.sort([](const SubjectRow& a, const SubjectRow& b) { return a.subject.used > b.subject.used; });
    co_return QList<SubjectRow>(rows.cbegin(), rows.cend());
}

} // namespace scoreline::limiters
