#pragma once

#include "models/core/poller.h"
#include "models/history/sample_store.h"

namespace scoreline {

/// Samples one key while it is open, stores the samples, and holds them together with the earlier ones.
class KeyHistory : public QObject {
    Q_OBJECT

public:
    static constexpr std::chrono::milliseconds interval{2000};

    KeyHistory(Session& session, const QString& storePath);

    void watch(const QByteArray& key);
    /// Also forgets the samples that it holds.
    void stop();
    /// Takes a sample now, because the key is known to have changed.
    void sampleSoon() { m_poller.hurry(); }

    /// Stores a mark for any key, watched or not.
    void mark(const QByteArray& key, const Mark& mark);

    /// Oldest first.
    [[nodiscard]] const QList<Mark>& marks() const { return m_marks; }
    [[nodiscard]] std::optional<Mark> lastMark(const QString& kind) const;
    /// Oldest first.
    [[nodiscard]] const QList<Sample>& samples() const { return m_samples; }
    /// The last sample since watch(), as opposed to one from the file.
    [[nodiscard]] const std::optional<Sample>& latest() const { return m_latest; }
    [[nodiscard]] bool isLoading() const { return m_loading.isBusy() || m_poller.isBehind(); }
    /// Why the history file cannot be used. Sampling goes on in memory.
    [[nodiscard]] const std::optional<Error>& storageProblem() const { return m_storageProblem; }

signals:
    void changed();

private:
    void add(const Sample& sample);
    void loadMarks();

    SampleStore m_store;
    QByteArray m_key;
    QList<Sample> m_samples;
    QList<Mark> m_marks;
    std::optional<Sample> m_latest;
    std::optional<Error> m_storageProblem;
    TaskSlot m_loading;
    TaskSlot m_saving;
    TaskSlot m_loadingMarks;
    TaskSlot m_marking;
    Poller m_poller;
};

} // namespace scoreline
