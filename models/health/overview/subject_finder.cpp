#include "models/health/overview/subject_finder.h"

#include "models/base/values/glob.h"
#include "models/health/doctor/stored_limiters.h"
#include "models/limiters/kinds/limiter_names.h"

namespace scoreline::health {

SubjectFinder::SubjectFinder(queues::QueueReader& reader, qint64 maxKeys, const QByteArray& glob,
                             const QSet<QueueAddress>& trusted)
    : m_policy(reader.session().client.policy()), m_glob(glob),
      m_limiterGlobs(reader.session().patterns.limiterGlobs()), m_queues(reader, glob, trusted),
      m_sortedSets(maxKeys), m_limiterKeys(maxKeys, limiterFamilyOf)
{
    // An option for all keys does not make every key a limiter's.
    m_limiterGlobs.removeAll("*");
}

void SubjectFinder::noteLimiterKeys(const ScanStep& step)
{
    // A sorted set that comes in another step is dropped when it is read.
    QSet<QByteArray> sets;
    sets.reserve(step.sortedSets.size());
    for (const FoundKey& found : step.sortedSets) {
        sets.insert(found.key);
    }
    for (const Reply& item : step.allKeys.items) {
        const QByteArray& key = item.bytes;
        const auto isDeclared = [&key](const QByteArray& glob) { return globMatches(glob, key); };
        if (!sets.contains(key) &&
            (limiters::mayBeLimiterKey(key) || std::ranges::any_of(m_limiterGlobs, isDeclared)) &&
            m_policy.covers(key) && globMatches(m_glob, key)) {
            m_limiterKeys.add(key);
        }
    }
}

Task<Done> SubjectFinder::take(const ScanStep& step)
{
    for (const FoundKey& found : step.sortedSets) {
        (limiters::redissonAddressOf(found.key) ? m_limiterKeys : m_sortedSets).add(found.key);
    }
    noteLimiterKeys(step);
    for (const Reply& key : step.allKeys.items) {
        m_queues.noteKey(key.bytes);
    }
    for (const Reply& stream : step.streams.items) {
        m_queues.noteStream(stream.bytes);
    }
    // Each test costs round trips, so the suspects of several steps are tested together.
    if (m_queues.hasSuspects() && (step.isFirst || step.isLast || ++m_stepsSinceTest >= stepsPerTest)) {
        m_stepsSinceTest = 0;
        co_await m_queues.confirm();
    }
    co_return Done{};
}

} // namespace scoreline::health
