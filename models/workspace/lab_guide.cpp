#include "models/workspace/lab_guide.h"

#include "models/base/async/background.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_trace.h"
#include "models/workspace/connection_manager.h"

#include <QScopedValueRollback>

namespace scoreline::workspace {

using namespace training;

namespace {

constexpr qsizetype maxTranscriptLines = 200;

Task<Done> reserveAndRemoveKeys(LabRun& run, std::optional<LabHost> host)
{
    co_await run.begin(host, Force::Yes);
    co_return co_await run.end();
}

Task<Done> beginWithProgress(LabRun& run, std::optional<LabHost> host, Force force,
                             LabProgressStore* progressStore)
{
    if (const Result<LabProgress> saved = co_await attempt(loadLabProgress())) {
        progressStore->adopt(*saved);
    }
    co_return co_await run.begin(host, force);
}

} // namespace

LabGuide::LabGuide(ConnectionManager& connections)
    : m_connections(connections), m_progressStore([this](const Error& problem) { emit warned(problem); })
{
    connect(&connections, &ConnectionManager::sessionEnding, this, [this] {
        // The student has opened another connection.
        if (!m_isSwitching && !m_awaitsConnection && m_stage != Stage::Choosing) {
            endRun();
        }
    });
    connect(&connections, &ConnectionManager::changed, this, &LabGuide::startIfReady, Qt::QueuedConnection);
}

void LabGuide::loadProgress()
{
    m_loading.start(loadLabProgress(), [this](const Result<LabProgress>& progress) {
        if (!progress) {
            emit warned(progress.error());
        } else if (m_stage == Stage::Choosing) {
            m_progressStore.adopt(*progress);
            emit changed();
        }
    });
}

void LabGuide::choose(const Lab& lab)
{
    // A lab cannot run on a recording.
    if (m_connections.source().followsPlayhead) {
        m_connections.source().previous ? m_connections.goBack() : m_connections.openPractice();
    }
    m_lab = lab;
    m_stage = Stage::Starting;
    m_step = 0;
    m_problem.reset();
    m_finishedTitle.clear();
    m_awaitsConnection = true;
    m_activity = tr("Waiting for the connection…");
    startIfReady();
    emit changed();
}

void LabGuide::chooseFile(const QString& path)
{
    m_loading.start(runInBackground<Lab>([path] { return readLabFile(path); }),
                    [this](const Result<Lab>& lab) {
                        if (m_stage != Stage::Choosing) {
                            return;
                        }
                        m_problem = lab ? std::nullopt : std::optional(lab.error());
                        lab ? choose(*lab) : emit changed();
                    });
}

void LabGuide::start(Force force)
{
    m_working.cancel();
    m_run = std::make_unique<LabRun>(m_lab);
    connect(m_run.get(), &LabRun::outputAdded, this, [this](const QString& text) {
        if (!m_needsRewind && m_transcript.size() < maxTranscriptLines) {
            m_transcript.append(text);
            emit changed();
        }
    });
    const bool startsServer = m_lab.server != LabServerKind::Any || !host();
    startTask(startsServer ? tr("Starting a server for this lab…") : tr("Looking for the lab's keys…"),
              beginWithProgress(*m_run, host(), force, &m_progressStore), [this] {
                  showInWindow();
                  m_stage = Stage::Stepping;
                  const qsizetype saved = progress().labStates.value(m_lab.id()).step;
                  goTo(saved < m_lab.steps.size() ? saved : 0);
              });
}

void LabGuide::leave()
{
    if (m_stage == Stage::Choosing && !m_activity.isEmpty()) {
        return;
    }
    const QScopedValueRollback switching(m_isSwitching, true);
    m_working.cancel();
    m_connections.goBack();
    endRun();
}

void LabGuide::removeLeftovers(const LabKeyReservation& reservation)
{
    m_run = std::make_unique<LabRun>(Lab{.keys = reservation.keys});
    startTask(tr("Removing the keys…"), reserveAndRemoveKeys(*m_run, host()), [this] { endRun(); });
}

void LabGuide::run(const QString& answer)
{
    // The student may have done the checked step manually, and perhaps wrongly.
    m_needsRewind = m_needsRewind || m_verdict.has_value();
    startTask(tr("Running…"), perform(answer));
}

void LabGuide::check(const QString& answer)
{
    copyClockFromWindow();
    startTask(tr("Checking…"), evaluateStep(answer));
}

void LabGuide::next()
{
    if (m_step + 1 < m_lab.steps.size()) {
        copyClockFromWindow();
        m_run->enter(m_step + 1);
        enter(m_step + 1);
        return;
    }
    m_progressStore.labState(m_lab.id()).isFinished = true;
    m_step = 0;
    m_finishedTitle = m_lab.title;
    leave();
}

void LabGuide::goTo(qsizetype step)
{
    m_working.cancel();
    enter(step);
    startTask(step > 0 ? tr("Replaying the earlier steps…") : tr("Preparing…"), rewind(step),
              [this] { emit performed(); });
}

void LabGuide::setScript(const QString& script)
{
    m_progressStore.labState(m_lab.id()).script = script;
}

bool LabGuide::canAdvance() const
{
    const bool asksNothing = step().actions.isEmpty() && step().checks.isEmpty() && !step().question;
    return !m_needsRewind && (asksNothing || (m_verdict && m_verdict->isPassed()));
}

QString LabGuide::script() const
{
    const QString written = progress().labStates.value(m_lab.id()).script;
    return written.isEmpty() && step().script ? step().script->start : written;
}

QString LabGuide::consoleCommands() const
{
    QStringList lines;
    for (const LabAction& action : step().actions) {
        // A check cannot see a reply that went to the console.
        if (!isPlainCommands(action) || !action.savedAs.isEmpty()) {
            return {};
        }
        for (const ByteStrings& words : action.commands["send"]) {
            const Result<Command> command = m_run->commandFrom(words);
            if (!command) {
                return {};
            }
            lines.append(commandForRedisCli(*command));
        }
    }
    return lines.join(u'\n');
}

std::optional<QString> LabGuide::serverNeedingConsent() const
{
    const Session* session = m_connections.session();
    const bool asks = session != nullptr && m_lab.server == LabServerKind::Any &&
                      (!m_connections.source().isSandbox || session->client.policy().readOnly);
    return asks ? std::optional(session->client.endpoint().address()) : std::nullopt;
}

std::optional<LabKeyReservation> LabGuide::leftoverReservation() const
{
    const Session* session = m_connections.session();
    for (const LabKeyReservation& reservation : progress().reservations) {
        if (session != nullptr && reservation.server == session->client.endpoint().address()) {
            return reservation;
        }
    }
    return std::nullopt;
}

std::optional<LabHost> LabGuide::host() const
{
    const Session* session = m_connections.session();
    if (session == nullptr || session->client.policy().recording) {
        return std::nullopt;
    }
    // By now the student has agreed to the lab's writes.
    Policy policy = session->client.policy();
    policy.readOnly = false;
    return LabHost{session->client.login(), policy, m_connections.source().isSandbox};
}

void LabGuide::startIfReady()
{
    if (!m_awaitsConnection || (m_connections.session() == nullptr && !m_connections.problem())) {
        return;
    }
    m_awaitsConnection = false;
    m_activity.clear();
    if (!serverNeedingConsent()) {
        start(Force::No);
    }
    emit changed();
}

void LabGuide::showInWindow()
{
    const QScopedValueRollback switching(m_isSwitching, true);
    Session& own = m_run->session();
    const bool isOwn = m_run->ownServer() != nullptr;
    const QString ownName =
        m_lab.server == LabServerKind::Cluster ? tr("The lab's cluster") : tr("The lab's server");
    m_connections.openLab({isOwn ? ownName : m_connections.profile().name,
                           own.client.login(),
                           {.readOnly = false, .scope = m_lab.keys},
                           m_run->patterns()});
    Session& shown = *m_connections.session();
    shown.clock.copyFrom(own.clock);
    connect(&own.clock, &Clock::changed, &shown.clock, [&own, &shown] { shown.clock.copyFrom(own.clock); });
    connect(&own.client.log(), &CommandLog::recorded, &shown.client.log(), &CommandLog::recorded);
    m_run->trackWritesIn(shown.client.log());
}

void LabGuide::startTask(const QString& activity, Task<Done> task, const std::function<void()>& onDone)
{
    m_activity = activity;
    m_problem.reset();
    m_verdict.reset();
    emit changed();
    m_working.start(std::move(task), [this, onDone](const Result<Done>& outcome) {
        m_activity.clear();
        if (!outcome) {
            m_problem = outcome.error();
        } else if (onDone) {
            onDone();
        }
        emit changed();
    });
}

void LabGuide::endRun()
{
    m_working.cancel();
    saveLabState();
    m_stage = Stage::Choosing;
    m_awaitsConnection = false;
    m_problem.reset();
    m_activity = tr("Removing the lab's keys…");
    const auto finish = [this](const Result<Done>& outcome) {
        if (!outcome && hasKeyReservation()) {
            emit warned(Error(outcome.error().kind, tr("The lab's keys could not be removed."),
                              outcome.error().message()));
        }
        m_run.reset();
        m_activity.clear();
        loadProgress();
        emit changed();
        emit left();
    };
    emit changed();
    if (m_run) {
        // Deferred, because the run's own client is still delivering the reply that ended the task.
        m_working.start(m_run->end(), [this, finish](const Result<Done>& outcome) {
            QMetaObject::invokeMethod(
                this, [finish, outcome] { finish(outcome); }, Qt::QueuedConnection);
        });
    } else {
        finish(Done{});
    }
}

void LabGuide::enter(qsizetype step)
{
    m_step = step;
    m_hasRun = false;
    m_problem.reset();
    m_verdict.reset();
    m_transcript.clear();
    saveLabState();
    emit stepEntered();
    emit changed();
}

Task<Done> LabGuide::rewind(qsizetype step)
{
    m_needsRewind = true;
    m_run->session().client.retryNow();
    co_await m_run->rewindTo(step);
    m_needsRewind = false;
    co_return Done{};
}

Task<Done> LabGuide::perform(QString answer)
{
    m_transcript.clear();
    if (m_hasRun || m_needsRewind) {
        co_await rewind(m_step);
    }
    copyClockFromWindow();
    m_hasRun = true;
    saveLabState();
    const Result<Done> outcome = co_await attempt(performStep());
    // The server may have been restarted.
    m_connections.session()->client.retryNow();
    emit performed();
    co_await outcome;
    co_return co_await evaluateStep(answer);
}

/// MONITOR starts unasked only on a server that Scoreline has started.
Task<Done> LabGuide::performStep()
{
    if (step().scene.view != "trace" ||
        (m_run->ownServer() == nullptr && !m_connections.source().isSandbox)) {
        co_return co_await m_run->perform(m_step, script());
    }
    const std::shared_ptr<traces::Replay> replay = co_await performWithTrace(*m_run, m_step, script());
    traces::Playback& playback = *m_connections.source().playback;
    playback.setReplay(replay);
    if (!replay->findings().isEmpty()) {
        playback.showFinding(playback.firstFinding());
    }
    co_return Done{};
}

Task<Done> LabGuide::evaluateStep(QString answer)
{
    m_verdict = co_await checkStep(*m_run, m_step, answer);
    co_return Done{};
}

void LabGuide::copyClockFromWindow()
{
    const Clock& shown = m_connections.session()->clock;
    if (shown.manualTimeText() != m_run->session().clock.manualTimeText()) {
        m_run->session().clock.copyFrom(shown);
    }
}

void LabGuide::saveLabState()
{
    if (m_stage == Stage::Stepping) {
        m_progressStore.labState(m_lab.id()).step = m_step;
        m_progressStore.save(m_lab.id());
    }
}

} // namespace scoreline::workspace
