#include "models/workspace/lab_stepper.h"

#include "models/keys/console/typed_program.h"
#include "models/training/labs/lab_operation.h"
#include "models/training/labs/lab_trace.h"
#include "models/workspace/connection_manager.h"

namespace scoreline::workspace {

using namespace training;

LabStepper::LabStepper(ConnectionManager& connections, LabCourse& course)
    : m_connections(connections), m_course(course)
{
    m_watch.setInterval(500ms);
    m_watch.callOnTimeout(this, [this] {
        if (!m_judging.isBusy() && !step().checks.isEmpty()) {
            judge(Trigger::Timer);
        }
    });
    m_saveSoon.setSingleShot(true);
    m_saveSoon.setInterval(500ms);
    m_saveSoon.callOnTimeout(this, &LabStepper::save);
}

void LabStepper::begin(LabRun& run)
{
    m_run = &run;
    connect(m_run, &LabRun::outputAdded, this, [this](const QString& text) {
        if (!m_needsRewind) {
            emit outputAdded(text);
        }
    });
    connect(m_run, &LabRun::limiterTested, this, &LabStepper::limiterTested);
    goTo(state().step < lab().steps.size() ? state().step : 0);
    m_watch.start();
}

void LabStepper::end()
{
    m_watch.stop();
    m_working.cancel();
    m_judging.cancel();
    m_activity.clear();
    if (isActive()) {
        save();
    }
    m_run = nullptr;
}

void LabStepper::goTo(qsizetype step)
{
    m_working.cancel();
    enter(step);
    startTask(step > 0 ? tr("Replaying the earlier steps…") : tr("Preparing…"), rewind());
}

void LabStepper::next()
{
    if (m_index + 1 < lab().steps.size()) {
        m_course.stateOf(lab()).step = m_index + 1;
        startTask(tr("Preparing…"), advance());
        return;
    }
    LabState& progress = m_course.stateOf(lab());
    progress.step = progress.isFinished ? 0 : progress.openStep();
    emit finished();
}

void LabStepper::answer(const QString& text)
{
    if (!m_activity.isEmpty() || text.trimmed().isEmpty()) {
        return;
    }
    m_visit.student.answer = text;
    if (!step().question->isPrediction) {
        judge(Trigger::Answer);
    } else if (step().actions.isEmpty()) {
        judge(Trigger::Run);
    } else if (!step().isForStudent) {
        run();
    }
    emit changed();
}

void LabStepper::run()
{
    if (!m_activity.isEmpty()) {
        return;
    }
    m_visit.verdict.reset();
    startTask(step().testsOwnCode() ? tr("Testing…") : tr("Running…"), perform());
}

void LabStepper::noteReply(const Command& command, const Reply& reply)
{
    m_visit.student.commands.append({command, reply});
    m_visit.hasChangedKeys = m_visit.hasChangedKeys || command.isWrite();
}

void LabStepper::noteKeyOutOfScope()
{
    m_visit.student.usedKeyOutOfScope = true;
}

void LabStepper::judgeCommands()
{
    judge(Trigger::Commands);
}

void LabStepper::showHint()
{
    record().hints = std::max<qint64>(record().hints, ++m_visit.hintsShown);
    save();
    emit changed();
}

void LabStepper::showSolution()
{
    m_visit.showsSolution = true;
    record().sawSolution = record().sawSolution || !record().isPassed;
    save();
    emit changed();
}

void LabStepper::setScript(const QString& script)
{
    m_course.stateOf(lab()).script = script;
    m_saveSoon.start();
}

void LabStepper::setProgram(const QString& line)
{
    m_course.stateOf(lab()).program = line;
    m_saveSoon.start();
}

bool LabStepper::canAdvance() const
{
    // Not every student has a language installed.
    const bool maySkip = step().program && m_visit.showsSolution;
    return m_activity.isEmpty() && (maySkip || state().steps.value(m_index).isPassed);
}

std::optional<LuaError> LabStepper::scriptError() const
{
    return m_problem && step().script ? luaErrorIn(m_problem->cause) : std::nullopt;
}

QString LabStepper::script() const
{
    const QString written = state().script;
    return written.isEmpty() && step().script ? step().script->start : written;
}

QString LabStepper::consoleCommands() const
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

void LabStepper::enter(qsizetype step)
{
    m_index = step;
    m_visit = {};
    m_course.stateOf(lab()).step = step;
    save();
    emit stepEntered();
}

void LabStepper::startTask(const QString& activity, Task<Done> task)
{
    m_judging.cancel();
    m_activity = activity;
    m_problem.reset();
    emit changed();
    m_working.start(std::move(task), [this](const Result<Done>& outcome) {
        m_activity.clear();
        m_problem = outcome ? std::nullopt : std::optional(outcome.error());
        if (!outcome && step().testsOwnCode() && m_visit.hasRun) {
            recordTry(false, true);
        }
        // The server may have been restarted.
        m_connections.session()->client.retryNow();
        emit performed();
        emit changed();
    });
}

/// The student may have changed the keys since passing, or be passing through a step that was done before.
Task<Done> LabStepper::advance()
{
    copyClockFromWindow();
    bool isIntact = false;
    if (isPassed() && !m_needsRewind) {
        const LabAttempt nothing;
        const Result<LabVerdict> again = co_await attempt(checkStep(*m_run, m_index, nothing));
        isIntact = again && (again->differences.isEmpty() ||
                             std::ranges::any_of(step().checks, &LabCheck::dependsOnTime));
    }
    enter(m_index + 1);
    emit changed();
    Task<Done> preparing = isIntact ? prepare() : rewind();
    co_return co_await std::move(preparing);
}

Task<Done> LabStepper::rewind()
{
    m_needsRewind = true;
    m_run->session().client.retryNow();
    co_await m_run->rewindTo(m_index);
    m_needsRewind = false;
    co_return co_await prepare();
}

Task<Done> LabStepper::prepare()
{
    co_await m_run->prepare(m_index);
    const LabAttempt nothing;
    const LabVerdict atStart = co_await checkStep(*m_run, m_index, nothing);
    m_visit.differences = atStart.differences;
    m_visit.mistakeAtStart = atStart.mistake;
    m_visit.student.forgetCommands();
    m_visit.hasChangedKeys = false;
    if (step().actions.isEmpty() && !step().question && atStart.isPassed()) {
        take(atStart, Trigger::Run);
    }
    co_return Done{};
}

Task<Done> LabStepper::perform()
{
    StudentWork work{.script = script()};
    if (step().program) {
        work.program = co_await programOfLine(state().program);
    }
    if (m_visit.hasChangedKeys || m_needsRewind) {
        co_await rewind();
    }
    copyClockFromWindow();
    m_visit.hasRun = m_visit.hasChangedKeys = true;
    co_await performAndTrace(work);
    m_visit.student.forgetCommands();
    const LabVerdict verdict = co_await checkStep(*m_run, m_index, m_visit.student);
    take(verdict, Trigger::Run);
    co_return Done{};
}

/// MONITOR starts unasked only on a server that Scoreline has started.
Task<Done> LabStepper::performAndTrace(StudentWork work)
{
    if (step().scene.view != "trace" || !m_connections.source().isSandbox) {
        co_return co_await m_run->perform(m_index, work);
    }
    const std::shared_ptr<traces::Replay> replay = co_await performWithTrace(*m_run, m_index, work);
    traces::Playback& playback = *m_connections.source().playback;
    playback.setReplay(replay);
    if (!replay->findings().isEmpty()) {
        playback.showFinding(playback.firstFinding());
    }
    co_return Done{};
}

void LabStepper::judge(Trigger trigger)
{
    if (!m_activity.isEmpty() || m_needsRewind || isPassed() || step().testsOwnCode()) {
        m_visit.student.forgetCommands();
        return;
    }
    // The console's commands are judged together, once the last has ended.
    if (trigger == Trigger::Timer && !m_visit.student.commands.isEmpty()) {
        return;
    }
    copyClockFromWindow();
    const LabAttempt student = m_visit.student;
    m_visit.student.forgetCommands();

    const auto onJudged = [this, trigger](const Result<LabVerdict>& verdict) {
        if (verdict) {
            take(*verdict, trigger);
        } else if (trigger != Trigger::Timer) {
            m_problem = verdict.error();
            emit changed();
        }
    };
    m_judging.start(checkStep(*m_run, m_index, student), onJudged, Origin::Routine);
}

void LabStepper::take(const LabVerdict& verdict, Trigger trigger)
{
    const bool isNewMistake =
        !verdict.mistake.isEmpty() && (!m_visit.verdict || m_visit.verdict->mistake != verdict.mistake);
    const bool keysHaveChanged =
        std::exchange(m_visit.differences, verdict.differences) != verdict.differences ||
        (trigger == Trigger::Timer && verdict.mistake != m_visit.mistakeAtStart &&
         (isNewMistake || verdict.mustRestart));
    if (keysHaveChanged && trigger == Trigger::Timer) {
        m_visit.hasChangedKeys = true;
        emit keysChanged();
    }
    if (!isWorthShowing(verdict, trigger, keysHaveChanged)) {
        return;
    }
    const bool isMistake = trigger == Trigger::Timer ? isNewMistake : !verdict.mistake.isEmpty();
    recordTry(verdict.isPassed(),
              isMistake || verdict.isPredictionWrong || (step().testsOwnCode() && !verdict.isPassed()));
    if (!verdict.mistake.isEmpty() && step().question && !step().question->isPrediction) {
        m_visit.student.answer.clear();
    }
    m_visit.verdict = verdict;
    m_problem.reset();
    if (verdict.mustRestart && trigger != Trigger::Run) {
        emit outputAdded(tr("# The keys are put back."));
        startTask(tr("Putting the keys back…"), rewind());
    }
    emit changed();
}

void LabStepper::recordTry(bool hasPassed, bool wasWrong)
{
    LabState& progress = m_course.stateOf(lab());
    StepRecord& current = progress.steps[m_index];
    current.wrongTries += wasWrong && !current.isPassed ? 1 : 0;
    current.isPassed = current.isPassed || hasPassed;
    progress.isFinished = progress.isFinished || std::ranges::all_of(progress.steps, &StepRecord::isPassed);
    save();
}

bool LabStepper::isWorthShowing(const LabVerdict& verdict, Trigger trigger, bool keysHaveChanged) const
{
    if (trigger == Trigger::Run || trigger == Trigger::Answer) {
        return true;
    }
    // A step that the lab performs can also be done by hand.
    if (!step().isForStudent) {
        return keysHaveChanged && verdict.differences.isEmpty();
    }
    if (trigger == Trigger::Timer) {
        return keysHaveChanged;
    }
    const bool asksOnlyAQuestion = step().actions.isEmpty() && step().checks.isEmpty();
    return !asksOnlyAQuestion && (m_visit.hasChangedKeys || keysHaveChanged || verdict.isPassed() ||
                                  !verdict.mistake.isEmpty() || step().takesReplyAsAnswer());
}

void LabStepper::copyClockFromWindow()
{
    const Clock& shown = m_connections.session()->clock;
    if (shown.manualTimeText() != m_run->session().clock.manualTimeText()) {
        m_run->session().clock.copyFrom(shown);
    }
}

void LabStepper::save()
{
    m_saveSoon.stop();
    m_course.save(lab());
}

} // namespace scoreline::workspace
