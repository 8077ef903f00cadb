#include "ui/views/limiter/request_pane.h"

#include "models/base/values/time_text.h"
#include "ui/kit/view/score_cells.h"

#include <QVBoxLayout>

#include <cmath>

namespace scoreline::views {

using namespace limiters;

RequestPane::RequestPane(Session& session, TimelineCanvas& canvas, const LimiterTrace& trace)
    : m_session(session), m_canvas(canvas), m_trace(trace),
      m_table(new RowTable(
          "requests", tr("Requests in the window"),
          {{tr("Request in the window")}, {{}, timeColumnWidth}, {tr("Expires"), relativeColumnWidth}})),
      m_poller(
          std::chrono::milliseconds(500), [this] { return read(); },
          [this](const Result<MemberPage>& page) { showPage(page); })
{
    addPoller(m_poller);
    paneLayout(this)->addWidget(m_table);
    connect(m_table, &RowTable::pageWanted, this, &RequestPane::refresh);
    connect(m_table, &RowTable::rowPicked, this, &RequestPane::choose);
    connect(&canvas, &TimelineCanvas::memberPicked, this,
            [this](qsizetype /*lane*/, const Member& request) { choose(request.name); });
    connect(&canvas, &TimelineCanvas::rangeSelected, this, [this] {
        choose(std::nullopt);
        refresh();
    });
}

void RequestPane::targetChanged()
{
    const bool isTime = !target() || target()->facts.codec.isTime();
    m_table->setColumnTitle(1, isTime ? withZone(tr("Time")) : tr("Score"));
    m_table->setEmptyText(target() ? tr("Reading…")
                                   : tr("Enter the limit and the window to see the requests."));
    m_table->setPage({}, 0);
}

Task<MemberPage> RequestPane::read()
{
    const LimiterKey key = *target();
    const double now = co_await m_session.clock.now(key.facts.codec);
    const ScoreRange window{std::nextafter(now - key.rule.width, now),
                            now + clockLagTolerance(m_session.clock, key.rule, key.facts.codec)};
    const PageRequest request{.key = key.facts.key,
                              .range = m_canvas.scene().selection.value_or(window),
                              .offset = m_table->firstRow(),
                              .count = m_table->pageSize()};
    co_return co_await readPage(m_session, request);
}

void RequestPane::showPage(const Result<MemberPage>& page)
{
    if (!page) {
        m_table->setEmptyText(page.error().message());
        return;
    }
    const KeyFacts& facts = target()->facts;
    const std::optional<double> now = valueOf(m_session.clock.now(facts.codec));
    QList<TableRow> rows;
    for (const MemberRow& entry : page->rows) {
        const double score = entry.member.score;
        rows.append(
            {entry.member.name,
             {memberCell(entry.member.name), facts.codec.isTime() ? timeCell(facts, score) : scoreCell(score),
              relativeCell(facts, score + target()->rule.width, now)}});
    }
    const bool isSelection = m_canvas.scene().selection.has_value();
    m_table->setColumnTitle(0,
                            isSelection ? tr("Request in the selected range") : tr("Request in the window"));
    m_table->setEmptyText(isSelection ? tr("There are no requests in the selected range.")
                                      : tr("There are no requests in the window."));
    m_table->setPage(rows, page->inRange);
}

void RequestPane::choose(const std::optional<QByteArray>& id)
{
    const QList<Member>& requests = m_trace.requests();
    const auto found =
        std::ranges::find_if(requests, [&](const Member& request) { return request.name == id; });
    m_canvas.setFocusMark(found == requests.end() ? std::nullopt : std::optional(FocusMark{0, *found}));
    m_table->select(id);
}

} // namespace scoreline::views
