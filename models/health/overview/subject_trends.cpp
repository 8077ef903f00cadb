#include "models/health/overview/subject_trends.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr std::chrono::milliseconds minTrendInterval = 5s;
constexpr std::chrono::milliseconds intervalPerKey = 400ms;
constexpr std::chrono::milliseconds intervalPerSeries = 100ms;
constexpr qsizetype pointsInALine = 60;

void addLimiterMeasures(Sample& sample, const KeyGroup& limiter)
{
    sample.subjects = limiter.keyCount;
    if (limiter.throttled) {
        sample.throttled = *limiter.throttled * limiter.keyCount / std::max<qint64>(limiter.keysChecked, 1);
    }
    if (limiter.isStoredLimiter()) {
        sample.requests = limiter.members;
    }
}

} // namespace

SubjectTrends::SubjectTrends(Session& session, KeyHistory& history)
    : m_session(session), m_history(history), m_poller(
                                                  minTrendInterval, [this] { return sampleAndRead(); },
                                                  [this](const Result<Done>& /*read*/) { emit changed(); })
{
}

void SubjectTrends::setSubjects(const QList<Subject>& subjects)
{
    QList<const Subject*> singles;
    m_queues.clear();
    for (const Subject& subject : subjects) {
        if (subject.queue) {
            m_queues.append(subject.seriesName());
        } else if (!subject.keys.isFamily() && !subject.keys.denial) {
            singles.append(&subject);
        }
    }
    std::ranges::stable_sort(singles, std::greater(), [](const Subject* single) {
        return std::pair(single->kind != SubjectKind::Set, single->keys.members);
    });
    m_keys = mapped(singles.mid(0, maxSampled), &Subject::key);
    m_poller.setInterval(interval());
    m_poller.setActive(!subjects.isEmpty(), Origin::Routine);
}

void SubjectTrends::sampleFamilies(QList<KeyGroup> groups, Instant checkedAt, Duration checkInterval)
{
    const Duration sinceLast = checkedAt - std::exchange(m_familiesSampledAt, checkedAt);
    if (sinceLast == 0s) {
        return;
    }
    groups.removeIf(
        [](const KeyGroup& group) { return !group.isFamily() || group.denial || group.isInternal; });
    std::ranges::stable_sort(groups, std::greater(), &KeyGroup::members);
    // A check waits for the scan, so the next one may be late.
    const Duration wait = 2 * std::clamp(sinceLast, checkInterval, 2 * checkInterval);
    Round round;
    m_families.clear();
    for (const KeyGroup& family : groups.mid(0, maxSampled)) {
        m_families.append(family.seriesName());
        round.readings.append({m_families.last(),
                               {.time = std::chrono::floor<std::chrono::milliseconds>(checkedAt),
                                .members = family.members,
                                .bytes = family.bytes,
                                .interval = wait,
                                .bytesAreScaled = true}});
        if (family.kind == SubjectKind::Limiter) {
            addLimiterMeasures(round.readings.last().sample, family);
        }
    }
    if (!m_families.isEmpty()) {
        m_storing.start(m_history.store().record(round),
                        [this](const Result<Done>& /*stored*/) { emit changed(); });
    }
}

QList<Stretch> SubjectTrends::lineOf(const Subject& subject) const
{
    return m_lines.value(subject.seriesName());
}

std::optional<qint64> SubjectTrends::membersSince(const QByteArray& key, Instant time) const
{
    const QList<Stretch> line = m_keys.contains(key) ? m_lines.value(key) : QList<Stretch>();
    return !line.isEmpty() && line.last().last().time > time ? std::optional(line.last().last().value)
                                                             : std::nullopt;
}

std::chrono::milliseconds SubjectTrends::interval() const
{
    return std::max<std::chrono::milliseconds>({minTrendInterval, intervalPerKey * m_keys.size(),
                                                intervalPerSeries * (m_queues.size() + m_families.size())});
}

Task<Done> SubjectTrends::sampleAndRead()
{
    co_await attempt(sampleKeys());
    const Instant since = m_session.clock.runningTime() - 1h;
    QHash<QByteArray, QList<Stretch>> lines;
    const QList<std::pair<QList<QByteArray>, Measure>> kinds{{m_keys + m_families, Measure::Members},
                                                             {m_queues, Measure::Waiting}};
    for (const auto& [names, measure] : kinds) {
        const QList<QList<Sample>> samples = co_await m_history.store().readTrends(names, measure, since);
        for (qsizetype index = 0; index < names.size(); ++index) {
            lines.insert(names[index], seriesOf(samples[index], Measure::Members, pointsInALine));
        }
    }
    m_lines = lines;
    co_return Done{};
}

Task<Done> SubjectTrends::sampleKeys()
{
    QList<QByteArray> keys = m_keys;
    keys.removeIf([this](const QByteArray& key) { return m_history.isSampling(key); });
    if (keys.isEmpty()) {
        co_return Done{};
    }
    const bool asksMemory = !m_session.permissions.isReadDenied("MEMORY USAGE");
    const QList<Sample> samples = co_await takeSamples(m_session, keys, interval(), asksMemory);
    Round round;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        round.readings.append({keys[index], samples[index]});
    }
    co_return co_await m_history.store().record(round);
}

} // namespace scoreline::health
