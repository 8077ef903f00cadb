#pragma once

#include "models/history/watch.h"
#include "models/keys/catalog/key_scan.h"

#include <set>

namespace scoreline::history {

/// The keys that a watch list matches. Globs are expanded repeatedly, a few SCAN steps at a time.
class WatchedKeys {
public:
    explicit WatchedKeys(Session& session, std::chrono::milliseconds scanInterval = std::chrono::seconds(15))
        : m_session(session), m_interval(scanInterval)
    {
    }

    void setWatches(const QList<Watch>& watches);
    /// Continues the scan if one is due. A denied SCAN is not retried.
    Task<Done> scan(int maxSteps);

    /// The named keys, then those that match. Never more than maxWatchedKeys.
    [[nodiscard]] QList<QByteArray> keys() const;
    /// True if more keys match than are sampled.
    [[nodiscard]] bool isCapped() const { return m_wasCapped || m_isCapped; }
    [[nodiscard]] bool isScanning() const { return m_scan.has_value(); }
    /// Why the globs cannot be expanded.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    /// Messages that explain why keys() may be incomplete.
    [[nodiscard]] QStringList caveats() const;

private:
    [[nodiscard]] bool matches(const QByteArray& key) const;
    void take(const QByteArray& key);

    Session& m_session;
    std::chrono::milliseconds m_interval;
    QList<Watch> m_watches;
    QList<QByteArray> m_named;
    QList<QByteArray> m_globs;
    std::set<QByteArray> m_matched;
    /// The matched keys that the current scan has returned.
    std::set<QByteArray> m_seen;
    std::optional<KeyScan> m_scan;
    QDeadlineTimer m_nextScan;
    bool m_isCapped = false;
    bool m_wasCapped = false;
    std::optional<Error> m_problem;
};

} // namespace scoreline::history
