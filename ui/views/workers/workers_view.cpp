#include "ui/views/workers/workers_view.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/job_list/job_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

constexpr qsizetype heldJobsLinked = 30;

QByteArray rowIdOfWorker(const WorkerRow& entry)
{
    return entry.worker.name + ' ' + entry.worker.address + ' ' + entry.worker.queues.join(',');
}

QString workerTitle(const WorkerRow& entry)
{
    const QueueWorker& worker = entry.worker;
    QStringList parts{previewText(worker.name), previewText(worker.address),
                      worker.count > 1 ? tr("%1 processes").arg(countText(worker.count)) : QString()};
    parts.removeAll(QString());
    return parts.isEmpty() ? tr("(workers without a name)") : parts.join(" · ");
}

TableCell workerStateCell(const WorkerRow& entry)
{
    if (entry.worker.isQuiet) {
        return {tr("quiet"), Colour::Warning};
    }
    if (!entry.jobs.isEmpty() || entry.worker.isBusy) {
        return {tr("■ working"), Colour::Lease};
    }
    return {entry.worker.address.isEmpty() ? tr("○ idle") : tr("○ connected"), Colour::Accent};
}

QString heldText(const Job& job, const JobSource& source)
{
    const std::optional<double> now = source.now();
    return nameCell(job).text +
           (job.claimedAt && now
                ? ", " + tr("for %1").arg(source.codec().lengthText(std::max(*now - *job.claimedAt, 0.0)))
                : QString());
}

} // namespace

WorkersView::WorkersView(ViewContext& context)
    : QueueView(context), m_workerTable(new RowTable("workerList", tr("Workers"),
                                                     {{tr("Worker")},
                                                      {tr("State"), 110},
                                                      {tr("Last seen"), 110},
                                                      {tr("Jobs"), 60, true},
                                                      {tr("Holds")}})),
      m_timeTable(new RowTable("jobTimes", tr("Wait and run times"),
                               {{tr("Job name")},
                                {tr("Jobs"), 70, true},
                                {tr("Median wait"), 105, true},
                                {tr("p99 wait"), 95, true},
                                {tr("Median run"), 105, true},
                                {tr("p99 run"), 95, true}})),
      m_workerPoller(
          2s, [this] { return readWorkerTable(source()); },
          [this](const Result<WorkerTable>& table) {
              m_workers = table ? *table : m_workers;
              table ? showWorkers() : showReadProblem(table.error());
          }),
      m_timePoller(
          30s, [this] { return readJobTimes(source()); },
          [this](const Result<JobTimes>& times) {
              m_times = times;
              showTimes();
          })
{
    addPoller(m_workerPoller);
    addPoller(m_timePoller);
    QLabel* heading = plainLabel(tr("Wait and run times of the last jobs to finish"), "heading");
    heading->setFont(themeFont(Font::SmallStrong));
    addItems(content(), {&guard(), &notice(), {m_workerTable, 1}, heading, {m_timeTable, 1}});
    connect(m_workerTable, &RowTable::pageWanted, this, &WorkersView::showWorkers);
    connect(m_workerTable, &RowTable::rowPicked, this, &WorkersView::showChosen);
    connect(m_timeTable, &RowTable::pageWanted, this, &WorkersView::showTimes);
}

void WorkersView::queueOpened()
{
    m_workers.reset();
    m_times.reset();
    m_workerTable->clearSelection();
    showWorkers();
    showTimes();
}

void WorkersView::showWorkers()
{
    const QList<WorkerRow> all = m_workers.value_or(WorkerTable()).rows;
    const QList<TableRow> rows =
        mapped(all.mid(m_workerTable->firstRow(), m_workerTable->pageSize()), [this](const WorkerRow& entry) {
            const std::optional<double> seen = entry.worker.heartbeat;
            const double now = source()->reader().realNow();
            return TableRow{rowIdOfWorker(entry),
                            {{workerTitle(entry)},
                             workerStateCell(entry),
                             seen ? relativeCell({}, std::min(*seen, now), now) : unknownCell(),
                             entry.jobs.isEmpty() ? unknownCell() : TableCell{countText(entry.jobs.size())},
                             {entry.jobs.isEmpty() ? QString() : heldText(entry.jobs.first(), *source())}}};
        });
    m_workerTable->setEmptyText(m_workers ? tr("No worker is listed, and no job is running.") : QString());
    m_workerTable->setPage(rows, all.size());
    showAnswer();
    showChosen();
}

void WorkersView::showTimes()
{
    const QList<WaitAndRun> all = m_times && *m_times ? (*m_times)->rows() : QList<WaitAndRun>();
    const QList<TableRow> rows =
        mapped(all.mid(m_timeTable->firstRow(), m_timeTable->pageSize()), [](const WaitAndRun& times) {
            return TableRow{times.name,
                            mapped(times.cells(), [](const QString& text) { return TableCell{text}; })};
        });
    if (m_times) {
        m_timeTable->setEmptyText(*m_times ? tr("No finished job with its times is stored.")
                                           : m_times->error().message());
    }
    m_timeTable->setPage(rows, all.size());
    showAnswer();
}

void WorkersView::showAnswer()
{
    if (!m_workers) {
        return;
    }
    const std::optional<qint64> connected = m_workers->connected;
    const QString running = m_workers->running == 0 ? tr("No job is running.")
                                                    : countText(m_workers->running, tr("%1 job is running."),
                                                                tr("%1 jobs are running."));
    QString headline = running;
    if (connected) {
        headline = (connected == 0 ? tr("No worker is connected.")
                                   : countText(*connected, tr("%1 worker is connected."),
                                               tr("%1 workers are connected."))) +
                   u' ' + running;
    }
    const bool isStuck = connected == 0 && status().value_or(QueueStatus()).waiting > 0;
    banner().showMessage(
        isStuck ? Tone::Danger : Tone::Neutral, headline,
        (QStringList{m_times && *m_times ? (*m_times)->text() : QString()} + m_workers->remarks)
            .join(u' ')
            .trimmed());
}

void WorkersView::showChosen()
{
    const QList<WorkerRow> all = m_workers.value_or(WorkerTable()).rows;
    const auto chosen = std::ranges::find(all, m_workerTable->selection().value(0), rowIdOfWorker);
    if (chosen == all.end()) {
        inspector().present(
            Details(tr("Workers"))
                .paragraph(tr("Select a worker to see the jobs that it holds."))
                .heading(tr("Wait and run times"))
                .paragraph(tr(
                    "A job waits from when it is ready until a worker takes it. The times are of each job's "
                    "last "
                    "attempt, from what the library has stored. 99 of 100 jobs took no longer than p99.")));
        return;
    }
    Details details(workerTitle(*chosen));
    if (!chosen->worker.queues.isEmpty()) {
        details.fact(tr("Queues"), previewText(chosen->worker.queues.join(", "), 300));
    }
    if (!chosen->isListed) {
        details.paragraph(
            tr("These jobs do not say which of the connected workers holds them, or that worker is gone."));
    }
    details.heading(countText(chosen->jobs.size(), tr("Holds %1 job"), tr("Holds %1 jobs")));
    for (const Job& job : chosen->jobs.mid(0, heldJobsLinked)) {
        details.link("heldJob", {heldText(job, *source()),
                                 [this, id = job.id] { emit jobWanted(source()->address(), id); }});
    }
    inspector().present(details);
}

} // namespace scoreline::views
