#pragma once

#include "models/history/watch.h"
#include "models/keys/catalog/key_scan.h"

#include <QDeadlineTimer>

#include <set>

namespace scoreline::history {

/// The keys that a watch list stands for. Globs are expanded again and again, a few SCAN steps at a time.
class WatchedKeys {
public:
    explicit WatchedKeys(Session& session,
                         std::chrono::milliseconds restBetweenScans = std::chrono::seconds(15))
        : m_session(session), m_rest(restBetweenScans)
    {
    }

    void setWatches(const QList<Watch>& watches);
    /// Goes on with the scan, if one is due. A denied SCAN is not asked again.
    Task<Done> scan(int mostSteps);

    /// The named keys, then those that match. Never more than mostWatchedKeys.
    [[nodiscard]] QList<QByteArray> keys() const;
    /// True if more keys match than are sampled.
    [[nodiscard]] bool isCapped() const { return m_wasCapped || m_isCapped; }
    [[nodiscard]] bool isScanning() const { return m_scan.has_value(); }
    /// Why the globs cannot be expanded.
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }
    /// Sentences on why keys() may lack some.
    [[nodiscard]] QStringList caveats() const;

private:
    [[nodiscard]] bool matches(const QByteArray& key) const;
    void take(const QByteArray& key);

    Session& m_session;
    std::chrono::milliseconds m_rest;
    QList<Watch> m_watches;
    QList<QByteArray> m_named;
    QList<QByteArray> m_globs;
    std::set<QByteArray> m_matched;
    /// Those of them that the scan under way has met.
    std::set<QByteArray> m_met;
    std::optional<KeyScan> m_scan;
    QDeadlineTimer m_nextScan;
    bool m_isCapped = false;
    bool m_wasCapped = false;
    std::optional<Error> m_problem;
};

} // namespace scoreline::history
