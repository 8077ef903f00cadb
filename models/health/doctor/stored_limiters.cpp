#include "models/health/doctor/stored_limiters.h"

#include "models/base/async/concurrent_task.h"
#include "models/health/doctor/quota_checks.h"
#include "models/limiters/kinds/limiter_names.h"
#include "models/limiters/subjects/quota_reading.h"

#include <cmath>

namespace scoreline::health {

using namespace limiters;

namespace {

constexpr qsizetype limiterKeysPerRound = 200;
constexpr qint64 keysMeasuredPerLimiter = 10;
/// Fewer numbers than this that never expire are taken for settings, whatever their names.
constexpr qsizetype minKeysWithoutTtl = 3;

struct LimiterSample {
    QList<KeyReading> readings;
    /// How many keys the readings stand for.
    double keys = 0;
};

/// With several keys for a subject, only its newest counts.
bool standsForSubject(const KeyReading& reading)
{
    return reading.quota && reading.quota->key == reading.key;
}

QByteArray globOfReading(const KeyReading& reading)
{
    return (reading.address ? *reading.address : parseLimiterKey(reading.key).address).layout.format.glob();
}

Task<std::optional<qint64>> meanBytesOf(Session& session, QList<KeyReading> readings)
{
    const QList<Command> reads =
        mapped(readings.mid(0, keysMeasuredPerLimiter),
               [](const KeyReading& reading) { return Command("MEMORY", "USAGE", reading.key); });
    const QList<Result<Reply>> replies = co_await session.permissions.readEach(reads);
    qint64 total = 0;
    qint64 measured = 0;
    for (const Result<Reply>& reply : replies) {
        total += reply ? reply->integer : 0;
        measured += reply && !reply->isNil() ? 1 : 0;
    }
    co_return measured > 0 ? std::optional(total / measured) : std::nullopt;
}

void addSubjects(KeyGroup& group, const Session& session, const QList<KeyReading>& readings)
{
    std::tuple<bool, bool, qint64, double> highest{false, false, -1, 0};
    std::optional<KnownRule> rule;
    qint64 undecided = 0;
    for (const KeyReading& reading : readings) {
        if (!reading.quota) {
            group.denial = reading.quota.error().isDenied() ? reading.quota.error() : group.denial;
            continue;
        }
        const Quota& quota = *reading.quota;
        const std::tuple rank(standsForSubject(reading), quota.isThrottled(), quota.used.value_or(0),
                              quota.clearsAt.value_or(0));
        if (rank > highest) {
            highest = rank;
            group.example = factsOfReading(session, reading);
            group.example->limiter->layout.algorithm = quota.algorithm;
        }
        rule = rule.value_or(reading.rule) == reading.rule ? reading.rule : KnownRule();
        if (standsForSubject(reading)) {
            ++group.keysChecked;
            group.members += quota.used.value_or(0);
            *group.throttled += quota.isThrottled() ? 1 : 0;
            undecided += quota.capacity && quota.nextAllowed ? 0 : 1;
        }
    }
    group.rule = rule.value_or(KnownRule());
    if (undecided > 0 || !group.example) {
        group.throttled.reset();
    }
}

KeyGroup groupOf(const Session& session, const QByteArray& id, const LimiterSample& sample)
{
    const QList<KeyReading>& readings = sample.readings;
    KeyGroup group{.id = id,
                   .kind = SubjectKind::Limiter,
                   .name = globOfReading(readings.first()),
                   .key = readings.first().key,
                   .isGuess = true,
                   .throttled = 0};
    addSubjects(group, session, readings);
    if (group.example) {
        group.key = group.example->key;
        group.library = group.example->limiter->layout.library;
        group.isGuess = group.example->roleIsGuess();
    }
    const double scale = sample.keys / static_cast<double>(readings.size());
    group.keyCount = std::llround(static_cast<double>(group.keysChecked) * scale);
    group.members = std::llround(static_cast<double>(group.members) * scale);
    return group;
}

void addFindings(Diagnosis& diagnosis, const Session& session, const KeyGroup& group,
                 const QList<KeyReading>& readings)
{
    const qsizetype first = diagnosis.findings.size();
    for (const KeyReading& reading : readings) {
        if (!reading.quota) {
            diagnosis.add(everyCheck, reading.key, fail(reading.quota.error()));
            continue;
        }
        ++diagnosis.keysChecked;
        for (const auto& [id, check] : quotaChecks()) {
            Verdict verdict = check(reading);
            if (verdict && *verdict && factsOfReading(session, reading).roleIsGuess()) {
                (*verdict)->evidence.append(
                    {tr("Treated as"),
                     tr("%1, guessed from its name").arg(algorithmText(reading.quota->algorithm))});
            }
            diagnosis.add(id, reading.key, verdict);
            diagnosis.notApplicable.removeOne(id);
        }
    }
    for (qsizetype index = first; index < diagnosis.findings.size(); ++index) {
        diagnosis.findings[index].subject = group.id;
    }
}

/// By the id of their group.
Task<QMap<QByteArray, LimiterSample>> readSamples(Session& session, const KeyFamilies& families)
{
    const QList<QByteArray> keys = families.keysToCheck();
    QHash<QByteArray, double> checked;
    for (const QByteArray& key : keys) {
        ++checked[families.nameOfFamily(key)];
    }
    LimiterReader reader(session);
    QMap<QByteArray, LimiterSample> samples;
    for (qsizetype start = 0; start < keys.size(); start += limiterKeysPerRound) {
        const QList<KeyReading> readings = co_await reader.read(keys.mid(start, limiterKeysPerRound));
        for (const KeyReading& reading : readings) {
            if (reading.address ? !reading.type.isEmpty() : !reading.quota) {
                LimiterSample& sample = samples[limiterGroupId(reading.type, globOfReading(reading))];
                sample.readings.append(reading);
                sample.keys += static_cast<double>(families.sizeOfFamily(reading.key)) /
                               checked[families.nameOfFamily(reading.key)];
            }
        }
    }
    co_return samples;
}

} // namespace

QByteArray limiterFamilyOf(const QByteArray& key)
{
    const KeyFormat format = parseLimiterKey(key).address.layout.format;
    return format.head + format.middle + format.tail;
}

QByteArray limiterGroupId(const QByteArray& type, const QByteArray& glob)
{
    return "limiter:" + type + ':' + glob;
}

Task<QList<KeyGroup>> examineStoredLimiters(Session& session, const KeyFamilies& families,
                                            Diagnosis& diagnosis)
{
    const QMap<QByteArray, LimiterSample> samples = co_await readSamples(session, families);
    QList<KeyGroup> groups;
    std::vector<Task<std::optional<qint64>>> measurements;
    QList<double> keyCounts;
    for (const auto [id, sample] : samples.asKeyValueRange()) {
        const KeyGroup group = groupOf(session, id, sample);
        if (group.isGuess && !group.rule.limit && sample.readings.size() < minKeysWithoutTtl &&
            std::ranges::all_of(sample.readings, &KeyReading::neverExpires)) {
            continue;
        }
        addFindings(diagnosis, session, group, sample.readings);
        diagnosis.keysFound += std::llround(sample.keys);
        diagnosis.isTruncated = diagnosis.isTruncated || std::llround(sample.keys) > sample.readings.size();
        groups.append(group);
        keyCounts.append(sample.keys);
        measurements.push_back(meanBytesOf(session, group.denial ? QList<KeyReading>() : sample.readings));
    }
    const QList<Result<std::optional<qint64>>> sizes = co_await runTogether(std::move(measurements));
    for (qsizetype index = 0; index < groups.size(); ++index) {
        const std::optional<qint64> mean = sizes[index].value_or(std::nullopt);
        groups[index].bytes =
            mean ? std::optional<qint64>(std::llround(static_cast<double>(*mean) * keyCounts[index]))
                 : std::nullopt;
    }
    co_return groups;
}

} // namespace scoreline::health
