#include "ui/views/limiter/what_if_pane.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/limiter/rule_bar.h"

#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

namespace {

QString textOrPlaceholder(const QLineEdit& field)
{
    return field.text().isEmpty() ? field.placeholderText() : field.text();
}

TableCell verdictCell(const RequestVerdict& verdict)
{
    return verdict.admitted ? TableCell{tr("admitted")} : TableCell{tr("✕ denied"), Colour::Danger};
}

ReplayScene sceneOf(const WhatIf& replay)
{
    return {.codec = replay.target.facts.codec,
            .origin = replay.now,
            .width = replay.target.rule.width,
            .limit = replay.target.rule.limit,
            .caption = tr("from now"),
            .rows = {{.title = tr("Recorded"), .replay = replay.recorded},
                     {.title = tr("Sliding window"), .replay = replay.sliding},
                     {.title = tr("Fixed window"), .replay = replay.fixed, .showsResets = true}}};
}

} // namespace

WhatIfPane::WhatIfPane(Session& session)
    : m_session(session), m_limit(numberField("whatIfLimit", tr("Limit to try"))),
      m_window(numberField("whatIfWindow", tr("Window to try"))),
      m_table(new RowTable("replayed", tr("Replayed requests"),
                           {{tr("Request")},
                            {tr("Arrived"), relativeColumnWidth},
                            {tr("Sliding window"), 120},
                            {tr("Fixed window"), 110}})),
      m_chart(new ReplayChart("whatIfPicture", tr("The recorded requests under another rule"))),
      m_poller(
          std::chrono::seconds(2), [this] { return read(); },
          [this](const Result<WhatIf>& replay) { showReplay(replay); })
{
    addPoller(m_poller);
    QVBoxLayout* layout = paneLayout(this);
    addItems(*layout, {row({plainLabel(tr("What if the limit were")), m_limit, plainLabel(tr("per")),
                            m_window, nullptr, plainLabel(tr("Nothing is written."), "muted")}),
                       {m_table, 1}});
    for (const QLineEdit* field : {m_limit, m_window}) {
        connect(field, &QLineEdit::editingFinished, this, [this] { m_poller.restart(); });
    }
    connect(m_table, &RowTable::pageWanted, this, &WhatIfPane::showRequests);
}

std::optional<PaneSummary> WhatIfPane::answer() const
{
    if (m_problem) {
        return PaneSummary{Tone::Warning, m_problem->cause, m_problem->remedy};
    }
    if (!m_replay) {
        return std::nullopt;
    }
    const qint64 busiest = m_replay->recorded.worstWindow(m_replay->target.rule.width).count;
    return PaneSummary{Tone::Neutral, m_replay->summary(),
                       busiest > 0 ? tr("A limit of %1 admits them all.").arg(countText(busiest))
                                   : QString()};
}

std::optional<Details> WhatIfPane::details() const
{
    if (!m_replay) {
        return std::nullopt;
    }
    Details details(tr("What if"));
    details.paragraph(tr("The key's recorded requests are replayed under this rule, oldest first."))
        .heading(tr("Limitations"));
    for (const QString& caveat : m_replay->caveats()) {
        details.paragraph(caveat);
    }
    return details;
}

void WhatIfPane::targetChanged()
{
    m_limit->setPlaceholderText(target() ? QString::number(target()->rule.limit) : QString());
    m_window->setPlaceholderText(target() ? spanText(target()->rule.window) : QString());
    m_chart->showMessage(target() ? tr("Reading…") : tr("Enter the limit and the window to see the replay."));
    m_replay.reset();
    m_problem.reset();
    showRequests();
}

Task<WhatIf> WhatIfPane::read()
{
    LimiterKey tried = *target();
    tried.rule =
        co_await parseRule(textOrPlaceholder(*m_limit), textOrPlaceholder(*m_window), tried.facts.codec);
    co_return co_await replayRecorded(m_session, tried);
}

void WhatIfPane::showReplay(const Result<WhatIf>& replay)
{
    // The shell reports a lost connection.
    if (!replay && replay.error().kind == ErrorKind::Unreachable) {
        return;
    }
    m_replay = valueOf(replay);
    m_problem = replay ? std::nullopt : std::optional(replay.error());
    if (replay && !replay->requests.isEmpty()) {
        m_chart->present(sceneOf(*replay));
    } else {
        m_chart->showMessage(replay ? tr("No requests are recorded.")
                                    : tr("The requests could not be replayed."));
    }
    showRequests();
    emit changed();
}

void WhatIfPane::showRequests()
{
    const qint64 total = m_replay ? m_replay->requests.size() : 0;
    QList<TableRow> rows;
    for (qint64 index = m_table->firstRow(); index < total && rows.size() < m_table->pageSize(); ++index) {
        const Member& request = m_replay->requests.at(index);
        rows.append(
            {request.name,
             {memberCell(request.name), relativeCell(m_replay->target.facts, request.score, m_replay->now),
              verdictCell(m_replay->sliding.verdicts.at(index)),
              verdictCell(m_replay->fixed.verdicts.at(index))}});
    }
    m_table->setPage(rows, total);
}

} // namespace scoreline::views
