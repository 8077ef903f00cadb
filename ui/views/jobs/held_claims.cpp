#include "ui/views/jobs/held_claims.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "ui/views/jobs/jobs_view_base.h"

namespace scoreline::views {

using namespace queues;

void HeldClaims::claimNext()
{
    const ClaimRequest request{.lease = typedLease(),
                               .owner = QStringLiteral("window-%1").arg(QCoreApplication::applicationPid())};
    if (!request.lease) {
        return;
    }
    m_view.write(
        Role::Queue, m_view.notice(),
        [this, request](const KeyFacts& queue, Force force) {
            return claimJobs(m_view.session(), queue, request, force);
        },
        [this, queue = m_view.facts()](const QList<ClaimedJob>& jobs) {
            if (jobs.isEmpty()) {
                m_view.notice().showMessage(Tone::Neutral, tr("No job is due,"),
                                            tr("so nothing was claimed."));
                return;
            }
            const ClaimedJob& job = jobs.first();
            adopt(queue, {job.lease()});
            m_view.choose(queue.key, job.id);
            m_view.notice().showMessage(Tone::Good, tr("Claimed %1.").arg(previewText(job.id, 60)),
                                        tr("Its lease ends at %1.").arg(queue.codec.pointText(job.deadline)));
        });
}

void HeldClaims::complete(const std::optional<QByteArray>& preferredId)
{
    std::optional<Claim> best;
    for (const Claim& claim : std::as_const(m_claims)) {
        if (claim.queue.key == m_view.facts().key && (!best || claim.lease.id == preferredId)) {
            best = claim;
        }
    }
    if (best) {
        answer(*best, Answer::Complete);
    }
}

void HeldClaims::recoverExpired()
{
    m_view.write(
        Role::Queue, m_view.notice(),
        [this](const KeyFacts& queue, Force force) { return recoverJobs(m_view.session(), queue, force); },
        [this](const Recovery& recovery) {
            if (recovery.recovered + recovery.dead == 0) {
                m_view.notice().showMessage(Tone::Neutral, tr("No lease has expired,"),
                                            tr("so nothing was recovered."));
                return;
            }
            m_view.notice().showMessage(
                Tone::Good,
                countText(recovery.recovered, tr("%1 job is due again."), tr("%1 jobs are due again.")),
                recovery.dead > 0
                    ? tr("%1 had no attempts left and moved to the Dead lane.").arg(countText(recovery.dead))
                    : QString(),
                recovery.hasMore ? Action{tr("Recover more"), [this] { recoverExpired(); }} : Action());
        });
}

bool HeldClaims::addActionsTo(Details& details, const Job& job)
{
    const auto found = std::find_if(m_claims.cbegin(), m_claims.cend(), [&](const Claim& claim) {
        return claim.queue.key == m_view.facts().key && claim.lease.token == job.token &&
               claim.lease.id == job.id;
    });
    if (job.state != JobState::Claimed || found == m_claims.cend()) {
        return false;
    }
    const auto action = [this, claim = *found](const QString& label, Answer kind) {
        return Action{label, [this, claim, kind] { answer(claim, kind); }};
    };
    details.button("completeChosen", action(tr("Complete"), Answer::Complete))
        .button("failChosen", action(tr("Fail"), Answer::Fail))
        .button("extendChosen", action(tr("Extend"), Answer::Extend))
        .button("releaseChosen", action(tr("Release"), Answer::Release));
    return true;
}

void HeldClaims::adopt(const KeyFacts& queue, const QList<Lease>& leases)
{
    for (const Lease& lease : leases) {
        m_claims.removeIf(
            [&](const Claim& older) { return older.queue.key == queue.key && older.lease.id == lease.id; });
        m_claims.append({queue, lease});
    }
    emit changed();
}

Task<Done> HeldClaims::releaseAll()
{
    while (!m_claims.isEmpty()) {
        const Claim claim = m_claims.first();
        // Any safety warnings for this queue were accepted when the job was claimed.
        co_await releaseJob(m_view.session(), claim.queue, claim.lease, Force::Yes);
        forget(claim.lease);
    }
    m_view.notice().showMessage(Tone::Good, tr("This window no longer holds any leases."));
    co_return Done{};
}

bool HeldClaims::holdsAnyIn(const QByteArray& queue) const
{
    return std::ranges::any_of(m_claims, [&](const Claim& claim) { return claim.queue.key == queue; });
}

void HeldClaims::answer(const Claim& claim, Answer kind)
{
    const std::optional<Span> length = kind == Answer::Extend ? typedLease() : std::nullopt;
    if (kind == Answer::Extend && !length) {
        return;
    }
    m_view.write(
        Role::Queue, m_view.notice(),
        [&session = m_view.session(), lease = claim.lease, kind, length](const KeyFacts& queue, Force force) {
            switch (kind) {
            case Answer::Fail:
                return failJob(session, queue, lease, {.cause = "marked as failed in Scoreline"}, force);
            case Answer::Extend:
                return extendLease(session, queue, lease, length, force);
            case Answer::Release:
                return releaseJob(session, queue, lease, force);
            case Answer::Complete:
                break;
            }
            return completeJob(session, queue, lease.id, lease.token, force);
        },
        [this, claim](const Acknowledgement& answered) { showAnswer(claim, answered); });
}

void HeldClaims::showAnswer(const Claim& claim, const Acknowledgement& answer)
{
    const QString name = previewText(claim.lease.id, 60);
    const QString time = answer.time ? claim.queue.codec.pointText(*answer.time) : QString();
    const bool isStillHeld = answer.accepted && answer.ending.isEmpty();
    if (!isStillHeld) {
        forget(claim.lease);
    }
    m_view.choose(claim.queue.key, claim.lease.id);
    Banner& notice = m_view.notice();
    if (!answer.accepted) {
        notice.showMessage(Tone::Warning, tr("Your claim on %1 is no longer valid.").arg(name),
                           answer.staleTokenText() + u' ' +
                               tr("The job is %1.").arg(jobStateName(answer.state)));
    } else if (isStillHeld) {
        notice.showMessage(Tone::Good, tr("The lease on %1 now ends at %2.").arg(name, time));
    } else if (answer.ending == "released") {
        notice.showMessage(Tone::Good, tr("Released %1.").arg(name),
                           tr("It is due again, and the attempt does not count."));
    } else if (answer.ending == "failed" && answer.time) {
        notice.showMessage(Tone::Neutral, tr("%1 has failed.").arg(name),
                           tr("It will be retried after its backoff, at %1.").arg(time));
    } else {
        notice.showMessage(answer.state == JobState::Done ? Tone::Good : Tone::Neutral,
                           tr("%1 is %2.").arg(name, jobStateName(answer.state)));
    }
}

void HeldClaims::forget(const Lease& lease)
{
    m_claims.removeIf([&](const Claim& claim) { return claim.lease == lease; });
    emit changed();
}

std::optional<Span> HeldClaims::typedLease() const
{
    const Result<Span> lease = parseSpan(m_leaseField.text());
    if (!lease) {
        m_view.notice().showMessage(lease.error());
    }
    return valueOf(lease);
}

} // namespace scoreline::views
