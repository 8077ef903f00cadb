#include "ui/views/history/history_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"
#include "models/history/watcher.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/charts/history_chart.h"
#include "ui/kit/charts/line_strokes.h"
#include "ui/kit/view/finding_text.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/history/history_charts.h"
#include "ui/views/history/history_export.h"
#include "ui/views/history/span_buttons.h"
#include "ui/views/history/watch_control.h"

#include <QMenu>

namespace scoreline::views {

using namespace history;
using namespace health;

namespace {

constexpr std::chrono::seconds leakCheckInterval{3};
constexpr qsizetype listedMarks = 5;
constexpr qsizetype maxKeysInAMenu = 30;

QString changeText(const QList<Sample>& samples)
{
    if (samples.size() < 2 || (samples.last().members == samples.first().members &&
                               samples.last().time - samples.first().time < std::chrono::minutes(1))) {
        return tr("The charts fill in as samples arrive.");
    }
    const qint64 change = samples.last().members - samples.first().members;
    const QString period = durationText(samples.last().time - samples.first().time);
    if (change == 0) {
        return tr("The count is the same as %1 earlier.").arg(period);
    }
    return (change > 0 ? tr("That is %1 more than %2 earlier.") : tr("That is %1 fewer than %2 earlier."))
        .arg(countText(std::abs(change)), period);
}

std::optional<Extremes> extremesOf(const QList<Period>& periods, Measure measure)
{
    std::optional<Extremes> all;
    for (const Period& period : periods) {
        if (const std::optional<Extremes>& value = period[measure]) {
            all = all ? Extremes{std::min(all->low, value->low), std::max(all->high, value->high)} : *value;
        }
    }
    return all;
}

/// For the inspector's narrow column.
QString shortTitle(Measure measure)
{
    const QMap<Measure, QString> titles{{Measure::Lateness, tr("Lateness")},
                                        {Measure::LatencyMedian, tr("Latency")},
                                        {Measure::ReplyBytes, tr("Reply")},
                                        {Measure::ServerUsed, tr("Server")}};
    return titles.value(measure, chartTitle(measure));
}

/// Why a chart has no value.
QString emptyTextFor(Measure measure, const KeyFacts& facts, const Watcher& watcher)
{
    const bool isAboutDeadlines = measure == Measure::Overdue || measure == Measure::Lateness;
    if (measure == Measure::Members || measure == Measure::Bytes) {
        return {};
    }
    if (isAboutDeadlines && !hasDeadlines(facts)) {
        return tr("scores are not deadlines");
    }
    if (!watcher.covers(facts.key)) {
        return tr("only for a watched key");
    }
    QByteArray command = measure == Measure::Overdue ? "ZCOUNT" : "ZRANGE";
    command = measure == Measure::ServerUsed ? "INFO" : command;
    return watcher.isAllowed(command) ? QString()
                                      : tr("unknown: needs +%1").arg(QString::fromLatin1(command.toLower()));
}

Chip* menuChip(const QString& name, const QString& label, const std::function<void(QMenu&)>& fill)
{
    auto* chip = new Chip(name);
    chip->setParts({{label}});
    chip->setMenuBuilder(fill);
    return chip;
}

} // namespace

HistoryView::HistoryView(ViewContext& context)
    : KeyView(context), m_charts(new HistoryCharts(context.history, session(), QBoxLayout::TopToBottom)),
      m_watch(new WatchControl(context.history, notice())), m_legend(new Chip("legend")),
      m_scope(menuChip("historyScope", {}, [this](QMenu& menu) { fillScopeMenu(menu); })),
      m_leakCheck(
          leakCheckInterval, [this] { return readLeak(); },
          [this](const Result<std::optional<LeakEvidence>>& evidence) { judge(evidence); })
{
    addPoller(m_leakCheck);
    m_charts->allow(HistoryCharts::Gesture::Zoom);
    m_legend->setMenuBuilder([this](QMenu& menu) { fillOverlayMenu(menu); });
    QList<QWidget*> tools = spanButtons(*m_charts);
    m_keyTools = {m_watch->makeChip(),
                  menuChip("measures", tr("Metrics"), [this](QMenu& menu) { fillMeasureMenu(menu); }),
                  menuChip("overlay", tr("Overlay"), [this](QMenu& menu) { fillOverlayMenu(menu); })};
    tools << nullptr << m_scope << m_keyTools
          << menuChip("exportHistory", tr("Export"), [this](QMenu& menu) { fillExportMenu(menu); });
    content().addLayout(new FlowLayout(tools));
    content().addWidget(&notice());
    content().addWidget(m_legend, 0, Qt::AlignLeft);
    content().addWidget(m_charts, 1);
    connect(m_charts, &HistoryCharts::plotted, this, &HistoryView::describe);
    connect(&context.history.watcher(), &Watcher::changed, this, &HistoryView::describe);
    connect(&context.overview.queues(), &QueueMonitor::sampled, this, [this] {
        if (m_queue) {
            m_charts->refresh();
        }
    });
}

bool HistoryView::isSettled() const
{
    return KeyView::isSettled() && !m_charts->isLoading() && context().history.watcher().hasReadList();
}

void HistoryView::keyOpened()
{
    m_leakEvidence.reset();
    m_leak.reset();
    const bool isQueue = queues::queueOf(session(), facts()).has_value();
    if (isQueue) {
        context().overview.queues().open(facts());
    }
    m_scope->setVisible(isQueue && facts().isSortedSet);
    chartQueue(isQueue);
}

void HistoryView::reveal(const Finding& /*finding*/)
{
    chartQueue(!facts().isSortedSet);
}

void HistoryView::chartQueue(bool whole)
{
    m_queue = whole ? queues::queueOf(session(), facts()) : std::nullopt;
    m_scope->setParts({{m_queue ? tr("Whole queue") : tr("This key")}});
    for (QWidget* tool : std::as_const(m_keyTools)) {
        tool->setVisible(!m_queue);
    }
    m_charts->setQueue(m_queue);
    m_leakCheck.restart();
    describe();
}

void HistoryView::fillScopeMenu(QMenu& menu)
{
    addChoiceAction(menu, tr("Whole queue"), m_queue.has_value(), [this] { chartQueue(true); });
    addChoiceAction(menu, tr("This key"), !m_queue, [this] { chartQueue(false); });
}

Task<std::optional<LeakEvidence>> HistoryView::readLeak()
{
    std::optional<LeakEvidence> evidence;
    if (!m_queue) {
        evidence = co_await readLeakEvidence(session(), facts(), m_leakEvidence);
    }
    co_return evidence;
}

void HistoryView::judge(const Result<std::optional<LeakEvidence>>& evidence)
{
    // While disconnected, keep the last answer. The shell's notice shows its age.
    if (evidence && *evidence) {
        m_leakEvidence = *evidence;
        KeyEvidence& key = m_leakEvidence->key;
        key.history = context().history.samples();
        key.history->removeIf(
            [&](const Sample& sample) { return sample.time < key.runningTime - historyForFindings; });
        m_leak = judgeLeak(*m_leakEvidence);
        describe();
    }
}

QList<QByteArray> HistoryView::shownKeys() const
{
    return m_queue ? QList{queues::nameOf(*m_queue)} : QList{facts().key} + m_charts->overlays();
}

void HistoryView::fillMeasureMenu(QMenu& menu)
{
    const QList<Measure> shown = m_charts->measures();
    for (const Measure measure : chartedMeasures) {
        addCheckedAction(menu, chartTitle(measure), shown.contains(measure), [this, measure] {
            QList<Measure> chosen = m_charts->measures();
            if (chosen.size() == 1 || chosen.removeAll(measure) == 0) {
                chosen.removeAll(measure);
                chosen.insert(std::lower_bound(chosen.begin(), chosen.end(), measure), measure);
            }
            m_chosenMeasures = chosen;
            describe();
        });
    }
    menu.addSeparator();
    addCheckedAction(menu, tr("Choose automatically"), !m_chosenMeasures, [this] {
        m_chosenMeasures.reset();
        describe();
    });
}

void HistoryView::fillOverlayMenu(QMenu& menu)
{
    const QList<QByteArray> overlays = m_charts->overlays();
    QList<QByteArray> others = context().history.watcher().keys();
    others.removeIf([&](const QByteArray& key) { return key == facts().key || overlays.contains(key); });
    // List the keys that share the longest prefix with the open key first.
    const auto likeness = [&own = facts().key](const QByteArray& key) {
        return std::mismatch(own.begin(), own.end(), key.begin(), key.end()).first - own.begin();
    };
    std::stable_sort(others.begin(), others.end(),
                     [&](const QByteArray& a, const QByteArray& b) { return likeness(a) > likeness(b); });
    for (const QByteArray& key : overlays + others.mid(0, maxKeysInAMenu)) {
        addCheckedAction(menu, previewText(key, 60), overlays.contains(key), [this, key] {
            QList<QByteArray> keys = m_charts->overlays();
            if (keys.removeAll(key) == 0) {
                keys.append(key);
            }
            m_charts->setOverlays(keys);
        });
        menu.actions().constLast()->setEnabled(overlays.contains(key) ||
                                               overlays.size() + 1 < std::ssize(keyColours));
    }
    if (menu.isEmpty()) {
        menu.addAction(tr("Watch other keys to overlay them here"))->setEnabled(false);
    }
}

void HistoryView::fillExportMenu(QMenu& menu)
{
    menu.addAction(tr("Samples as CSV…"), this, [this] {
        chooseFileToSave(
            this, {tr("Export the samples"), tr("CSV (*.csv)"), fileNameFor("history", facts().key, "csv")},
            [this](const QString& path) {
                SampleStore& store = context().history.store();
                save(m_queue ? saveQueueHistoryCsv(store, *m_queue, m_charts->range(), path)
                             : saveHistoryCsv(store, shownKeys(), m_charts->range(), path),
                     path);
            });
    });
    menu.addAction(tr("Charts as PNG…"), this, [this] {
        chooseFileToSave(
            this, {tr("Save the charts"), tr("PNG (*.png)"), fileNameFor("history", facts().key, "png")},
            [this](const QString& path) {
                const Instant end = m_charts->range().second;
                const QString caption = tr("Up to %1 %2").arg(dateTimeText(end).chopped(4), zoneText(end));
                save(saveChartsImage(*m_charts, shownKeys(), caption, path), path);
            });
    });
}

void HistoryView::save(Task<Done> saving, const QString& path)
{
    m_saving.start(std::move(saving), [this, path](const Result<Done>& saved) {
        if (saved) {
            notice().showMessage(Tone::Good, tr("Saved."), displayText(path.toUtf8()));
        } else {
            notice().showMessage(saved.error());
        }
    });
}

void HistoryView::describe()
{
    if (!isVisible()) {
        return;
    }
    if (m_queue) {
        describeQueue();
        return;
    }
    const KeyHistory& history = context().history;
    arrangeCharts();
    showAnswer();
    if (std::exchange(m_shownDamageNotice, history.damageNotice()) != history.damageNotice()) {
        notice().showMessage(Tone::Warning, {}, m_shownDamageNotice);
    }
    Details details(tr("History"));
    if (const std::optional<Error>& problem = history.storageProblem()) {
        details.heading(tr("Not being saved")).paragraph(problem->message(), Tone::Warning);
    }
    if (!history.damageNotice().isEmpty()) {
        details.paragraph(history.damageNotice(), Tone::Warning);
    }
    if (m_leak && !m_leak->remedy.isEmpty()) {
        details.heading(tr("What to do")).paragraph(m_leak->remedy);
    }
    describeShown(details);
    describeSampling(details);
    inspector().present(details);
}

void HistoryView::describeQueue()
{
    const QueueMonitor& monitor = context().overview.queues();
    const Subject queue = subjectOf(monitor.readingOf(*m_queue));
    const QString emptyText = m_charts->shownPeriods().isEmpty() ? QString() : tr("not known");
    for (const Measure measure : queueSampleMeasures) {
        m_charts->setEmptyText(measure, emptyText);
    }
    m_charts->setMeasures({queueSampleMeasures.begin(), queueSampleMeasures.end()});
    m_legend->hide();
    if (queue.findings.isEmpty()) {
        banner().showMessage(Tone::Neutral, queue.summary);
    } else {
        const Finding& worst = queue.findings.first();
        banner().showMessage(toneOf(worst.severity), worst.headline, worst.explanation);
    }
    Details details(queues::queueTitle(*m_queue));
    if (const std::optional<Error>& problem = context().history.storageProblem()) {
        details.heading(tr("Not being saved")).paragraph(problem->message(), Tone::Warning);
    }
    describeShown(details);
    details.heading(tr("How it is measured"))
        .paragraph(
            tr("Every queue on the overview is sampled while Scoreline is connected, every %1 unless that "
               "would load the server. Members are its jobs in all states, and memory is an estimate that "
               "includes their records.")
                .arg(durationText(monitor.interval())))
        .paragraph(tr("Times are in %1. Drag or scroll to zoom.").arg(zoneText(localNow())));
    inspector().present(details);
}

void HistoryView::arrangeCharts()
{
    for (const Measure measure : chartedMeasures) {
        m_charts->setEmptyText(measure, emptyTextFor(measure, facts(), context().history.watcher()));
    }
    QList<Measure> suited{Measure::Members, Measure::Bytes};
    for (const Measure measure : chartedMeasures) {
        if (suited.size() < 4 && !suited.contains(measure) && m_charts->hasValuesOf(measure)) {
            suited.append(measure);
        }
    }
    m_charts->setPlannedMaximum(facts().pattern.maxMembers);
    m_charts->setMeasures(m_chosenMeasures.value_or(suited));

    QList<Chip::Part> legend;
    for (const QByteArray& key : shownKeys()) {
        legend.append({QString(legend.isEmpty() ? "" : "   ") + strokeOf(legend.size()).sample + u' ' +
                           previewText(key, 60),
                       keyColours.at(static_cast<std::size_t>(legend.size()))});
    }
    m_legend->setParts(legend);
    m_legend->setVisible(legend.size() > 1);
}

void HistoryView::showAnswer()
{
    const QList<Sample> samples = m_charts->shownSamples();
    if (samples.isEmpty()) {
        banner().showMessage(Tone::Neutral, m_charts->isZoomed()
                                                ? tr("There are no samples in this time range.")
                                                : tr("There is no sample yet."));
        return;
    }
    const Sample& latest = samples.last();
    QString headline = membersText(latest.members);
    if (latest.bytes) {
        headline = (latest.bytesAreEstimate() ? tr("%1 in about %2") : tr("%1 in %2"))
                       .arg(headline, byteSizeText(*latest.bytes));
    }
    if (m_charts->isZoomed()) {
        headline = tr("At %1, %2").arg(zonedTimeText(latest.time), headline);
    }
    QString detail = changeText(samples);
    if (const std::optional<Extremes> overdue = extremesOf(m_charts->shownPeriods(), Measure::Overdue);
        overdue && overdue->high > 0) {
        detail += u' ' + tr("Up to %1 were overdue.").arg(countText(overdue->high));
    }
    headline += u'.';
    Tone tone = Tone::Neutral;
    if (m_leak && !m_charts->isZoomed()) {
        const QString size = latest.members > 0 ? tr("It holds %1").arg(headline) : QString();
        detail = QStringList{m_leak->reason, size, detail}.join(u' ').simplified();
        headline = m_leak->headline;
        tone = m_leak->verdict == LeakAnswer::Verdict::Leaking ||
                       m_leak->verdict == LeakAnswer::Verdict::Possible
                   ? Tone::Warning
                   : Tone::Neutral;
    }
    if (context().history.storageProblem()) {
        banner().showMessage(Tone::Warning, headline, detail + u' ' + tr("The samples are not being saved."));
    } else {
        banner().showMessage(tone, headline, detail);
    }
}

void HistoryView::describeShown(Details& details) const
{
    const QList<Period> periods = m_charts->shownPeriods();
    if (!periods.isEmpty()) {
        details.heading(tr("Lowest and highest"));
    }
    for (const Measure measure : m_charts->measures()) {
        if (const std::optional<Extremes> all = extremesOf(periods, measure)) {
            const QString low = measureText(measure, all->low);
            const QString high = measureText(measure, all->high);
            details.fact(shortTitle(measure), low == high ? low : tr("%1 to %2").arg(low, high));
        }
    }
    if (const QList<Mark> marks = m_charts->shownMarks(); !marks.isEmpty()) {
        details.heading(tr("Recent events"));
        std::for_each_n(marks.rbegin(), std::min(marks.size(), listedMarks), [&](const Mark& mark) {
            details.paragraph(tr("%1, %2: %3").arg(zonedTimeText(mark.time), mark.kind, mark.text));
        });
    }
}

void HistoryView::describeSampling(Details& details) const
{
    const Watcher& watcher = context().history.watcher();
    details.heading(tr("Watching"));
    if (!watcher.covers(facts().key)) {
        details
            .paragraph(tr("This key is sampled only while it is open. A watched key is sampled all the time, "
                          "including its lateness, latency and score distribution."))
            .button("watchKey", {tr("Watch this key"), [this] { m_watch->setWatched({facts().key}, true); }});
    }
    if (!watcher.keys().isEmpty()) {
        details.fact(tr("Keys"), countText(watcher.keys().size()))
            .fact(tr("Every"), durationText(watcher.roundInterval()))
            .fact(tr("Idle times"),
                  watcher.preservesIdleTime() ? tr("not affected") : tr("reset by sampling"));
    }
    if (const Client& client = session().client; client.server().isCluster) {
        const std::optional<NodeAddress> node = client.nodeOf(facts().key);
        details.fact(tr("Node"), node ? node->text() : tr("unknown"))
            .paragraph(tr("Latency and server memory are for this node. A restart of any primary is marked "
                          "on the charts."));
    }
    for (const QString& caveat : context().history.storageProblem() ? QStringList() : watcher.caveats()) {
        details.paragraph(caveat, Tone::Warning);
    }
    details.heading(tr("How it is measured"))
        .paragraph(
            tr("Counts show only the net change. Above %1 members, memory is an estimate. Latency is the "
               "median and p99 of this client's last %2 round trips, not the server's execution time.")
                .arg(countText(membersSampledForMemory), countText(ServerProbe::latenciesKept)))
        .paragraph(tr("Times are in %1. Drag or scroll to zoom.").arg(zoneText(localNow())));
}

} // namespace scoreline::views
