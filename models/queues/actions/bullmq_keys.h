#pragma once

#include "models/queues/actions/action_planner.h"

namespace scoreline::queues {

/// What the transitions of one BullMQ queue depend on.
class BullMqKeys {
public:
    /// `start` is what all its keys start with: `bull:emails:`.
    explicit BullMqKeys(QByteArray start = {}) : m_start(std::move(start)) {}

    /// One round trip. Fails for a version whose layout is not known.
    Task<Done> read(Client& client);

    [[nodiscard]] QByteArray key(const QByteArray& ending) const { return m_start + ending; }
    [[nodiscard]] bool isPaused() const { return m_isPaused; }
    /// Before version 6 a paused queue's jobs wait in `paused`. Version 6 takes them from there too, so that
    /// is the safe choice when the version is unknown.
    [[nodiscard]] bool pausesInPlace() const { return m_majorVersion >= 6; }
    /// Version 4 added the set `prioritized`, and version 5 the field `version`.
    [[nodiscard]] bool isKnownToHavePrioritizedSet() const { return m_hasPrioritizedSet; }
    [[nodiscard]] const QByteArray& waitingList() const { return m_waitingList; }

    /// They hold while the queue is neither paused nor resumed.
    [[nodiscard]] QList<Guard> guards() const;
    /// Puts a job among the waiting ones.
    [[nodiscard]] QList<Command> enqueue(const QByteArray& id, double priority, bool isFirst);
    /// Wakes a worker, unless the queue is paused.
    [[nodiscard]] QList<Command> wakeUp() const;
    /// `fields` follow the event's name. Some of the library's events also trim the stream.
    [[nodiscard]] Command event(const char* name, const QList<QByteArray>& fields, bool trims) const;

private:
    QByteArray m_start;
    QByteArray m_waitingList;
    QByteArray m_events;
    bool m_isPaused = false;
    int m_majorVersion = 0;
    bool m_hasPrioritizedSet = false;
    QByteArray m_maxEvents;
    /// The counter that orders jobs of one priority.
    qint64 m_turn = 0;
};

/// Plans the removal of BullMQ jobs with their children, and releases a parent that waits for nothing else.
Task<QList<PlannedJob>> planBullMqRemoval(Session& session, BullMqKeys queue, QList<FoundJob> jobs,
                                          FlowNotes& flows);

} // namespace scoreline::queues
