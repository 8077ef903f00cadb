#pragma once

#include "models/queues/jobs/job_operations.h"
#include "ui/kit/widgets/details_panel.h"

namespace scoreline::views {

class JobsViewBase;

/// The jobs that the user has claimed manually, and the worker actions on them.
class HeldClaims : public QObject {
    Q_OBJECT

public:
    /// `leaseField` says how long a claim or an extension lasts.
    HeldClaims(JobsViewBase& view, const QLineEdit& leaseField) : m_view(view), m_leaseField(leaseField) {}

    void claimNext();
    /// Completes this job if it is claimed here, or else the oldest claim on the open queue.
    void complete(const std::optional<QByteArray>& preferredId);
    void recoverExpired();
    /// If this job is claimed here, adds the worker actions' buttons and returns true.
    bool addActionsTo(Details& details, const queues::Job& job);

    /// Takes over leases that another part of this window held, such as the practice workers.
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

    JobsViewBase& m_view;
    const QLineEdit& m_leaseField;
    QList<Claim> m_claims;
};

} // namespace scoreline::views
