#include "models/health/overview/subject_trends.h"

namespace scoreline::health {

using namespace history;

namespace {

constexpr std::chrono::milliseconds minTrendInterval = 5s;
constexpr std::chrono::milliseconds intervalPerIndex = 400ms;
constexpr std::chrono::milliseconds intervalPerSeries = 100ms;
constexpr qsizetype pointsInALine = 60;

} // namespace

SubjectTrends::SubjectTrends(Session& session, KeyHistory& history)
    : m_session(session), m_history(history), m_poller(
                                                  minTrendInterval, [this] { return sampleAndRead(); },
                                                  [this](const Result<Done>& /*read*/) { emit changed(); })
{
}

void SubjectTrends::setSubjects(const QList<Subject>& subjects)
{
    QList<const Subject*> indexes;
    m_queues.clear();
    for (const Subject& subject : subjects) {
        if (subject.queue) {
            m_queues.append(seriesNameOf(*subject.queue));
        } else if (subject.kind == SubjectKind::Index && subject.keys.keyCount == 1 && !subject.keys.denial) {
            indexes.append(&subject);
        }
    }
    std::ranges::stable_sort(indexes, std::greater(),
                             [](const Subject* index) { return index->keys.members; });
    m_indexes = mapped(indexes.mid(0, maxIndexes), &Subject::key);
    m_poller.setInterval(interval());
    m_poller.setActive(!m_indexes.isEmpty() || !m_queues.isEmpty(), Origin::Routine);
}

QList<Stretch> SubjectTrends::lineOf(const Subject& subject) const
{
    return m_lines.value(subject.queue ? seriesNameOf(*subject.queue) : subject.name);
}

std::optional<qint64> SubjectTrends::membersSince(const QByteArray& key, Instant time) const
{
    const QList<Stretch> line = m_indexes.contains(key) ? m_lines.value(key) : QList<Stretch>();
    return !line.isEmpty() && line.last().last().time > time ? std::optional(line.last().last().value)
                                                             : std::nullopt;
}

std::chrono::milliseconds SubjectTrends::interval() const
{
    return std::max<std::chrono::milliseconds>(
        {minTrendInterval, intervalPerIndex * m_indexes.size(), intervalPerSeries * m_queues.size()});
}

Task<Done> SubjectTrends::sampleAndRead()
{
    co_await attempt(sampleIndexes());
    const Instant since = m_session.clock.runningTime() - 1h;
    QHash<QByteArray, QList<Stretch>> lines;
    const QList<std::pair<QList<QByteArray>, Measure>> kinds{{m_indexes, Measure::Members},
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

Task<Done> SubjectTrends::sampleIndexes()
{
    QList<QByteArray> keys = m_indexes;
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
