#pragma once

#include "models/history/sample_store.h"
#include "models/history/sampler.h"
#include "models/history/watched_keys.h"

#include <QTimer>

namespace scoreline::history {

/// The usual wait between rounds: longer lists are sampled less often.
Duration usualRestFor(qsizetype keys);
/// The wait after a round, by which sampling takes at most a tenth of the time of a slow server.
Duration restAfter(Duration took, Duration usual);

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
    [[nodiscard]] Duration rest() const { return m_rest; }
    /// False once the server has denied this command, named as Command::name() gives it.
    [[nodiscard]] bool isAllowed(const QByteArray& command) const;
    [[nodiscard]] bool leavesNoTouch() const { return m_sampler && m_sampler->probe().leavesNoTouch(); }
    /// What keeps the list from being sampled in full and on time, as sentences.
    [[nodiscard]] const QStringList& caveats() const { return m_caveats; }

signals:
    void changed();

private:
    void start(const QList<Watch>& additions = {});
    Task<Done> takeRound(QList<Watch> additions);
    void noteCaveats(const Round& round, Duration usualRest);

    Session& m_parent;
    SampleStore& m_store;
    std::unique_ptr<Session> m_session;
    std::unique_ptr<Sampler> m_sampler;
    std::unique_ptr<WatchedKeys> m_keys;
    QList<Watch> m_watches;
    bool m_hasReadList = false;
    bool m_isHurried = false;
    QList<QByteArray> m_sampled;
    Duration m_rest;
    QStringList m_caveats;
    QTimer m_timer;
    TaskSlot m_round;
};

} // namespace scoreline::history
