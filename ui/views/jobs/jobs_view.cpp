#include "ui/views/jobs/jobs_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/job_source_factory.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/kit/widgets/progress_strip.h"
#include "ui/views/job_list/job_text.h"
#include "ui/views/jobs/enqueue_dialog.h"
#include "ui/views/jobs/job_lanes_panel.h"
#include "ui/views/jobs/queue_settings_dialog.h"

namespace scoreline::views {

using namespace queues;

namespace {

constexpr int widthForAllTools = 740;

} // namespace

JobsView::JobsView(ViewContext& context)
    : JobsViewBase(context), m_panel(new JobLanesPanel(*this)),
      m_complete(button("complete", tr("Complete"))), m_recover(button("recover", tr("Recover expired"))),
      m_lease(lineEdit("lease", tr("Lease"))), m_claims(*this, *m_lease), m_changer(*this), m_workers(*this),
      m_tools(makeTools()), m_inspector(
                                *this,
                                [this](Details& details, const std::shared_ptr<JobSource>&, const Job& job) {
                                    addButtons(details, job);
                                },
                                [this] {
                                    const std::optional<JobSelection> selection = m_panel->selection();
                                    return selection ? detailsOf(*selection) : queueDetails();
                                })
{
    addPoller(m_inspector.poller());
    for (Poller* poller : m_panel->pollers()) {
        addPoller(*poller);
    }
    content().addWidget(m_tools);
    guard().protectInInspector(
        {"completeChosen", "failChosen", "extendChosen", "releaseChosen", "recoverChosen"},
        AclAction::ChangeJobs);
    setTimeline(&m_panel->canvas());
    addItems(content(), {&guard(), new ProgressStrip(runner()), &notice(), {m_panel, 1}});
    setFocusProxy(m_panel);

    connect(m_panel, &JobLanesPanel::snapshotRead, this, &JobsView::showAnswer);
    connect(m_panel, &JobLanesPanel::readFailed, this, &JobsView::showReadProblem);
    connect(m_panel, &JobLanesPanel::jobChosen, this, &JobsView::select);
    connect(&m_inspector, &JobInspector::jobRead, m_panel, &JobLanesPanel::mark);
    connect(&m_claims, &HeldClaims::changed, this, &JobsView::showTools);
    connect(&m_workers.practiceWorkers(), &PracticeWorkers::sizeChanged, this, &KeyView::workChanged);
}

void JobsView::choose(const QByteArray& queue, const std::optional<QByteArray>& id)
{
    if (queue == facts().key) {
        m_panel->clearSelection();
        select(id);
    }
}

void JobsView::reveal(const health::Finding& finding)
{
    if (finding.lane && *finding.lane < source()->lanes().size()) {
        m_panel->showLane(*finding.lane);
    }
}

bool JobsView::isSettled() const
{
    return JobsViewBase::isSettled() && m_panel->isSettled() && !m_inspector.isReadingDetails();
}

QString JobsView::unfinishedWork() const
{
    const PracticeWorkers& practiceWorkers = m_workers.practiceWorkers();
    const QString workers =
        countText(practiceWorkers.size(), tr("%1 practice worker is claiming the jobs of %2."),
                  tr("%1 practice workers are claiming the jobs of %2."))
            .arg(previewText(practiceWorkers.queue().key, 60));
    return (JobsViewBase::unfinishedWork() + u' ' + (practiceWorkers.size() > 0 ? workers : QString()))
        .trimmed();
}

void JobsView::stopWork()
{
    JobsViewBase::stopWork();
    notice().showMessage(Tone::Neutral, tr("Stopped."));
    m_workers.practiceWorkers().resize(0);
}

QString JobsView::cleanupOffer() const
{
    const qsizetype leases = m_claims.count() + m_workers.practiceWorkers().leaseCount();
    if (leases == 0) {
        return {};
    }
    // The text avoids "holds", because another worker may have recovered an expired lease.
    return countText(leases, tr("This window has claimed %1 job and not finished it."),
                     tr("This window has claimed %1 jobs and not finished them.")) +
           u' ' +
           tr("A released job can be claimed again immediately. Otherwise it waits until its lease expires, "
              "and loses an attempt.");
}

Task<Done> JobsView::cleanUp()
{
    m_claims.adopt(m_workers.practiceWorkers().queue(), m_workers.practiceWorkers().stopAll());
    return m_claims.releaseAll();
}

void JobsView::queueOpened()
{
    m_flow = FlowMeter();
    m_queue = {};
    m_tools->setVisible(!isThirdParty());
    m_lease->setText(facts().codec.isTime() ? "30s" : "30");
    showTools();
    m_workers.showState();
    m_panel->reset(source(), facts());
    select(std::nullopt);
}

void JobsView::factsUpdated(const KeyFacts& before)
{
    m_panel->factsUpdated(facts());
    JobsViewBase::factsUpdated(before);
}

void JobsView::hideEvent(QHideEvent* event)
{
    JobsViewBase::hideEvent(event);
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
    // These two can be hidden, because the inspector and the banner offer them too.
    const bool isRoomy = width() >= widthForAllTools;
    m_complete->setVisible(isRoomy && m_claims.holdsAnyIn(facts().key));
    m_recover->setVisible(isRoomy);
}

QWidget* JobsView::makeTools()
{
    QPushButton* add = button("enqueue", tr("Enqueue…"), "primary");
    QPushButton* claim = button("claim", tr("Claim next"));
    guard().protect({add, claim, m_complete, m_recover}, {AclAction::ChangeJobs});

    add->setToolTip(tr("Add one or more jobs"));
    claim->setToolTip(tr("Claim the job that has been due longest, as a worker would"));
    m_recover->setToolTip(tr("Make all jobs with expired leases due again"));
    m_complete->setToolTip(tr("Complete a job that was claimed in this window"));
    m_lease->setToolTip(tr("The lease length for jobs that you claim or extend manually"));
    m_lease->setFixedWidth(54);
    m_lease->setAlignment(Qt::AlignCenter);
    connect(add, &QPushButton::clicked, this, [this] { (new EnqueueDialog(*this))->open(); });
    connect(claim, &QPushButton::clicked, &m_claims, &HeldClaims::claimNext);
    connect(m_recover, &QPushButton::clicked, &m_claims, &HeldClaims::recoverExpired);
    connect(m_complete, &QPushButton::clicked, this, [this] { m_claims.complete(m_inspector.chosenId()); });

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
                                    values ? showQueueSettings(*this, *values)
                                           : notice().showMessage(values.error());
                                }
                            });
}

void JobsView::select(const std::optional<QByteArray>& id)
{
    m_inspector.choose(source(), id);
}

void JobsView::showAnswer(const QueueStatus& status, const QList<Job>& leases)
{
    const auto kindsIn = [](const health::Subject& queue) {
        return mapped(queue.findings, &health::Finding::kind);
    };
    const health::Subject before = std::exchange(m_queue, health::subjectOf({source()->address(), status}));
    if (!m_inspector.chosenId() && (!before.counts || kindsIn(before) != kindsIn(m_queue))) {
        m_inspector.poller().readSoon();
    }
    if (!status.now) {
        promptForManualClock();
        return;
    }
    const std::optional<qint64> claimed = source()->countIn(JobState::Claimed, status);
    m_flow.addSample(localNow(), status.due && claimed ? std::optional(*status.due + *claimed) : std::nullopt,
                     status.finishedSoFar);
    QueueSummary answer = summarizeQueue(m_queue, {claimed, leases, m_flow.flow()});
    if (facts().members == 0 && !facts().hasQueueLayout && !isThirdParty() && answer.detail.isEmpty()) {
        answer.detail = tr("This key does not exist yet. Enqueue a job to create the queue.");
    }
    const Action recover{status.expiredLeases == 1 ? tr("Recover it") : tr("Recover them"),
                         [this] { m_claims.recoverExpired(); }};
    const bool mayRecover =
        !isThirdParty() && checkActions(session().permissions, {AclAction::ChangeJobs}, facts().key);
    banner().showMessage(answer.tone, answer.headline, answer.detail,
                         status.expiredLeases > 0 && mayRecover ? recover : Action());
}

void JobsView::addButtons(Details& details, const Job& job)
{
    const std::optional<double> time = source()->now();
    if (isThirdParty()) {
        actions().addButtons(details, source(), job);
    } else if (!m_claims.addActionsTo(details, job)) {
        if (job.state == JobState::Claimed && time && job.time <= time) {
            details.button("recoverChosen", {tr("Recover expired"), [this] { m_claims.recoverExpired(); }});
        }
        m_changer.addActionsTo(details, job, time);
        actions().addCopyButton(details, source(), job);
    }
}

Details JobsView::detailsOf(const JobSelection& selection)
{
    Details details(countText(selection.count, tr("%1 job selected"), tr("%1 jobs selected")));
    details.fact(tr("State"), isThirdParty() ? m_panel->shownLane().title : jobStateName(selection.state));
    if (selection.ids.isEmpty()) {
        details.fact(tr("From"), source()->codec().pointText(selection.range.from))
            .fact(tr("To"), source()->codec().pointText(selection.range.to));
    }
    if (!isThirdParty()) {
        m_changer.addActionsTo(details, selection);
        return details;
    }
    const JobFilter inRange{.from = RawScore{selection.range.from},
                            .to = RawScore{selection.range.to},
                            .timesAreScores = true,
                            .includesLane = [wanted = selection.lane](const DescribedQueue&, qsizetype lane) {
                                return lane == wanted;
                            }};
    for (const JobAction action : JobActions::offeredFor(m_panel->shownLane())) {
        details.button(JobActions::buttonName(action),
                       {titleOf(action) + "…", [this, action, inRange, jobs = selection.jobs] {
                            if (jobs.isEmpty()) {
                                actions().preview(action, {source()}, inRange,
                                                  tr("The jobs in the selected time."));
                            } else {
                                actions().preview(action, [from = source(), jobs](const ProgressControl&) {
                                    return selectionOf(from, jobs);
                                });
                            }
                        }});
    }
    return details;
}

void JobsView::addFindingsTo(Details& details)
{
    for (const health::Finding& finding : std::as_const(m_queue.findings)) {
        // The banner has the message of the worst.
        if (&finding != m_queue.findings.constData() || finding.severity == Severity::Note) {
            details.heading(health::findingTitle(finding.kind()))
                .paragraph(finding.message, toneOf(finding.severity));
        }
        addEvidenceAndRemedy(details, finding);
        if (finding.jobId) {
            details.link("showJob",
                         {tr("Show the job"), [this, id = finding.jobId] { choose(facts().key, id); }});
        }
    }
    if (!m_queue.findings.isEmpty()) {
        details.heading(isThirdParty() ? tr("Jobs") : tr("Job lifecycle"));
    }
}

Details JobsView::queueDetails()
{
    const QString ownTitle = m_queue.findings.isEmpty() ? tr("Job lifecycle") : tr("This queue");
    Details details(isThirdParty() ? source()->libraryTitle() : ownTitle);
    addFindingsTo(details);
    if (isThirdParty()) {
        details.paragraph(tr("Select a job to see why it has not run, or search for one by its id, payload "
                             "or error. Drag over a lane to act on many."));
    } else {
        details.paragraph(tr("Enqueue schedules a job for its due time."))
            .paragraph(tr("Claim leases it to a single worker."))
            .paragraph(tr("Complete ends the lease, and the job is done."))
            .paragraph(tr("Fail retries it after a backoff, or marks it dead after its last attempt."))
            .paragraph(tr("Recover makes it due again if its lease has expired."))
            .paragraph(tr("Each step is one Lua script. Select a job to see its history, or drag over a lane "
                          "to act on many."))
            .link("queueSettings", {tr("Retention and retries…"), [this] { editSettings(); }});
    }
    const QueueStatus status = m_queue.counts.value_or(QueueStatus());
    for (const QString& observation : status.observations) {
        details.paragraph(observation);
    }
    for (const QString& unknown : status.unknowns) {
        details.paragraph(unknown, Tone::Warning);
    }
    if (!isThirdParty() || facts().members > 0) {
        describeKeyIn(details);
    }
    return details;
}

} // namespace scoreline::views
