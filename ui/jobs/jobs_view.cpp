#include "ui/jobs/jobs_view.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_parsing.h"
#include "ui/jobs/enqueue_dialog.h"
#include "ui/jobs/job_board.h"
#include "ui/jobs/job_words.h"

namespace scoreline {

JobsView::JobsView(const ViewContext& context)
    : KeyView(context), m_board(new JobBoard(session(), facts())),
      m_complete(button("complete", tr("Complete"))), m_lease(lineEdit("lease", tr("Lease"))),
      m_chosen(
          std::chrono::milliseconds(500), [this] { return readChosen(); },
          [this](const Result<std::optional<Job>>& job) { showChosen(job); })
{
    addPoller(m_chosen);
    for (Poller* poller : m_board->pollers()) {
        addPoller(*poller);
    }
    QPushButton* add = button("enqueue", tr("Enqueue…"), "primary");
    QPushButton* claim = button("claim", tr("Claim next"));
    QPushButton* takeBack = button("recover", tr("Recover expired"));
    m_complete->setToolTip(tr("Complete a job that was claimed in this window"));
    m_lease->setFixedWidth(54);
    m_lease->setAlignment(Qt::AlignCenter);
    content().addLayout(
        row({add, claim, m_complete, takeBack, nullptr, plainLabel(tr("Lease"), "muted"), m_lease}));
    content().addWidget(&notice());
    content().addWidget(m_board, 1);

    connect(add, &QPushButton::clicked, this, &JobsView::enqueue);
    connect(claim, &QPushButton::clicked, this, &JobsView::claimNext);
    connect(takeBack, &QPushButton::clicked, this, &JobsView::recover);
    connect(m_complete, &QPushButton::clicked, this, [this] {
        if (const std::optional<Claim> held = claimToComplete()) {
            complete(*held);
        }
    });
    connect(m_board, &JobBoard::statusRead, this, &JobsView::showStatus);
    connect(m_board, &JobBoard::readFailed, this, &JobsView::showReadProblem);
    connect(m_board, &JobBoard::jobChosen, this,
            [this](const std::optional<QByteArray>& id) { choose(facts().key, id); });
}

void JobsView::keyOpened()
{
    m_lease->setText(facts().codec.isTime() ? "30s" : "30");
    m_board->reset();
    choose(facts().key, std::nullopt);
}

void JobsView::factsUpdated(const KeyFacts& /*before*/)
{
    m_board->factsUpdated();
}

void JobsView::enqueue()
{
    auto* dialog = new EnqueueDialog(this, facts().codec);
    connect(dialog, &FormDialog::submitted, this, [this, dialog] {
        const Result<NewJob> job = dialog->job();
        if (!job) {
            dialog->notice().say(job.error());
            return;
        }
        write(
            Role::Queue, dialog->notice(),
            [this, job](const KeyFacts& queue, Force force) {
                return enqueueJobs(session(), queue, {*job}, force);
            },
            [this, open = QPointer(dialog), queue = facts()](const QList<Enqueued>& outcomes) {
                const Enqueued& outcome = outcomes.first();
                const QString name = previewText(outcome.id, 60);
                choose(queue.key, outcome.id);
                if (!outcome.due) {
                    (open ? open->notice() : notice())
                        .say(Tone::Warning, tr("Nothing was added."),
                             tr("The queue already has this job, as %1.").arg(name));
                    return;
                }
                notice().say(Tone::Good, tr("Enqueued %1.").arg(name),
                             tr("It is due at %1.").arg(queue.codec.pointText(*outcome.due)));
                if (open) {
                    open->accept();
                }
            });
    });
    dialog->open();
}

void JobsView::claimNext()
{
    const Result<Span> lease = parseSpan(m_lease->text());
    if (!lease) {
        notice().say(lease.error());
        return;
    }
    const ClaimRequest request{.lease = *lease, .owner = QStringLiteral("scoreline")};
    write(
        Role::Queue, notice(),
        [this, request](const KeyFacts& queue, Force force) {
            return claimJobs(session(), queue, request, force);
        },
        [this, queue = facts()](const QList<ClaimedJob>& jobs) {
            if (jobs.isEmpty()) {
                notice().say(Tone::Calm, tr("No job is due,"), tr("so nothing was claimed."));
                return;
            }
            const Claim claim{queue.key, jobs.first().id, jobs.first().token};
            m_claims.removeIf(
                [&](const Claim& older) { return older.queue == claim.queue && older.id == claim.id; });
            m_claims.append(claim);
            choose(queue.key, claim.id);
            notice().say(Tone::Good, tr("Claimed %1.").arg(previewText(claim.id, 60)),
                         tr("Its lease ends at %1.").arg(queue.codec.pointText(jobs.first().deadline)));
        });
}

void JobsView::complete(const Claim& claim)
{
    write(
        Role::Queue, notice(),
        [this, claim](const KeyFacts& queue, Force force) {
            return completeJob(session(), queue, claim.id, claim.token, force);
        },
        [this, claim](const Acknowledgement& answer) {
            m_claims.removeIf([&](const Claim& held) { return held.token == claim.token; });
            choose(claim.queue, claim.id);
            const QString name = previewText(claim.id, 60);
            if (answer.accepted) {
                notice().say(Tone::Good, tr("%1 is done.").arg(name));
            } else {
                notice().say(Tone::Warning, tr("Too late: your claim on %1 no longer holds.").arg(name),
                             tr("Nothing changed, and the job is %1.").arg(jobStateName(answer.state)));
            }
        });
}

void JobsView::recover()
{
    write(
        Role::Queue, notice(),
        [this](const KeyFacts& queue, Force force) { return recoverJobs(session(), queue, force); },
        [this](const Recovery& recovery) {
            if (recovery.recovered + recovery.dead == 0) {
                notice().say(Tone::Calm, tr("No lease has run out,"), tr("so nothing was recovered."));
                return;
            }
            notice().say(
                Tone::Good,
                countText(recovery.recovered, tr("%1 job is due again."), tr("%1 jobs are due again.")),
                recovery.dead > 0
                    ? tr("%1 had no attempt left and went to the dead lane.").arg(countText(recovery.dead))
                    : QString(),
                recovery.hasMore ? Action{tr("Recover more"), [this] { recover(); }} : Action());
        });
}

void JobsView::choose(const QByteArray& queue, const std::optional<QByteArray>& id)
{
    if (queue == facts().key) {
        m_chosenId = id;
        m_chosenIsNew = true;
        m_complete->setEnabled(claimToComplete().has_value());
        m_chosen.restart(Origin::Routine);
    }
}

std::optional<JobsView::Claim> JobsView::claimToComplete() const
{
    std::optional<Claim> best;
    for (const Claim& claim : m_claims) {
        if (claim.queue == facts().key && (!best || claim.id == m_chosenId)) {
            best = claim;
        }
    }
    return best;
}

Task<std::optional<Job>> JobsView::readChosen()
{
    std::optional<Job> job;
    if (m_chosenId) {
        job = co_await readJob(session(), facts(), *m_chosenId);
    }
    co_return job;
}

void JobsView::showChosen(const Result<std::optional<Job>>& job)
{
    if (!job) {
        if (job.error().kind != ErrorKind::Unreachable) {
            inspector().present(
                Details(previewText(*m_chosenId, 48)).paragraph(job.error().message(), Tone::Warning));
        }
        return;
    }
    m_board->mark(*job, std::exchange(m_chosenIsNew, false));
    if (!*job) {
        Details details(tr("How a job moves"));
        details.fact(tr("Enqueue"), tr("lists it at its due time"))
            .fact(tr("Claim"), tr("takes it under a lease, for one worker only"))
            .fact(tr("Complete"), tr("ends the lease; the job is done"))
            .fact(tr("Recover"), tr("makes it due again if the lease ran out"))
            .paragraph(tr("Each step is one Lua script. Choose a job to see its story."));
        describeKeyIn(details);
        inspector().present(details);
        return;
    }
    const Job& chosen = **job;
    Details details = jobDetails(chosen, facts().codec, now());
    const std::optional<Claim> claim = claimToComplete();
    if (chosen.state == JobState::Claimed && claim && claim->id == chosen.id) {
        details.button("completeChosen", {tr("Complete"), [this, claim] { complete(*claim); }});
    } else if (chosen.state == JobState::Claimed && now() >= chosen.score) {
        details.button("recoverChosen", {tr("Recover expired"), [this] { recover(); }});
    }
    inspector().present(details);
}

void JobsView::showStatus(const QueueStatus& status)
{
    if (!status.now) {
        askForNow();
        return;
    }
    const QueueAnswer answer = answerFor(status, facts().codec);
    const QString offer = status.expiredLeases == 1 ? tr("Recover it") : tr("Recover them");
    banner().say(answer.tone, answer.headline, answer.detail,
                 status.expiredLeases > 0 ? Action{offer, [this] { recover(); }} : Action());
}

} // namespace scoreline
