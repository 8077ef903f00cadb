#include "ui/views/schedules/schedules_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/common/time_counts.h"
#include "models/queues/details/schedules.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/job_list/job_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

/// Bull's own ids are long, and made from the name and the rule.
QByteArray labelOf(const JobSchedule& schedule)
{
    return schedule.name.isEmpty() || (schedule.id.size() < 32 && !schedule.id.contains("::"))
               ? schedule.id
               : schedule.name;
}

Density densityOf(const QList<JobSchedule>& schedules, std::optional<double> JobSchedule::*time,
                  const DensityRequest& request)
{
    TimeCounts times;
    QList<Member> marks;
    for (const JobSchedule& schedule : schedules) {
        if (schedule.*time) {
            times.add(*(schedule.*time));
            marks.append({labelOf(schedule), *(schedule.*time)});
        }
    }
    return times.density(request, marks);
}

} // namespace

SchedulesView::SchedulesView(ViewContext& context)
    : QueueView(context), m_lastRuns(tr("Last run"), 1, {Colour::Good, Colour::Good}),
      m_nextRuns(tr("Next run"), 1, {.before = Colour::Warning}),
      m_canvas(new TimelineCanvas(session(), {&m_lastRuns, &m_nextRuns})),
      m_table(new RowTable("schedules", tr("Schedules"),
                           {{tr("Schedule")},
                            {tr("Rule"), 130},
                            {tr("Zone"), 110},
                            {tr("Last run"), 120},
                            {tr("Next run"), 130}})),
      m_poller(
          5s, [this] { return readSchedulesOf(source()); },
          [this](const Result<ScheduleList>& list) { showList(list); })
{
    addPoller(m_poller);
    setTimeline(m_canvas);
    m_canvas->setAccessibleName(tr("The last and the next run of each schedule"));
    m_canvas->showMinimap(false);
    m_table->setEmptyText(
        tr("Scoreline reads the job schedulers of BullMQ, the repeatable jobs of Bull, and sidekiq-cron."));
    addItems(content(), {&guard(), &notice(), {m_canvas, 2}, {m_table, 3}});
    connect(m_table, &RowTable::pageWanted, this, &SchedulesView::showPage);
    connect(m_table, &RowTable::rowPicked, this, &SchedulesView::showChosen);
    connect(m_canvas, &TimelineCanvas::viewChanged, this, &SchedulesView::showLanes);
    connect(m_canvas, &TimelineCanvas::memberPicked, this, [this](qsizetype /*lane*/, const Member& mark) {
        if (const auto picked = std::ranges::find(m_list.schedules, mark.name, labelOf);
            picked != m_list.schedules.end()) {
            m_table->select(picked->id);
            showChosen();
        }
    });
}

void SchedulesView::queueOpened()
{
    m_list = {};
    m_table->clearSelection();
    m_canvas->showStatic(ScoreCodec(), std::nullopt);
    showPage();
    showChosen();
}

void SchedulesView::showList(const Result<ScheduleList>& list)
{
    if (!list) {
        showReadProblem(list.error());
        return;
    }
    m_list = *list;
    // The picture is about now, so that always lies within it.
    const double now = source()->now().value_or(0);
    ScoreRange extent{now, now};
    for (const JobSchedule& schedule : std::as_const(m_list.schedules)) {
        extent = {std::min({extent.from, schedule.last.value_or(now), schedule.next.value_or(now)}),
                  std::max(extent.to, schedule.next.value_or(now))};
    }
    m_canvas->setExtent(extent);
    m_canvas->keepFitted();
    showLanes();
    showAnswer();
    showPage();
    showChosen();
}

void SchedulesView::showAnswer()
{
    const QList<JobSchedule>& schedules = m_list.schedules;
    const qint64 broken = std::ranges::count_if(schedules, &JobSchedule::isBroken);
    const auto next = std::ranges::find_if(
        schedules, [](const JobSchedule& schedule) { return schedule.next.has_value(); });
    QStringList details;
    if (const std::optional<double> now = source()->now(); next != schedules.end() && now) {
        details << (*next->next < *now ? tr("“%1” was due %2.") : tr("The next is “%1”, %2."))
                       .arg(previewText(labelOf(*next), 60), ScoreCodec().relativeText(*next->next, *now));
    }
    if (!m_list.isWhole) {
        details << tr("Only the first %1 are listed.").arg(countText(maxSchedulesListed));
    }
    if (broken > 0) {
        banner().showMessage(
            Tone::Danger, countText(broken, tr("%1 schedule has stopped."), tr("%1 schedules have stopped.")),
            details.join(u' '));
    } else {
        banner().showMessage(Tone::Neutral,
                             schedules.isEmpty()
                                 ? tr("No schedule was found.")
                                 : countText(schedules.size(), tr("%1 schedule."), tr("%1 schedules.")),
                             details.join(u' '));
    }
}

void SchedulesView::showPage()
{
    const auto relative = [this](std::optional<double> time) {
        return time ? relativeCell({}, *time, source()->now()) : unknownCell();
    };
    const QList<TableRow> rows = mapped(
        m_list.schedules.mid(m_table->firstRow(), m_table->pageSize()), [&](const JobSchedule& schedule) {
            const TableCell stopped{(schedule.isBroken ? "▲ " : "") + schedule.stopReason,
                                    schedule.isBroken ? Colour::Danger : Colour::Muted};
            return TableRow{schedule.id,
                            {memberCell(labelOf(schedule)),
                             {schedule.rule},
                             schedule.zone.isEmpty() ? unknownCell() : memberCell(schedule.zone),
                             relative(schedule.last),
                             schedule.stopReason.isEmpty() ? relative(schedule.next) : stopped}};
        });
    m_table->setPage(rows, m_list.schedules.size());
}

void SchedulesView::showLanes()
{
    m_lastRuns.setDensity(
        densityOf(m_list.schedules, &JobSchedule::last, m_canvas->requestFor({}, m_lastRuns)));
    m_nextRuns.setDensity(
        densityOf(m_list.schedules, &JobSchedule::next, m_canvas->requestFor({}, m_nextRuns)));
    m_canvas->update();
}

void SchedulesView::showChosen()
{
    const QList<QByteArray> selected = m_table->selection();
    const auto chosen = std::ranges::find(m_list.schedules, selected.value(0), &JobSchedule::id);
    if (selected.isEmpty() || chosen == m_list.schedules.end()) {
        inspector().present(
            Details(tr("Schedules")).paragraph(tr("Select a schedule to see its times and its next job.")));
        return;
    }
    const auto timeText = [](std::optional<double> time) {
        return time ? ScoreCodec().pointText(*time) : tr("not stored");
    };
    Details details(previewText(labelOf(*chosen), 48));
    details.fact(tr("Id"), previewText(chosen->id))
        .fact(tr("Job"), previewText(chosen->name))
        .fact(tr("Rule"), chosen->rule)
        .fact(tr("Zone"),
              chosen->zone.isEmpty() ? tr("that of the process that runs it") : previewText(chosen->zone))
        .fact(tr("Last run"), timeText(chosen->last))
        .fact(tr("Next run"), chosen->stopReason.isEmpty() ? timeText(chosen->next) : chosen->stopReason);
    if (chosen->isBroken) {
        details.heading(tr("What to do"))
            .paragraph(descriptionOf(source()->address().library)
                           .remedyFor("schedule-stopped", source()->address()));
    }
    if (chosen->jobId) {
        details.link("nextJob", {tr("Show its next job"),
                                 [this, id = *chosen->jobId] { emit jobWanted(source()->address(), id); }});
    }
    inspector().present(details);
}

} // namespace scoreline::views
