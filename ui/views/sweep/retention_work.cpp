#include "ui/views/sweep/retention_work.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/retention/cadence.h"
#include "ui/kit/widgets/progress_row.h"

#include <QComboBox>
#include <QFileInfo>

namespace scoreline::views {

using namespace history;
using namespace indexes;

namespace {

using namespace std::chrono_literals;

/// A preview may have stood on the screen for a long time.
Task<SweepReport> sweepIfCurrent(Session& session, SweepPlan plan, Steering steering)
{
    co_await checkStillCurrent(session, plan);
    // The confirmation cannot be passed without a tick for the plan's doubts.
    co_return co_await runSweep(session, plan, Force::Yes, steering);
}

Task<SweepReport> sweepAgain(Session& session, SweepPlan agreed, Steering steering)
{
    const SweepPlan plan = co_await previewRepeat(session, agreed);
    co_return co_await runSweep(session, plan, Force::Yes, steering);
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
    box->setAccessibleName(tr("Most members a second"));
    box->addItem(tr("full speed"), 0);
    for (const int limit : {50'000, 10'000, 2000, 500, 100}) {
        box->addItem(tr("at most %1").arg(rateText(limit)), limit);
    }
    return box;
}

RetentionWork::RetentionWork(Session& session, KeyHistory& history, const QString& name, qint64 mostPerSecond)
    : m_session(session), m_history(history), m_progress(new ProgressRow(name)), m_throttle(throttleBox())
{
    m_throttle->setCurrentIndex(m_throttle->findData(mostPerSecond));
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

Steering RetentionWork::begin()
{
    Steering steering = m_progress->begin();
    steering.mostPerSecond = [this] { return m_throttle->currentData().toLongLong(); };
    m_stop = steering.stop;
    return steering;
}

void RetentionWork::endRun(const WorkNews& news, bool isOver)
{
    const bool hadFocus = isAncestorOf(window()->focusWidget());
    m_progress->end();
    m_isOver = isOver;
    emit runEnded(news);
    if (isOver && hadFocus) {
        emit focusLeft();
    }
}

QString RetentionWork::progressText() const
{
    return m_progress->progress().total ? m_progress->progress().text() : tr("its start");
}

SweepWork::SweepWork(Session& session, KeyHistory& history, const SweepOrder& order)
    : RetentionWork(session, history, tr("The sweep of %1").arg(previewText(order.plan.facts.key, 60)),
                    order.mostPerSecond),
      m_order(order), m_name(previewText(order.plan.facts.key, 60)), m_waitingRow(new QWidget),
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
    m_task.start(sweepIfCurrent(m_session, m_order.plan, begin()),
                 [this](const Result<SweepReport>& report) { conclude(report); });
}

void SweepWork::stop()
{
    RetentionWork::stop();
    if (m_ticker.isActive()) {
        m_ticker.stop();
        const WorkNews soFar = newsOf(m_total);
        endRun({Tone::Calm, tr("The sweep of %1 no longer repeats.").arg(m_name), soFar.detail,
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
        .arg(m_name, durationText(*m_order.every), durationText(std::max<Duration>(left, 1s)));
}

bool SweepWork::writesTo(const QByteArray& index) const
{
    return index == m_order.plan.facts.key;
}

void SweepWork::tick()
{
    if (m_nextRun.hasExpired()) {
        m_ticker.stop();
        m_waitingRow->hide();
        m_task.start(sweepAgain(m_session, m_order.plan, begin()),
                     [this](const Result<SweepReport>& report) { conclude(report); });
    }
    m_waitingText->setText(stateText());
    emit advanced();
}

void SweepWork::conclude(const Result<SweepReport>& report)
{
    if (report) {
        m_history.mark(m_order.plan.facts.key, markOf(m_session, *report));
        const SweepReport earlier = std::exchange(m_total, *report);
        m_total.add(earlier);
        m_total.ending = report->ending;
    }
    const std::optional<Error> problem = report ? report->ending.problem() : report.error();
    const bool wasToRepeat = m_order.every && !wasStopped();
    const bool repeats = wasToRepeat && (!problem || cadenceOutlives(*problem));
    WorkNews news = report ? newsOf(m_total) : WorkNews{.refusal = problem};
    if (wasToRepeat && problem) {
        news = {repeats ? Tone::Warning : Tone::Danger,
                (repeats ? tr("The sweep of %1 did not finish, and will try again.")
                         : tr("The sweep of %1 no longer repeats."))
                    .arg(m_name),
                report ? news.detail : problem->message(), news.archivePath};
    }
    if (repeats) {
        m_nextRun = QDeadlineTimer(*m_order.every);
        m_ticker.start();
        m_waitingText->setText(stateText());
        m_waitingRow->show();
    }
    endRun(news, !repeats);
}

WorkNews SweepWork::newsOf(const SweepReport& report) const
{
    WorkNews news{report.needsAttention() ? Tone::Warning : Tone::Good, tr("Swept %1.").arg(m_name),
                  report.summary()};
    if (report.ending.interruption) {
        news = {Tone::Danger, tr("The sweep of %1 ended partway.").arg(m_name),
                report.summary() + u' ' + report.ending.interruption->message()};
    } else if (report.ending.stopped) {
        news = {Tone::Warning, tr("Stopped the sweep of %1.").arg(m_name),
                report.summary() + u' ' + tr("Sweep again to finish.")};
    }
    if (m_order.plan.action == SweepAction::Archive && report.unlisted + report.archived > 0) {
        news.archivePath = m_order.plan.archivePath;
        news.detail += u' ' + tr("The archive is %1.").arg(fileNameOf(news.archivePath));
    }
    return news;
}

RestoreWork::RestoreWork(Session& session, KeyHistory& history, const RestorePlan& plan)
    : RetentionWork(session, history, tr("The restore from %1").arg(fileNameOf(plan.path)), 0), m_plan(plan)
{
}

void RestoreWork::start()
{
    // The dialog cannot be passed without a tick for the plan's doubts.
    m_task.start(runRestore(m_session, m_plan, Force::Yes, begin()),
                 [this](const Result<RestoreReport>& report) { conclude(report); });
}

QString RestoreWork::stateText() const
{
    return tr("The restore from %1 is at %2.").arg(fileNameOf(m_plan.path), progressText());
}

bool RestoreWork::writesTo(const QByteArray& index) const
{
    return m_plan.indexes.contains(index);
}

void RestoreWork::conclude(const Result<RestoreReport>& report)
{
    if (!report) {
        endRun({.refusal = report.error()}, true);
        return;
    }
    for (const QByteArray& index : std::as_const(m_plan.indexes)) {
        m_history.mark(index, {m_session.clock.runningTime(), Mark::restore, report->summary()});
    }
    const QString name = fileNameOf(m_plan.path);
    WorkNews news{report->unknown + m_plan.damaged > 0 ? Tone::Warning : Tone::Good,
                  tr("Restored from %1.").arg(name),
                  (report->summary() + u' ' + m_plan.warnings().join(u' ')).trimmed()};
    if (report->ending.interruption) {
        news = {Tone::Danger, tr("The restore from %1 ended partway.").arg(name),
                report->summary() + u' ' + report->ending.interruption->message()};
    } else if (report->ending.stopped) {
        news = {Tone::Warning, tr("Stopped the restore from %1.").arg(name),
                report->summary() + u' ' + tr("Restore again to finish.")};
    }
    endRun(news, true);
}

} // namespace scoreline::views
