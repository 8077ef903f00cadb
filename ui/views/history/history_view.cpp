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
#include "ui/kit/view/simulation_note.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/flow_layout.h"
#include "ui/views/history/history_charts.h"
#include "ui/views/history/history_details.h"
#include "ui/views/history/history_export.h"
#include "ui/views/history/span_buttons.h"
#include "ui/views/history/watch_control.h"

#include <QMenu>

namespace scoreline::views {

using namespace history;
using namespace health;

namespace {

constexpr std::chrono::seconds leakCheckInterval{3};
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

QString scopeTitle(const Subject& whole)
{
    return whole.queue ? tr("Whole queue") : tr("All of %1").arg(previewText(whole.name, 40));
}

std::span<const Measure> measuresOf(const Subject& whole)
{
    if (whole.kind == SubjectKind::Limiter) {
        return whole.keys.isStoredLimiter() ? counterSampleMeasures : logSampleMeasures;
    }
    return whole.queue ? std::span<const Measure>(queueSampleMeasures) : familyMeasures;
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
    addItems(content(), simulationNote(context));
    connect(m_charts, &HistoryCharts::plotted, this, &HistoryView::describe);
    connect(&context.history.watcher(), &Watcher::changed, this, &HistoryView::describe);
    const auto refreshWhole = [this] {
        if (m_whole) {
            m_charts->refresh();
        } else {
            describe();
        }
    };
    connect(&context.overview.queues(), &QueueMonitor::sampled, this, refreshWhole);
    connect(&context.overview.trends(), &SubjectTrends::changed, this, refreshWhole);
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
    chartWhole(isQueue || facts().limiter || m_prefersFamily);
}

void HistoryView::reveal(const Finding& /*finding*/)
{
    chartWhole(!facts().isSortedSet);
}

std::optional<Subject> HistoryView::wholeSubject() const
{
    Overview& overview = context().overview;
    if (const std::optional<QueueAddress> queue = queues::queueOf(session(), facts())) {
        return subjectOf(overview.queues().readingOf(*queue));
    }
    const Subject* subject = overview.subject(overview.subjectIdOf(facts()).value_or(QByteArray()));
    if (subject == nullptr && facts().limiter) {
        return health::subjectOf(facts());
    }
    return subject != nullptr && subject->keys.isFamily() ? std::optional(*subject) : std::nullopt;
}

void HistoryView::chartWhole(bool isWhole)
{
    m_whole = isWhole ? wholeSubject() : std::nullopt;
    m_scope->setParts({{m_whole ? scopeTitle(*m_whole) : tr("This key")}});
    for (QWidget* tool : std::as_const(m_keyTools)) {
        tool->setVisible(!m_whole);
    }
    m_charts->setSeries(m_whole ? std::optional(m_whole->seriesName()) : std::nullopt);
    m_leakCheck.restart();
    describe();
}

void HistoryView::fillScopeMenu(QMenu& menu)
{
    const std::optional<Subject> whole = m_whole ? m_whole : wholeSubject();
    const auto choose = [this, isFamily = whole && !whole->queue](bool isWhole) {
        m_prefersFamily = isFamily ? isWhole : m_prefersFamily;
        chartWhole(isWhole);
    };
    if (whole) {
        addChoiceAction(menu, scopeTitle(*whole), m_whole.has_value(), [choose] { choose(true); });
    }
    addChoiceAction(menu, tr("This key"), !m_whole, [choose] { choose(false); });
}

Task<std::optional<LeakEvidence>> HistoryView::readLeak()
{
    std::optional<LeakEvidence> evidence;
    if (!m_whole) {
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
    return m_whole ? QList{m_whole->name} : QList{facts().key} + m_charts->overlays();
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
                QList<ExportedSeries> exported = mapped(shownKeys(), [](const QByteArray& key) {
                    return ExportedSeries{key, key};
                });
                if (m_whole) {
                    exported = {{m_whole->seriesName(), m_whole->queue ? m_whole->key : m_whole->name}};
                }
                save(saveHistoryCsv(context().history.store(), exported,
                                    m_whole ? measuresOf(*m_whole) : keyMeasures, m_charts->range(), path),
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
    m_scope->setVisible(facts().isSortedSet && (m_whole || wholeSubject()));
    if (m_whole) {
        describeWhole();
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
    describeCharts(details, *m_charts);
    describeSampling(details, context(), facts().key, [this] { m_watch->setWatched({facts().key}, true); });
    inspector().present(details);
}

void HistoryView::describeWhole()
{
    const Subject whole = wholeSubject().value_or(*m_whole);
    const std::span<const Measure> measures = measuresOf(whole);
    const QString emptyText = m_charts->shownPeriods().isEmpty() ? QString() : tr("not known");
    for (const Measure measure : measures) {
        m_charts->setEmptyText(measure, emptyText);
    }
    m_charts->setMeasures({measures.begin(), measures.end()});
    m_legend->hide();
    if (whole.findings.isEmpty()) {
        banner().showMessage(Tone::Neutral, whole.summary);
    } else if (const Finding& worst = whole.findings.first(); whole.queue) {
        banner().showMessage(toneOf(worst.severity), worst.headline, worst.explanation);
    } else {
        banner().showMessage(toneOf(worst.severity), tr("%1: %2.").arg(previewText(worst.key), whole.label),
                             worst.message);
    }
    Details details(whole.queue ? queues::queueTitle(*whole.queue) : whole.title);
    if (const std::optional<Error>& problem = context().history.storageProblem()) {
        details.heading(tr("Not being saved")).paragraph(problem->message(), Tone::Warning);
    }
    describeCharts(details, *m_charts);
    describeSampling(details, context().overview, whole);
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

} // namespace scoreline::views
