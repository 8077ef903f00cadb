#include "ui/views/jobs/jobs_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/queue_choice.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/jobs/enqueue_dialog.h"
#include "ui/views/jobs/job_board.h"
#include "ui/views/jobs/job_words.h"
#include "ui/views/jobs/queue_settings_dialog.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

namespace scoreline::views {

using namespace queues;

namespace {

constexpr int widthForAllTools = 740;

} // namespace

JobsView::JobsView(const ViewContext& context)
    : JobDesk(context), m_board(new JobBoard(session())), m_complete(button("complete", tr("Complete"))),
      m_recover(button("recover", tr("Recover expired"))), m_lease(lineEdit("lease", tr("Lease"))),
      m_claims(*this, *m_lease), m_changer(*this), m_workers(*this), m_tools(makeTools()),
      m_chosen(
          std::chrono::milliseconds(500), [this] { return readChosen(); },
          [this](const Result<std::optional<Job>>& job) { showChosen(job); })
{
    addPoller(m_chosen);
    for (Poller* poller : m_board->pollers()) {
        addPoller(*poller);
    }
    content().addWidget(m_tools);
    auto* guard = new ActionGuard(*this, context);
    guard->assign("enqueue claim complete recover workers saveSettings", {Deed::ChangeJobs});
    guard->assign("completeChosen failChosen extendChosen releaseChosen recoverChosen", {Deed::ChangeJobs});
    guard->assign("promote reschedule cancelJob retry uncancel", {Deed::ChangeJobs});
    guard->assign("runNow", {Deed::RunLibraryJob});
    content().addWidget(guard);
    content().addWidget(progressRow());
    content().addWidget(&notice());
    content().addWidget(m_board, 1);
    setFocusProxy(m_board);

    connect(m_board, &JobBoard::pictureRead, this, &JobsView::showAnswer);
    connect(m_board, &JobBoard::readFailed, this, &JobsView::showReadProblem);
    connect(m_board, &JobBoard::jobChosen, this, &JobsView::select);
    connect(&m_claims, &HeldClaims::changed, this, &JobsView::showTools);
    connect(&m_workers.crew(), &PracticeCrew::sizeChanged, this, &KeyView::workChanged);
}

void JobsView::choose(const QByteArray& queue, const std::optional<QByteArray>& id)
{
    if (queue == facts().key) {
        m_board->clearSelection();
        select(id);
    }
}

QString JobsView::unfinishedWork() const
{
    const PracticeCrew& crew = m_workers.crew();
    const QString workers = countText(crew.size(), tr("%1 practice worker is claiming the jobs of %2."),
                                      tr("%1 practice workers are claiming the jobs of %2."))
                                .arg(previewText(crew.queue().key, 60));
    return (JobDesk::unfinishedWork() + u' ' + (crew.size() > 0 ? workers : QString())).trimmed();
}

void JobsView::stopWork()
{
    JobDesk::stopWork();
    notice().say(Tone::Calm, tr("Stopped."));
    m_workers.crew().resize(0);
}

QString JobsView::partingOffer() const
{
    const qsizetype leases = m_claims.count() + m_workers.crew().leaseCount();
    if (leases == 0) {
        return {};
    }
    // Not "holds": another worker may have recovered a lease that ran out.
    return countText(leases, tr("This window has claimed %1 job and not finished it."),
                     tr("This window has claimed %1 jobs and not finished them.")) +
           u' ' +
           tr("A job that is released can be claimed at once. Otherwise it waits until its lease has "
              "run out, and loses an attempt.");
}

Task<Done> JobsView::part()
{
    m_claims.adopt(m_workers.crew().queue(), m_workers.crew().dismiss());
    return m_claims.releaseAll();
}

void JobsView::keyOpened()
{
    m_source = jobSourceFor(session(), facts());
    m_flow = FlowMeter();
    m_blindSpots.clear();
    m_tools->setVisible(!isLibrarys());
    m_lease->setText(facts().codec.isTime() ? "30s" : "30");
    showTools();
    m_workers.showState();
    m_board->reset(m_source, facts());
    select(std::nullopt);
}

void JobsView::factsUpdated(const KeyFacts& before)
{
    m_board->factsUpdated(facts());
    // A library's set that runs empty is gone, and with it the evidence. Its queue is still the same.
    const bool isAnother = facts().pattern.library ? facts().pattern.library != before.pattern.library
                                                   : facts().members > 0 && before.pattern.library;
    if (isAnother && jobSourceFor(session(), facts())->libraryTitle() != m_source->libraryTitle()) {
        m_chosen.setActive(false);
        for (Poller* poller : m_board->pollers()) {
            poller->setActive(false);
        }
        keyOpened();
    }
}

void JobsView::hideEvent(QHideEvent* event)
{
    JobDesk::hideEvent(event);
    if (!unfinishedWork().isEmpty()) {
        QMetaObject::invokeMethod(this, &KeyView::workChanged, Qt::QueuedConnection);
    }
}

void JobsView::resizeEvent(QResizeEvent* /*event*/)
{
    showTools();
}

void JobsView::showTools()
{
    // The inspector and the opening sentence offer these two as well.
    const bool isRoomy = width() >= widthForAllTools;
    m_complete->setVisible(isRoomy && m_claims.holdsAnyIn(facts().key));
    m_recover->setVisible(isRoomy);
}

QWidget* JobsView::makeTools()
{
    QPushButton* add = button("enqueue", tr("Enqueue…"), "primary");
    QPushButton* claim = button("claim", tr("Claim next"));

    add->setToolTip(tr("Add one job, or many"));
    claim->setToolTip(tr("Take the job that has been due longest, as a worker would"));
    m_recover->setToolTip(tr("Make every job whose lease has run out due again"));
    m_complete->setToolTip(tr("Complete a job that was claimed in this window"));
    m_lease->setToolTip(tr("How long a claim by hand, or its extension, lasts"));
    m_lease->setFixedWidth(54);
    m_lease->setAlignment(Qt::AlignCenter);
    connect(add, &QPushButton::clicked, this, [this] { (new EnqueueDialog(*this))->open(); });
    connect(claim, &QPushButton::clicked, &m_claims, &HeldClaims::claimNext);
    connect(m_recover, &QPushButton::clicked, &m_claims, &HeldClaims::recoverExpired);
    connect(m_complete, &QPushButton::clicked, this, [this] { m_claims.complete(m_chosenId); });

    auto* tools = new QWidget;
    tools->setLayout(new FlowLayout({add, claim, plainLabel(tr("for"), "muted"), m_lease, m_complete,
                                     m_recover, nullptr, m_workers.chip(), m_workers.crashButton()}));
    return tools;
}

void JobsView::editSettings()
{
    m_readingSettings.start(readQueueSettings(session(), facts()),
                            [this, queue = facts().key](const Result<SettingValues>& values) {
                                if (queue == facts().key) {
                                    values ? showQueueSettings(*this, *values) : notice().say(values.error());
                                }
                            });
}

void JobsView::select(const std::optional<QByteArray>& id)
{
    m_chosenId = id;
    m_chosenIsNew = true;
    m_chosen.restart(id ? Origin::User : Origin::Routine);
}

Task<std::optional<Job>> JobsView::readChosen()
{
    std::optional<Job> job;
    if (m_chosenId) {
        job = co_await m_source->readJob(*m_chosenId);
    }
    co_return job;
}

void JobsView::showChosen(const Result<std::optional<Job>>& job)
{
    if (!job) {
        if (job.error().kind != ErrorKind::Unreachable) {
            Details details(previewText(m_chosenId.value_or(QByteArray()), 48));
            inspector().present(
                details.heading(tr("Cannot tell")).paragraph(job.error().message(), Tone::Warning));
        }
        return;
    }
    m_board->mark(*job, std::exchange(m_chosenIsNew, false));
    if (*job) {
        inspector().present(detailsOf(**job));
    } else {
        const std::optional<JobSelection> selection = m_board->selection();
        inspector().present(selection ? detailsOf(*selection) : queueDetails());
    }
}

void JobsView::showAnswer(const QueueStatus& status, const QList<Job>& leases)
{
    m_blindSpots = status.blindSpots;
    if (!status.now) {
        askForNow();
        return;
    }
    const std::optional<qint64> claimed = m_source->countIn(JobState::Claimed, status);
    m_flow.note(localNow(), status.due && claimed ? std::optional(*status.due + *claimed) : std::nullopt,
                status.finishedSoFar);
    QueueAnswer answer =
        answerFor({status, claimed, leases, m_flow.flow(), harmlessLatenessOf(facts())}, m_source->codec());
    if (facts().members == 0 && !facts().hasQueueLayout && !isLibrarys() && answer.detail.isEmpty()) {
        answer.detail = tr("This key does not exist yet. The first job makes it a queue.");
    }
    const Action recover{status.expiredLeases == 1 ? tr("Recover it") : tr("Recover them"),
                         [this] { m_claims.recoverExpired(); }};
    const bool mayRecover =
        !isLibrarys() && checkActions(session().permissions, {Deed::ChangeJobs}, facts().key);
    banner().say(answer.tone, answer.headline, answer.detail,
                 status.expiredLeases > 0 && mayRecover ? recover : Action());
}

Details JobsView::detailsOf(const Job& job)
{
    const std::optional<double> time = m_source->now();
    Details details = whyDetails(job);
    if (isLibrarys()) {
        m_changer.offerRunNowIn(details, job, m_source);
    } else if (!m_claims.offerIn(details, job)) {
        if (job.state == JobState::Claimed && time && job.time <= time) {
            details.button("recoverChosen", {tr("Recover expired"), [this] { m_claims.recoverExpired(); }});
        }
        m_changer.offerIn(details, job, time);
    }
    addJobDetails(details, job, m_source->codec(), time);
    return details;
}

Details JobsView::detailsOf(const JobSelection& selection)
{
    Details details(countText(selection.count, tr("%1 job selected"), tr("%1 jobs selected")));
    details.fact(tr("State"), jobStateName(selection.state));
    if (selection.ids.isEmpty()) {
        details.fact(tr("From"), m_source->codec().pointText(selection.range.from))
            .fact(tr("To"), m_source->codec().pointText(selection.range.to));
    }
    if (isLibrarys()) {
        details.paragraph(tr("A library's jobs are run one at a time. Choose one."));
    } else {
        m_changer.offerIn(details, selection);
    }
    return details;
}

Details JobsView::queueDetails()
{
    Details details(isLibrarys() ? m_source->libraryTitle() : tr("How a job moves"));
    if (isLibrarys()) {
        details.paragraph(
            tr("Choose a job, or find one by its id, to see why it has not run. Enqueueing and claiming "
               "are left to the library."));
    } else {
        details.paragraph(tr("Enqueue lists it at its due time."))
            .paragraph(tr("Claim takes it under a lease, for one worker only."))
            .paragraph(tr("Complete ends the lease, and the job is done."))
            .paragraph(tr("Fail makes it wait for a backoff, or dead after its last attempt."))
            .paragraph(tr("Recover makes it due again if the lease ran out."))
            .paragraph(tr("Each step is one Lua script. Choose a job to see its story, or drag over a lane "
                          "to act on many."))
            .link("queueSettings", {tr("Retention and retries…"), [this] { editSettings(); }});
    }
    for (const QString& blindSpot : std::as_const(m_blindSpots)) {
        details.paragraph(blindSpot, Tone::Warning);
    }
    describeKeyIn(details);
    return details;
}

} // namespace scoreline::views
