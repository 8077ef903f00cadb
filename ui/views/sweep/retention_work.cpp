#include "ui/views/sweep/retention_work.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/retention/sweep_repeat.h"
#include "ui/kit/widgets/progress_row.h"

#include <QComboBox>
#include <QFileInfo>

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

using namespace std::chrono_literals;

/// The preview may have been on screen for a long time.
Task<SweepReport> sweepIfCurrent(Session& session, SweepPlan plan, ProgressControl control)
{
    co_await checkStillCurrent(session, plan);
    // The user had to acknowledge the plan's safety warnings in the dialog.
    co_return co_await runSweep(session, plan, Force::Yes, control);
}

Task<SweepReport> sweepAgain(Session& session, SweepPlan confirmed, ProgressControl control)
{
    const SweepPlan plan = co_await previewRepeat(session, confirmed);
    co_return co_await runSweep(session, plan, Force::Yes, control);
}

QString fileNameOf(const QString& path)
{
    return previewText(QFileInfo(path).fileName().toUtf8(), 60);
}

} // namespace

QComboBox* throttleBox()
{
    auto* box = new QComboBox;
    box->setObjectName("throttle");
    box->setAccessibleName(tr("Maximum members per second"));
    box->addItem(tr("Full speed"), 0);
    for (const int limit : {50'000, 10'000, 2000, 500, 100}) {
        box->addItem(tr("At most %1").arg(rateText(limit)), limit);
    }
    return box;
}

RetentionWork::RetentionWork(Session& session, KeyHistory& history, const QString& name, qint64 maxPerSecond)
    : m_session(session), m_history(history), m_progress(new ProgressRow(name)), m_throttle(throttleBox())
{
    m_throttle->setCurrentIndex(m_throttle->findData(maxPerSecond));
    m_row = row({m_progress, m_throttle});
    m_row->setStretchFactor(m_progress, 1);
    setLayout(m_row);
    setFocusProxy(m_progress);
    setToolTip(plainToolTip(name));
    connect(m_progress, &ProgressRow::advanced, this, &RetentionWork::advanced);
}

void RetentionWork::stop()
{
    m_progress->stop();
}

ProgressControl RetentionWork::begin()
{
    ProgressControl control = m_progress->begin();
    control.maxPerSecond = [this] { return m_throttle->currentData().toLongLong(); };
    m_stop = control.stop;
    return control;
}

void RetentionWork::endRun(const RunResult& result, bool isOver)
{
    const bool hadFocus = isAncestorOf(window()->focusWidget());
    m_progress->end();
    m_isOver = isOver;
    emit runEnded(result);
    if (isOver && hadFocus) {
        emit focusLeft();
    }
}

QString RetentionWork::progressText() const
{
    return m_progress->progress().total ? m_progress->progress().text() : tr("its start");
}

SweepWork::SweepWork(Session& session, KeyHistory& history, const SweepRunRequest& request)
    : RetentionWork(session, history, tr("The sweep of %1").arg(previewText(request.plan.facts.key, 60)),
                    request.maxPerSecond),
      m_request(request), m_name(previewText(request.plan.facts.key, 60)), m_waitingRow(new QWidget),
      m_waitingText(paragraphLabel({}, "muted"))
{
    QPushButton* stopRepeating = button("stopRepeating", tr("Stop repeating"));
    m_waitingText->setObjectName("cadence");
    QHBoxLayout* waiting = row({stopRepeating, m_waitingText});
    waiting->setStretchFactor(m_waitingText, 1);
    m_waitingRow->setLayout(waiting);
    m_row->insertWidget(0, m_waitingRow, 1);
    m_waitingRow->hide();
    m_ticker.setInterval(250ms);
    connect(stopRepeating, &QPushButton::clicked, this, &SweepWork::stop);
    connect(&m_ticker, &QTimer::timeout, this, &SweepWork::tick);
}

void SweepWork::start()
{
    m_task.start(sweepIfCurrent(m_session, m_request.plan, begin()),
                 [this](const Result<SweepReport>& report) { onRunFinished(report); });
}

void SweepWork::stop()
{
    RetentionWork::stop();
    if (m_ticker.isActive()) {
        m_ticker.stop();
        const RunResult soFar = resultOf(m_total);
        endRun({Tone::Neutral, tr("The sweep of %1 no longer repeats.").arg(m_name), soFar.detail,
                soFar.archivePath},
               true);
    }
}

QString SweepWork::stateText() const
{
    if (!m_ticker.isActive()) {
        return tr("The sweep of %1 is at %2.").arg(m_name, progressText());
    }
    const auto left = std::chrono::ceil<std::chrono::seconds>(m_nextRun.remainingTimeAsDuration());
    return tr("The sweep of %1 repeats every %2; the next is in %3.")
        .arg(m_name, durationText(*m_request.every), durationText(std::max<Duration>(left, 1s)));
}

bool SweepWork::writesTo(const QByteArray& index) const
{
    return index == m_request.plan.facts.key;
}

void SweepWork::tick()
{
    if (m_nextRun.hasExpired()) {
        m_ticker.stop();
        m_waitingRow->hide();
        m_task.start(sweepAgain(m_session, m_request.plan, begin()),
                     [this](const Result<SweepReport>& report) { onRunFinished(report); });
    }
    m_waitingText->setText(stateText());
    emit advanced();
}

void SweepWork::onRunFinished(const Result<SweepReport>& report)
{
    if (report) {
        m_history.mark(m_request.plan.facts.key, markOf(m_session, *report));
        const SweepReport earlier = std::exchange(m_total, *report);
        m_total.add(earlier);
        m_total.ending = report->ending;
    }
    const std::optional<Error> problem = report ? report->ending.problem() : report.error();
    const bool wasToRepeat = m_request.every && !wasStopped();
    const bool repeats = wasToRepeat && (!problem || canRepeatAfter(*problem));
    RunResult result = report ? resultOf(m_total) : RunResult{.error = problem};
    if (wasToRepeat && problem) {
        result = {repeats ? Tone::Warning : Tone::Danger,
                  (repeats ? tr("The sweep of %1 did not finish, and will try again.")
                           : tr("The sweep of %1 no longer repeats."))
                      .arg(m_name),
                  report ? result.detail : problem->message(), result.archivePath};
    }
    if (repeats) {
        m_nextRun = QDeadlineTimer(*m_request.every);
        m_ticker.start();
        m_waitingText->setText(stateText());
        m_waitingRow->show();
    }
    endRun(result, !repeats);
}

RunResult SweepWork::resultOf(const SweepReport& report) const
{
    RunResult result{report.needsAttention() ? Tone::Warning : Tone::Good, tr("Swept %1.").arg(m_name),
                     report.summary()};
    if (report.ending.interruption) {
        result = {Tone::Danger, tr("The sweep of %1 ended partway.").arg(m_name),
                  report.summary() + u' ' + report.ending.interruption->message()};
    } else if (report.ending.stopped) {
        result = {Tone::Warning, tr("Stopped the sweep of %1.").arg(m_name),
                  report.summary() + u' ' + tr("Sweep again to finish.")};
    }
    if (m_request.plan.action == SweepAction::Archive && report.removed + report.archived > 0) {
        result.archivePath = m_request.plan.archivePath;
        result.detail += u' ' + tr("The archive is %1.").arg(fileNameOf(result.archivePath));
    }
    return result;
}

RestoreWork::RestoreWork(Session& session, KeyHistory& history, const RestorePlan& plan)
    : RetentionWork(session, history, tr("The restore from %1").arg(fileNameOf(plan.path)), 0), m_plan(plan)
{
}

void RestoreWork::start()
{
    // The user had to acknowledge the plan's safety warnings in the dialog.
    m_task.start(runRestore(m_session, m_plan, Force::Yes, begin()),
                 [this](const Result<RestoreReport>& report) { onRunFinished(report); });
}

QString RestoreWork::stateText() const
{
    return tr("The restore from %1 is at %2.").arg(fileNameOf(m_plan.path), progressText());
}

bool RestoreWork::writesTo(const QByteArray& index) const
{
    return m_plan.indexes.contains(index);
}

void RestoreWork::onRunFinished(const Result<RestoreReport>& report)
{
    if (!report) {
        endRun({.error = report.error()}, true);
        return;
    }
    for (const QByteArray& index : std::as_const(m_plan.indexes)) {
        m_history.mark(index, {m_session.clock.runningTime(), Mark::restore, report->summary()});
    }
    const QString name = fileNameOf(m_plan.path);
    RunResult result{report->unknown + m_plan.damaged > 0 ? Tone::Warning : Tone::Good,
                     tr("Restored from %1.").arg(name),
                     (report->summary() + u' ' + m_plan.damageNotes().join(u' ')).trimmed()};
    if (report->ending.interruption) {
        result = {Tone::Danger, tr("The restore from %1 ended partway.").arg(name),
                  report->summary() + u' ' + report->ending.interruption->message()};
    } else if (report->ending.stopped) {
        result = {Tone::Warning, tr("Stopped the restore from %1.").arg(name),
                  report->summary() + u' ' + tr("Restore again to finish.")};
    }
    endRun(result, true);
}

} // namespace scoreline::views
