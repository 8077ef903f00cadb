#pragma once

#include "models/history/sample_store.h"
#include "models/history/sampler.h"
#include "models/history/watched_keys.h"

#include <QTimer>

namespace scoreline::history {

/// The usual wait between rounds: longer lists are sampled less often.
Duration defaultIntervalFor(qsizetype keys);
/// The wait after a round, long enough that sampling takes at most a tenth of a slow server's time.
Duration intervalAfter(Duration took, Duration usual);

/// Samples a server's watch list for as long as it lives. It connects only once the list has an entry.
class Watcher : public QObject {
    Q_OBJECT

public:
    /// `firstWatches` are added to the list before the first round.
    Watcher(Session& session, SampleStore& store, const QList<Watch>& firstWatches = {});

    /// Changes the list, and takes a round soon.
    Task<Done> setWatched(Watch watch, bool watched);

    [[nodiscard]] const QList<Watch>& watches() const { return m_watches; }
    [[nodiscard]] bool hasReadList() const { return m_hasReadList; }
    /// The keys of the last round.
    [[nodiscard]] const QList<QByteArray>& keys() const { return m_sampled; }
    [[nodiscard]] bool covers(const QByteArray& key) const;
    [[nodiscard]] Duration roundInterval() const { return m_interval; }
    /// False once the server has denied this command. The name is in the form of Command::name().
    [[nodiscard]] bool isAllowed(const QByteArray& command) const;
    [[nodiscard]] bool preservesIdleTime() const
    {
        return m_sampler && m_sampler->probe().preservesIdleTime();
    }
    /// Messages that explain why sampling is incomplete or late.
    [[nodiscard]] const QStringList& caveats() const { return m_caveats; }

signals:
    void changed();

private:
    void start(const QList<Watch>& additions = {});
    Task<Done> takeRound(QList<Watch> additions);
    void noteCaveats(const Round& round, Duration defaultInterval);

    Session& m_parent;
    SampleStore& m_store;
    std::unique_ptr<Session> m_session;
    std::unique_ptr<Sampler> m_sampler;
    std::unique_ptr<WatchedKeys> m_keys;
    QList<Watch> m_watches;
    bool m_hasReadList = false;
    bool m_isRoundPending = false;
    QList<QByteArray> m_sampled;
    Duration m_interval;
    QStringList m_caveats;
    QTimer m_timer;
    TaskSlot m_round;
};

} // namespace scoreline::history
