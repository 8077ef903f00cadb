#pragma once

#include "models/queues/workers/worker.h"

#include <QRandomGenerator>

namespace scoreline::queues {

struct CrewHabits {
    [[nodiscard]] Result<Done> validate() const;

    /// On average. A job takes from half of it to one and a half times as long.
    Duration jobTime = std::chrono::seconds(2);
    /// From 0 to 1.
    double failureShare = 0.1;
    Span lease = std::chrono::seconds(10);
};

/// Workers that only pretend to do their jobs, but really claim, complete and fail them, each on a connection
/// of its own.
class PracticeCrew : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype mostWorkers = 16;

    explicit PracticeCrew(Session& session) : m_session(session) {}

    /// Fails as the workers' first claim would. Workers on another queue give their jobs back and leave.
    Task<Done> start(KeyFacts queue, qsizetype size, Force force);
    /// Workers that leave give their jobs back.
    void resize(qsizetype size);
    /// The next jobs follow them. For another lease, the workers are replaced.
    void setHabits(const CrewHabits& habits);
    /// A worker vanishes with a job in its hands: now, or else at the next claim. A new one takes its place.
    void crashOne();
    /// Ends every worker at once, and hands over the leases that they held.
    [[nodiscard]] QList<Lease> dismiss();

    [[nodiscard]] qsizetype size() const;
    [[nodiscard]] qsizetype leaseCount() const;
    [[nodiscard]] const KeyFacts& queue() const { return m_queue; }
    [[nodiscard]] const CrewHabits& habits() const { return m_habits; }

signals:
    void sizeChanged();
    void crashed(const QString& worker, const QByteArray& job);
    void refused(const scoreline::Error& error);

private:
    struct Hand {
        std::unique_ptr<Session> session;
        std::unique_ptr<Worker> worker;
        TaskSlot running;
        bool isLeaving = false;
    };

    void hire();
    void crashIfWanted();
    Task<Done> pretend(std::stop_token stop);

    Session& m_session;
    KeyFacts m_queue;
    Force m_force = Force::No;
    CrewHabits m_habits;
    QRandomGenerator m_random = QRandomGenerator::securelySeeded();
    int m_hired = 0;
    bool m_wantsCrash = false;
    std::list<Hand> m_hands;
};

} // namespace scoreline::queues
