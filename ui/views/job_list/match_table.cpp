#include "ui/views/job_list/match_table.h"

#include "models/base/decoding/content_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/descriptions/queue_names.h"
#include "ui/kit/view/score_cells.h"
#include "ui/views/job_list/job_text.h"

namespace scoreline::views {

using namespace queues;

namespace {

enum MatchColumn { MatchQueue, MatchJob, MatchState, MatchPayload, MatchError, MatchTime };

constexpr int widthForAllMatchColumns = 760;

} // namespace

MatchTable::MatchTable()
    : RowTable("matches", tr("Matching jobs"),
               {{tr("Queue"), 90},
                {tr("Job"), 110},
                {tr("State"), 90},
                {tr("Payload")},
                {tr("Error")},
                {tr("Time"), 96}})
{
    enableMultiSelection();
    connect(this, &RowTable::pageWanted, this, &MatchTable::readPage);
    connect(this, &RowTable::rowPicked, this, [this](const QByteArray& id) {
        if (selection().size() == 1 && m_jobs.contains(selection().first()) && !id.isEmpty()) {
            emit jobPicked(m_jobs[selection().first()]);
        }
    });
}

void MatchTable::setResult(const std::shared_ptr<const SearchResult>& result)
{
    m_reading.cancel();
    m_result = result;
    m_rowToChoose.reset();
    m_hasErrors = false;
    clearSelection();
    m_jobs.clear();
    scrollToRow(0);
    setPage({}, 0);
    fitColumns();
}

void MatchTable::readPage()
{
    if (m_result) {
        m_reading.start(m_result->jobs().read(firstRow(), pageSize()),
                        [this](const Result<QList<FoundJob>>& jobs) {
                            jobs ? showPage(*jobs) : setEmptyText(jobs.error().message());
                        });
    }
}

void MatchTable::chooseRow(qint64 row)
{
    m_rowToChoose = row;
    scrollToRow(std::clamp(firstRow(), row - pageSize() + 1, row));
    readPage();
}

QList<FoundJob> MatchTable::selectedJobs() const
{
    QList<QByteArray> ids = selection();
    ids.removeIf([this](const QByteArray& id) { return !m_jobs.contains(id); });
    return mapped(ids, [this](const QByteArray& id) { return m_jobs[id]; });
}

void MatchTable::showPage(const QList<FoundJob>& jobs)
{
    QHash<QByteArray, FoundJob> kept;
    for (const FoundJob& job : selectedJobs() + jobs) {
        kept.insert(rowOf(job).id, job);
        m_hasErrors = m_hasErrors || !job.error.isEmpty();
    }
    m_jobs = kept;
    fitColumns();
    const qint64 first = firstRow();
    setPage(mapped(jobs, [this](const FoundJob& job) { return rowOf(job); }), m_result->jobs().size());
    const qint64 place = std::exchange(m_rowToChoose, std::nullopt).value_or(-1) - first;
    if (place >= 0 && place < jobs.size()) {
        clearSelection();
        select(rowOf(jobs[place]).id);
        emit jobPicked(jobs[place]);
    }
}

TableRow MatchTable::rowOf(const FoundJob& job) const
{
    const JobSearch& search = m_result->search();
    const DescribedQueue& queue = search.queues()[job.queue];
    const LibraryLane& lane = queue.lanes[job.lane];
    const QString text = QString::fromUtf8(search.filter().text);
    const Job shown{.id = job.id,
                    .name = job.name,
                    .state = lane.state,
                    .libraryState = lane.shown.title.section(u',', 0, 0)};
    TableCell name = nameCell(shown);
    name.highlight = text;
    return {search.queues().size() > 1 ? keyOf(queue.address) + ' ' + queue.address.group + ' ' + job.id
                                       : job.id,
            {{qualifiedNameOf(addressOf(job, queue))},
             name,
             stateCell(shown, std::nullopt),
             payloadCell(job.payload, text),
             errorCell(job.error, text),
             job.time ? shortTimeCell(search.codec(), *job.time) : unknownCell()}};
}

void MatchTable::resizeEvent(QResizeEvent* /*event*/)
{
    fitColumns();
}

void MatchTable::fitColumns()
{
    if (!m_result) {
        return;
    }
    const JobSearch& search = m_result->search();
    const bool hasOneState = search.filter().onlyFailures && m_result->laneCounts().size() <= 1;
    setColumnShown(MatchQueue, search.sources().size() > 1 || search.sources().value(0) == nullptr ||
                                   search.sources().first()->address().isInstallation());
    setColumnShown(MatchState, !hasOneState);
    setColumnShown(MatchError, m_hasErrors);
    setColumnShown(MatchTime, width() >= widthForAllMatchColumns || hasOneState || !m_hasErrors);
    const QString heading = search.filter().onlyFailures ? tr("Failed") : tr("Time");
    setColumnTitle(MatchTime, search.codec().isTime() ? withZone(heading) : heading);
}

} // namespace scoreline::views
