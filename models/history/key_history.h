#pragma once

#include "models/base/async/poller.h"
#include "models/history/sample_store.h"
#include "models/history/watch.h"

namespace scoreline::history {

class Watcher;

/// Samples the open key and the watch list for the GUI. Holds the open key's new and stored samples.
class KeyHistory : public QObject {
    Q_OBJECT

public:
    static constexpr std::chrono::milliseconds interval{2000};

    /// `firstWatches` are put on the watch list at the start.
    KeyHistory(Session& session, const QString& storePath, const QList<Watch>& firstWatches = {});
    Q_DISABLE_COPY_MOVE(KeyHistory)
    ~KeyHistory() override;

    /// Makes this the open key, without adding it to the watch list.
    void watch(const QByteArray& key);
    /// Also drops the samples in memory. The watch list is still sampled.
    void stop();
    /// Takes a sample now, because the key is known to have changed.
    void sampleSoon() { m_poller.readSoon(); }

    /// Stores a mark for any key, watched or not.
    void mark(const QByteArray& key, const Mark& mark);

    [[nodiscard]] const QByteArray& key() const { return m_key; }
    /// True if the key is open, or on the watch list.
    [[nodiscard]] bool isSampling(const QByteArray& key) const;
    /// Oldest first.
    [[nodiscard]] const QList<Mark>& marks() const { return m_marks; }
    [[nodiscard]] std::optional<Mark> lastMark(const QString& kind) const;
    /// Oldest first.
    [[nodiscard]] const QList<Sample>& samples() const { return m_samples; }
    /// The last sample taken since watch(), never one loaded from the file.
    [[nodiscard]] const std::optional<Sample>& latest() const { return m_latest; }
    [[nodiscard]] bool isLoading() const { return m_loading.isBusy() || m_poller.isBehind(); }
    /// Why the history file cannot be used. The open key is still sampled, in memory.
    [[nodiscard]] const std::optional<Error>& storageProblem() const { return m_storageProblem; }
    /// Empty unless a damaged file has been replaced since startup.
    [[nodiscard]] const QString& damageNotice() const { return m_damageNotice; }

    [[nodiscard]] SampleStore& store() { return m_store; }
    [[nodiscard]] Watcher& watcher() { return *m_watcher; }
    [[nodiscard]] const Clock& clock() const { return m_clock; }

signals:
    void changed();

private:
    Task<QList<Sample>> takeSample(Session& session);
    Task<Done> followServer(Session& session);
    void add(const Sample& sample);
    void loadSamples();
    void loadMarks();
    void announce();

    const Clock& m_clock;
    SampleStore m_store;
    std::unique_ptr<Watcher> m_watcher;
    QByteArray m_key;
    QList<Sample> m_samples;
    qsizetype m_addedSinceLoading = 0;
    bool m_asksForMemory = true;
    QList<Mark> m_marks;
    std::optional<Sample> m_latest;
    std::optional<Error> m_storageProblem;
    QString m_damageNotice;
    /// When to read the server's fingerprint again.
    QDeadlineTimer m_nextFingerprint;
    TaskSlot m_following;
    TaskSlot m_loading;
    TaskSlot m_saving;
    TaskSlot m_loadingMarks;
    TaskSlot m_marking;
    Poller m_poller;
};

} // namespace scoreline::history
