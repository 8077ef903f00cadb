#pragma once

#include "models/base/async/poller.h"
#include "models/keys/catalog/key_scan.h"

#include <QMap>

namespace scoreline::inline keys {

struct CatalogEntry {
    /// nullopt until counted, or if the ACL denies the count.
    std::optional<qint64> members;
    bool isDenied = false;
    bool isQueue = false;

    qint64 seenInScan = 0;
};

/// The server's sorted sets, found by repeated incremental scans. Only the visible keys are counted.
class KeyCatalog : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype maxKeys = 100'000;

    explicit KeyCatalog(Session& session);

    /// Awaited with each step of each scan, so that one scan serves other readers too. Cancels a running
    /// scan.
    void setScanObserver(std::function<Task<Done>(const ScanStep&)> observer);
    void rescan(Origin origin = Origin::User);
    /// Lists a key that is known to exist, without waiting for a scan, which may also be denied.
    void add(const QByteArray& key);
    void setVisibleKeys(const QList<QByteArray>& keys);
    /// While paused, it scans and counts only when it is asked to.
    void setPaused(bool paused);

    [[nodiscard]] const QMap<QByteArray, CatalogEntry>& entries() const { return m_entries; }
    /// True until the first scan has ended.
    [[nodiscard]] bool isLoading() const { return m_loading; }
    /// False for a repeated scan, which the read budget may stretch over minutes.
    [[nodiscard]] bool isScanning() const { return m_loading || (m_scan.isBusy() && !m_isRepeat); }
    [[nodiscard]] bool isCounting() const { return m_counter.isBehind(); }
    [[nodiscard]] bool isPaused() const { return m_isPaused; }
    /// True if keys beyond maxKeys were left out.
    [[nodiscard]] bool isFull() const { return m_entries.size() >= maxKeys; }
    [[nodiscard]] const std::optional<Error>& problem() const { return m_problem; }

signals:
    void keysChanged();
    void countsChanged();

private:
    void scanIfDue();
    Task<Done> scan();
    Task<Done> count();
    void finishScan(const Result<Done>& outcome);
    void emitKeysChangedSoon();

    Session& m_session;
    QMap<QByteArray, CatalogEntry> m_entries;
    QList<QByteArray> m_visibleKeys;
    std::optional<Error> m_problem;
    qint64 m_scanNumber = 0;
    bool m_loading = true;
    bool m_isPaused = false;
    bool m_isRepeat = false;
    std::function<Task<Done>(const ScanStep&)> m_observer;
    bool m_scanIsDue = false;
    QElapsedTimer m_scanTime;
    QTimer m_nextScan;
    QTimer m_signalTimer;
    TaskSlot m_scan;
    Poller m_counter;
};

} // namespace scoreline::inline keys
