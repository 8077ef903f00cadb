#include "models/history/watched_keys.h"

#include "models/base/values/number_text.h"

namespace scoreline::history {

void WatchedKeys::setWatches(const QList<Watch>& watches)
{
    if (std::exchange(m_watches, watches) == watches) {
        return;
    }
    m_named.clear();
    m_globs.clear();
    for (const Watch& watch : watches) {
        if (QList<QByteArray>& list = watch.isGlob ? m_globs : m_named; !list.contains(watch.text)) {
            list.append(watch.text);
        }
    }
    std::erase_if(m_matched, [this](const QByteArray& key) { return !matches(key); });
    m_scan.reset();
    m_nextScan = QDeadlineTimer();
    m_isCapped = m_wasCapped = false;
    m_problem.reset();
}

QStringList WatchedKeys::caveats() const
{
    QStringList sentences;
    if (m_problem) {
        sentences << tr("Globs cannot be expanded. %1").arg(m_problem->message());
    }
    if (isCapped()) {
        sentences << tr("Only %1 of the matching keys are sampled.").arg(countText(maxWatchedKeys));
    }
    return sentences;
}

bool WatchedKeys::matches(const QByteArray& key) const
{
    return std::ranges::any_of(m_globs, [&](const QByteArray& glob) { return globMatches(glob, key); }) &&
           !m_named.contains(key);
}

void WatchedKeys::take(const QByteArray& key)
{
    // A key keeps its place while it exists, so that its history has no holes.
    if (m_matched.contains(key) || m_named.size() + std::ssize(m_matched) < maxWatchedKeys) {
        m_matched.insert(key);
        m_seen.insert(key);
    } else {
        m_isCapped = true;
    }
}

Task<Done> WatchedKeys::scan(int maxSteps)
{
    if (!m_scan && !m_globs.isEmpty() && !m_problem && m_nextScan.hasExpired()) {
        m_scan.emplace(m_session, m_globs.size() == 1 ? m_globs.first() : QByteArray("*"));
        m_seen.clear();
    }
    for (int step = 0; m_scan && step < maxSteps; ++step) {
        const Result<QList<FoundKey>> found = co_await attempt(m_scan->step());
        if (!found && found.error().isDenied()) {
            m_problem = found.error();
            m_scan.reset();
            break;
        }
        const QList<FoundKey> keys = co_await found;
        for (const FoundKey& entry : keys) {
            if (matches(entry.key)) {
                take(entry.key);
            }
        }
        if (m_scan->isFinished()) {
            m_matched = std::exchange(m_seen, {});
            m_wasCapped = std::exchange(m_isCapped, false);
            m_scan.reset();
            m_nextScan.setRemainingTime(m_interval);
        }
    }
    co_return Done{};
}

QList<QByteArray> WatchedKeys::keys() const
{
    return (m_named + QList<QByteArray>(m_matched.begin(), m_matched.end())).mid(0, maxWatchedKeys);
}

} // namespace scoreline::history
