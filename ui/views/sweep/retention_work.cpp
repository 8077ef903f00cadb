#include "ui/views/sweep/retention_work.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/widgets/progress_strip.h"

#include <QComboBox>
#include <QFileInfo>

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

QString fileNameOf(const QString& path)
{
    return previewText(QFileInfo(path).fileName().toUtf8(), 60);
}

} // namespace

QComboBox* throttleBox()
{
    auto* box = new QComboBox;
    setNames(box, "throttle", tr("Maximum members per second"));
    box->addItem(tr("Full speed"), 0);
    for (const int limit : {50'000, 10'000, 2000, 500, 100}) {
        box->addItem(tr("At most %1").arg(rateText(limit)), limit);
    }
    return box;
}

RetentionWork::RetentionWork(Session& session, KeyHistory& history, QString name, QList<QByteArray> indexes,
                             qint64 maxPerSecond)
    : m_session(session), m_history(history), m_name(std::move(name)),
      m_progress(new ProgressStrip(m_runner)), m_row(row({m_progress})), m_indexes(std::move(indexes))
{
    QComboBox* throttle = throttleBox();
    throttle->setCurrentIndex(throttle->findData(maxPerSecond));
    m_runner.setThrottle(maxPerSecond);
    m_row->addWidget(throttle);
    m_row->setStretchFactor(m_progress, 1);
    setLayout(m_row);
    setFocusProxy(m_progress);
    setToolTip(plainToolTip(m_name));
    connect(throttle, &QComboBox::currentIndexChanged, this,
            [this, throttle] { m_runner.setThrottle(throttle->currentData().toLongLong()); });
    connect(&m_runner, &OperationRunner::advanced, this, &RetentionWork::advanced);
}

SweepWork::SweepWork(Session& session, KeyHistory& history, const SweepRunRequest& request)
    : RetentionWork(session, history, tr("The sweep of %1").arg(previewText(request.plan.facts.key, 60)),
                    {request.plan.facts.key}, request.maxPerSecond),
      m_request(request), m_keyName(previewText(request.plan.facts.key, 60)), m_waitingRow(new QWidget),
      m_waitingText(statusLabel("cadence", "muted"))
{
    QPushButton* stopRepeating = button("stopRepeating", tr("Stop repeating"));
    m_waitingRow->setLayout(row({stopRepeating, {m_waitingText, 1}}));
    m_row->insertWidget(0, m_waitingRow, 1);
    m_waitingRow->hide();
    m_ticker.setInterval(250ms);
    connect(stopRepeating, &QPushButton::clicked, this, &SweepWork::stop);
    connect(&m_ticker, &QTimer::timeout, this, &SweepWork::tick);
}

void SweepWork::start()
{
    m_runner.start(m_name, std::bind_front(&SweepWork::sweep, this),
                   [this](const Result<ScheduledRun>& last) {
                       m_ticker.stop();
                       RunResult result = last ? resultOf(*last) : RunResult{.error = last.error()};
                       // It was stopped between two runs.
                       if (last && last->repeats) {
                           result.tone = Tone::Neutral;
                           result.headline = tr("The sweep of %1 no longer repeats.").arg(m_keyName);
                       }
                       emit runEnded(result);
                   });
}

Task<ScheduledRun> SweepWork::sweep(ProgressControl control)
{
    const SweepSchedule schedule{.every = m_request.every, .rechecksPreview = true};
    const std::function<Task<Done>(ScheduledRun)> after = std::bind_front(&SweepWork::afterRun, this);
    // The user had to acknowledge the plan's safety warnings in the dialog.
    co_return co_await runScheduledSweep(m_session, m_request.plan, Force::Yes, schedule, control, after);
}

QString SweepWork::stateText() const
{
    if (!m_ticker.isActive()) {
        return m_runner.stateText();
    }
    const auto left = std::chrono::ceil<std::chrono::seconds>(m_nextRun.remainingTimeAsDuration());
    return tr("%1 repeats every %2; the next is in %3.")
        .arg(m_name, durationText(*m_request.every), durationText(std::max<Duration>(left, 1s)));
}

void SweepWork::tick()
{
    if (m_nextRun.hasExpired()) {
        m_ticker.stop();
        m_waitingRow->hide();
        m_progress->show();
    }
    m_waitingText->setText(stateText());
    emit advanced();
}

Task<Done> SweepWork::afterRun(ScheduledRun run)
{
    if (run.report) {
        m_history.mark(m_request.plan.facts.key, markOf(m_session, *run.report));
    }
    if (run.repeats) {
        m_nextRun = QDeadlineTimer(*m_request.every);
        m_ticker.start();
        m_waitingText->setText(stateText());
        m_waitingRow->show();
        m_progress->hide();
        emit runEnded(resultOf(run));
    }
    co_return Done{};
}

RunResult SweepWork::resultOf(const ScheduledRun& run) const
{
    const SweepReport& total = run.total;
    const bool wasToRepeat = m_request.every && (run.repeats || !m_runner.wasStopped());
    if (!run.report && !wasToRepeat) {
        return {.error = run.report.error()};
    }
    RunResult result{total.needsAttention() ? Tone::Warning : Tone::Good, tr("Swept %1.").arg(m_keyName),
                     total.summary()};
    if (total.ending.interruption) {
        const QString last =
            wasToRepeat ? tr("The sweep of %1 no longer repeats.") : tr("The sweep of %1 ended partway.");
        result = {
            run.repeats ? Tone::Warning : Tone::Danger,
            (run.repeats ? tr("The sweep of %1 did not finish, and will try again.") : last).arg(m_keyName),
            (run.report ? total.summary() + u' ' : QString()) + total.ending.interruption->message()};
    } else if (total.ending.stopped) {
        result = {Tone::Warning, tr("Stopped the sweep of %1.").arg(m_keyName),
                  total.summary() + u' ' + tr("Sweep again to finish.")};
    }
    if (m_request.plan.action == SweepAction::Archive && total.removed + total.archived > 0) {
        result.archivePath = m_request.plan.archivePath;
        if (!total.ending.isComplete()) {
            result.unfinishedIndex = m_request.plan.facts.key;
        }
        result.detail += u' ' + tr("The archive is %1.").arg(fileNameOf(result.archivePath));
    }
    return result;
}

RestoreWork::RestoreWork(Session& session, KeyHistory& history, const RestorePlan& plan)
    : RetentionWork(session, history, tr("The restore from %1").arg(fileNameOf(plan.path)), plan.indexes, 0),
      m_plan(plan)
{
}

void RestoreWork::start()
{
    // The user had to acknowledge the plan's safety warnings in the dialog.
    m_runner.start(
        m_name,
        [this](const ProgressControl& control) { return runRestore(m_session, m_plan, Force::Yes, control); },
        [this](const Result<RestoreReport>& report) { onRunFinished(report); });
}

void RestoreWork::onRunFinished(const Result<RestoreReport>& report)
{
    if (!report) {
        emit runEnded({.error = report.error()});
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
    emit runEnded(result);
}

} // namespace scoreline::views
