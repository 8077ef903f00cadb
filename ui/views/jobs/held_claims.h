#pragma once

#include "models/queues/jobs/job_operations.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

class JobDesk;

/// The jobs that the user has claimed by hand, and what a worker can do with them.
class HeldClaims : public QObject {
    Q_OBJECT

public:
    /// `leaseField` says how long a claim or an extension lasts.
    HeldClaims(JobDesk& desk, const QLineEdit& leaseField) : m_desk(desk), m_leaseField(leaseField) {}

    void claimNext();
    /// The claim on this job of the open queue, or else the oldest claim on that queue.
    void complete(const std::optional<QByteArray>& preferredId);
    void recoverExpired();
    /// Adds a worker's buttons if this job is held here, and returns whether it is.
    bool offerIn(Details& details, const queues::Job& job);

    /// Takes over leases that someone else in this window held.
    void adopt(const KeyFacts& queue, const QList<queues::Lease>& leases);
    Task<Done> releaseAll();

    [[nodiscard]] qsizetype count() const { return m_claims.size(); }
    [[nodiscard]] bool holdsAnyIn(const QByteArray& queue) const;

signals:
    void changed();

private:
    struct Claim {
        KeyFacts queue;
        queues::Lease lease;
    };
    enum class Answer { Complete, Fail, Extend, Release };

    void answer(const Claim& claim, Answer kind);
    void showAnswer(const Claim& claim, const queues::Acknowledgement& answer);
    void forget(const queues::Lease& lease);
    [[nodiscard]] std::optional<Span> typedLease() const;

    JobDesk& m_desk;
    const QLineEdit& m_leaseField;
    QList<Claim> m_claims;
};

} // namespace scoreline::views
