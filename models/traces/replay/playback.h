#pragma once

#include "models/traces/replay/replay.h"
#include "models/traces/steps/member_life.h"
#include "models/traces/steps/step_selection.h"

#include <QElapsedTimer>
#include <QTimer>

namespace scoreline::traces {

/// The recording that a window has open, the steps that it shows, and whether it is playing.
class Playback : public QObject {
    Q_OBJECT

public:
    enum class Speed { Steps, TenthOfRealTime, RealTime };

    Playback();

    /// nullptr until something has been recorded or opened.
    [[nodiscard]] Replay* replay() const { return m_replay.get(); }
    [[nodiscard]] const std::shared_ptr<Replay>& sharedReplay() const { return m_replay; }
    void setReplay(std::shared_ptr<Replay> replay);

    /// Only this key's steps, or all. With a member, only those that changed it, which are found on another
    /// thread.
    void select(std::optional<int> key, const std::optional<QByteArray>& member = {});
    [[nodiscard]] std::optional<int> key() const { return m_key; }
    [[nodiscard]] const std::optional<QByteArray>& member() const { return m_member; }
    /// nullopt while it is being looked for.
    [[nodiscard]] const std::optional<MemberLife>& life() const { return m_life; }
    [[nodiscard]] const StepSelection& steps() const { return m_steps; }
    /// How many of the selected steps have happened at the playhead.
    [[nodiscard]] qint64 stepsDone() const;

    /// Moves to where this many of the selected steps have happened.
    void moveTo(qint64 stepsDone);
    void setPlaying(bool isPlaying);
    void setSpeed(Speed speed);
    [[nodiscard]] bool isPlaying() const { return m_ticker.isActive(); }
    [[nodiscard]] Speed speed() const { return m_speed; }
    [[nodiscard]] bool isSettled() const
    {
        return !m_search.isBusy() && (!m_replay || m_replay->isSettled());
    }

    /// The key whose size and members are shown: the selected one, or else that of the step at the playhead.
    [[nodiscard]] std::optional<int> keyInFocus() const;

    /// Selects a key that was opened elsewhere, unless it is the last one again. A queue stands for all keys.
    void followKey(const QByteArray& name, bool isQueue);
    /// Selects the key, and asks for it to be opened.
    void showKey(std::optional<int> key);

    /// The fault that is shown. Both are nullptr if there is none.
    [[nodiscard]] const TraceFinding* finding() const;
    [[nodiscard]] const Occurrence* occurrence() const;
    /// The index of the selected key's first finding, or else 0.
    [[nodiscard]] qsizetype firstFinding() const;
    /// Moves the playhead to the finding's clearest occurrence.
    void showFinding(qsizetype finding);
    /// The next one of the same fault, on any key.
    void showNextOccurrence();

signals:
    /// Whoever refers to the old one must drop it now.
    void replayChanged();
    void selectionChanged();
    void occurrenceChanged();
    void keyWanted(const QByteArray& name);
    /// The playhead, the speed, or whether it plays.
    void moved();
    /// The private server has followed the playhead.
    void keysChanged();
    void failed(const scoreline::Error& error);

private:
    void showOccurrence(qsizetype finding, qsizetype occurrence);
    void tick();

    std::shared_ptr<Replay> m_replay;
    std::optional<int> m_key;
    std::optional<QByteArray> m_member;
    std::optional<MemberLife> m_life;
    StepSelection m_steps;
    Speed m_speed = Speed::Steps;
    std::optional<QByteArray> m_followedKey;
    /// Indexes of a finding, and of one of its occurrences.
    std::optional<std::pair<qsizetype, qsizetype>> m_occurrence;
    QTimer m_ticker;
    QElapsedTimer m_sinceTick;
    TaskSlot m_search;
};

} // namespace scoreline::traces
