#include "ui/views/limiter/compare_pane.h"

#include "models/base/values/number_text.h"
#include "ui/views/limiter/rule_bar.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

namespace {

ReplayScene sceneOf(const LimiterComparison& comparison)
{
    ReplayScene scene{.codec = comparison.plan.codec,
                      .width = comparison.rule.length(),
                      .limit = comparison.rule.limit,
                      .caption = tr("simulated time")};
    for (const LimiterRun& run : comparison.runs) {
        scene.rows.append({.title = limiterTitle(run.kind),
                           .replay = run.replay,
                           .placeholder = run.denial ? tr("Not run: %1").arg(run.denial->cause) : QString(),
                           .showsResets = run.kind == LimiterKind::FixedWindow});
    }
    return scene;
}

TableRow rowOf(const LimiterComparison& comparison, const LimiterRun& run)
{
    const TableCell dash{"–", Colour::Muted};
    const TableCell admitted{
        tr("%1 of %2").arg(countText(run.replay.admitted()), countText(run.replay.verdicts.size()))};
    const TableCell worst = comparison.exceeds(run)
                                ? TableCell{"▲ " + countText(run.worst.count), Colour::Warning}
                                : TableCell{countText(run.worst.count)};
    return {limiterName(run.kind).toUtf8(),
            {{limiterTitle(run.kind)},
             run.denial ? dash : admitted,
             run.denial ? dash : worst,
             {comparison.explanation(run), Colour::Muted}}};
}

} // namespace

ComparePane::ComparePane()
    : m_form(new TrafficForm(TrafficClock::Simulated, TrafficShape::Boundary,
                             button("compare", tr("Compare"), "primary"))),
      m_skew(numberField("skew", tr("Clock skew"))),
      m_chart(new ReplayChart("comparePicture", tr("What each limiter let through"))),
      m_table(new RowTable(
          "limiters", tr("Limiters"),
          {{tr("Limiter"), 150}, {tr("Admitted"), 84, true}, {tr("Max per window"), 124, true}, {tr("Why")}}))
{
    m_skew->setToolTip(tr("The difference between the fastest and the slowest of the skewed clocks."));
    m_form->addField(tr("Skew"), m_skew);
    m_table->setEmptyText(tr("Run a comparison to see the results."));
    QVBoxLayout* layout = paneLayout(this);
    addItems(*layout, {m_form, {m_table, 1}});
    connect(m_table, &RowTable::pageWanted, this, &ComparePane::showResults);
}

void ComparePane::present(const std::optional<LimiterComparison>& comparison)
{
    m_comparison = comparison;
    if (comparison) {
        m_chart->present(sceneOf(*comparison));
    } else {
        m_chart->showMessage(
            tr("Compare runs the same traffic through five limiters on this server. It is quick, because "
               "time is simulated. It writes only scratch keys, and removes them afterwards."));
    }
    showResults();
    emit changed();
}

std::optional<PaneSummary> ComparePane::answer() const
{
    if (!m_comparison) {
        return std::nullopt;
    }
    return PaneSummary{
        Tone::Neutral, m_comparison->summary(),
        m_comparison->ending.isComplete()
            ? QString()
            : tr("It ended after %1 of %2 requests.")
                  .arg(countText(m_comparison->sent), countText(m_comparison->plan.requests.size()))};
}

std::optional<Details> ComparePane::details() const
{
    if (!m_comparison) {
        return std::nullopt;
    }
    Details details(tr("Five limiters"));
    details.paragraph(m_comparison->method());
    for (const LimiterRun& run : m_comparison->runs) {
        const QString title = limiterTitle(run.kind);
        details.heading(run.denial ? title : tr("%1: %2").arg(title, countText(run.worst.count)))
            .paragraph(m_comparison->explanation(run));
    }
    return details;
}

void ComparePane::targetChanged()
{
    const std::optional<LimiterRule> rule = target() ? std::optional(target()->rule) : std::nullopt;
    m_form->setRule(rule);
    m_skew->setPlaceholderText(
        rule ? typedLength(rule->length() * defaultSkewInWindows, target()->facts.codec) : QString());
    // The result depends only on the rule, so it applies to the other subjects too.
    if (!m_comparison || !rule || *rule != m_comparison->rule) {
        present(std::nullopt);
    }
}

void ComparePane::showResults()
{
    const QList<TableRow> rows = mapped(m_comparison ? m_comparison->runs : QList<LimiterRun>(),
                                        [&](const LimiterRun& run) { return rowOf(*m_comparison, run); });
    m_table->setPage(rows.mid(m_table->firstRow(), m_table->pageSize()), rows.size());
}

} // namespace scoreline::views
