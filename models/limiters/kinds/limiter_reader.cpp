#include "models/limiters/kinds/limiter_reader.h"

#include "models/base/async/concurrent_task.h"
#include "models/base/values/glob.h"
#include "models/limiters/kinds/counter_reading.h"
#include "models/limiters/kinds/list_log.h"
#include "models/limiters/kinds/redisson_permits.h"

namespace scoreline::limiters {
namespace {

template <typename T>
std::span<const T> spanOf(const QList<T>& list)
{
    return {list.constData(), static_cast<std::size_t>(list.size())};
}

bool isLog(const LimiterLayout& layout)
{
    return layout.algorithm == Algorithm::SlidingLog;
}

Task<KeyReading> readLog(Session& session, KeyReading reading)
{
    if (reading.address->layout.storage == LimiterLayout::Storage::Permits) {
        reading.address = co_await withRedissonRule(session, *reading.address);
        if (!reading.address) {
            co_return reading;
        }
        reading.rule = ruleOf(reading.address->layout, reading.rule);
    }
    reading.quota = co_await attempt(readStoredQuota(session, *reading.address, reading.rule));
    reading.neverExpires = reading.quota && reading.quota->neverExpires;
    co_return reading;
}

} // namespace

KnownRule ruleOf(const LimiterLayout& layout, const KnownRule& declared)
{
    const KnownRule stored{layout.limit, layout.window};
    const bool isForOtherWindow = stored.window && declared.window && stored.window != declared.window;
    KnownRule rule = isForOtherWindow ? stored : stored.filledFrom(declared);
    if (!hasBurst(layout.algorithm)) {
        rule.burst.reset();
    }
    return rule;
}

LimiterReader::LimiterReader(Session& session) : m_session(&session), m_globs(session.patterns.limiterGlobs())
{
}

const Declaration& LimiterReader::declarationOf(const QByteArray& key)
{
    // A short string needs no allocation, which counts in a scan.
    std::string matches;
    for (const QByteArray& glob : std::as_const(m_globs)) {
        matches.push_back(globMatches(glob, key) ? '1' : '0');
    }
    auto known = m_declarations.find(matches);
    if (known == m_declarations.end()) {
        // A rule for one subject, or for all keys, says nothing about the format of the names.
        const auto format = std::ranges::find_if(std::as_const(m_globs), [&key](const QByteArray& glob) {
            return glob.contains('*') && glob != "*" && globMatches(glob, key);
        });
        const Declaration declared{m_session->patterns.lookUp(key),
                                   format != m_globs.cend() ? *format : QByteArray()};
        known = m_declarations.emplace(matches, declared).first;
    }
    return known->second;
}

Task<QList<KeyReading>> LimiterReader::read(QList<QByteArray> keys, QByteArray expectedType)
{
    const QList<Result<StoredValue>> values = co_await readStoredValues(*m_session, keys, expectedType);
    const auto runningNow = static_cast<double>(m_session->clock.runningMilliseconds());
    const double now = co_await m_session->clock.now(ScoreCodec());
    QList<KeyReading> readings(keys.size());
    QList<qsizetype> incomplete;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        KeyReading& reading = readings[index];
        const Result<StoredValue>& value = values[index];
        reading.key = keys.at(index);
        if (!value) {
            reading.quota = fail(value.error());
            continue;
        }
        const Declaration& declared = declarationOf(reading.key);
        reading.type = value->type;
        reading.neverExpires = value->exists() && !value->expiresAt;
        reading.address = recognizeLayout(reading.key, *value, declared, runningNow);
        if (!reading.address) {
            continue;
        }
        const LimiterLayout& layout = reading.address->layout;
        reading.rule = ruleOf(layout, KnownRule::of(declared.pattern));
        const bool isWholeState =
            !isLog(layout) && layout.algorithm != Algorithm::SlidingCounter &&
            (!layout.hasWindowNumber() ||
             (value->exists() &&
              layout.format.keyOf(reading.address->subject, windowNumberAt(layout, now)) == reading.key));
        if (isWholeState) {
            reading.quota =
                counterQuotaOf(layout, reading.rule, {&reading.key, 1}, {&value, 1}, now, runningNow);
        } else {
            incomplete.append(index);
        }
    }
    co_return co_await completeReadings(std::move(readings), incomplete);
}

Task<QList<KeyReading>> LimiterReader::completeReadings(QList<KeyReading> readings, QList<qsizetype> places)
{
    const double now = co_await m_session->clock.now(ScoreCodec());
    std::vector<Task<KeyReading>> logReads;
    QList<QByteArray> counterKeys;
    QList<qsizetype> keyCounts;
    for (const qsizetype place : std::as_const(places)) {
        const KeyReading& reading = readings.at(place);
        if (isLog(reading.address->layout)) {
            logReads.push_back(readLog(*m_session, reading));
        } else {
            const QList<QByteArray> keys = counterKeysOf(*reading.address, now);
            counterKeys += keys;
            keyCounts.append(keys.size());
        }
    }
    const QList<Result<StoredValue>> counters = co_await readStoredValues(*m_session, counterKeys, "string");
    const auto runningNow = static_cast<double>(m_session->clock.runningMilliseconds());
    QList<Result<KeyReading>> logs = co_await runTogether(std::move(logReads));
    std::size_t next = 0;
    for (const qsizetype place : std::as_const(places)) {
        KeyReading& reading = readings[place];
        if (isLog(reading.address->layout)) {
            reading = co_await logs.takeFirst();
        } else {
            const auto count = static_cast<std::size_t>(keyCounts.takeFirst());
            reading.quota = counterQuotaOf(reading.address->layout, reading.rule,
                                           spanOf(counterKeys).subspan(next, count),
                                           spanOf(counters).subspan(next, count), now, runningNow);
            next += count;
        }
    }
    co_return readings;
}

Task<Quota> readStoredQuota(Session& session, LimiterAddress address, KnownRule rule, qint64 maxRequests)
{
    const LimiterLayout& layout = address.layout;
    if (isLog(layout)) {
        const auto read = layout.storage == LimiterLayout::Storage::List ? readListLog : readRedissonPermits;
        co_return co_await read(session, layout.format.keyOf(address.subject), rule, maxRequests);
    }
    const double now = co_await session.clock.now(ScoreCodec());
    const QList<QByteArray> keys = counterKeysOf(address, now);
    const QList<Result<StoredValue>> values = co_await readStoredValues(session, keys, layout.type());
    co_return counterQuotaOf(layout, rule, spanOf(keys), spanOf(values), now,
                             static_cast<double>(session.clock.runningMilliseconds()));
}

} // namespace scoreline::limiters
