#include "models/queues/search/record_walk.h"

#include "models/queues/status/library_code.h"

namespace scoreline::queues {
namespace {

constexpr qint64 firstRecordCount = 32;
constexpr qint64 maxRecordCount = 2000;
constexpr std::size_t batchesOnTheirWay = 3;

} // namespace

void JobRecords::forEach(const std::function<void(FoundJob&, const Reply&, const Reply&)>& visit)
{
    const Reply none;
    const auto replyAt = [&](qsizetype place) -> const Reply& {
        return place >= 0 && replies.at(place) ? *replies.at(place) : none;
    };
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        visit(jobs[index], replyAt(places.at(index).first), replyAt(places.at(index).second));
    }
}

RecordWalk::RecordWalk(Session& session, const DescribedQueue& queue, const CountedKey& key,
                       std::shared_ptr<const FieldReader> fields, bool readsErrors)
    : m_session(session), m_queue(queue), m_lane(key.searched.lane), m_fields(std::move(fields)),
      m_readsErrors(readsErrors), m_walk(walkOver(session, queue, key)),
      m_count(firstRecordCount, maxRecordCount)
{
}

Task<JobRecords> RecordWalk::next()
{
    while (!m_isAllSent && m_sent.size() < batchesOnTheirWay) {
        co_await sendBatch();
    }
    Result<JobRecords> records = co_await attempt(m_sent.front().join());
    m_sent.pop_front();
    co_return records;
}

Task<Done> RecordWalk::sendBatch()
{
    const Origin origin = co_await currentOrigin();
    if (m_listed.isEmpty()) {
        Task<QList<FoundJob>> page = m_nextPage ? m_nextPage->join() : m_walk->nextPage();
        m_listed = co_await std::move(page);
        m_isAllListed = m_walk->isFinished();
        // It is asked for before the records, so that it does not wait behind them.
        if (!m_isAllListed) {
            m_nextPage.emplace(m_walk->nextPage(), origin);
        }
    }
    const qsizetype count = std::min<qsizetype>(m_count.count(), m_listed.size());
    QList<FoundJob> jobs(std::move_iterator(m_listed.begin()), std::move_iterator(m_listed.begin() + count));
    m_listed.remove(0, count);
    m_isAllSent = m_isAllListed && m_listed.isEmpty();
    m_sent.emplace_back(readRecordsOf(std::move(jobs), m_isAllSent), origin);
    co_return Done{};
}

Task<JobRecords> RecordWalk::readRecordsOf(QList<FoundJob> jobs, bool isLast)
{
    JobRecords records{.jobs = std::move(jobs), .isLast = isLast};
    QList<Command> reads;
    reads.reserve(records.jobs.size());
    const auto add = [&reads](std::optional<Command> read) -> qsizetype {
        if (!read) {
            return -1;
        }
        reads.append(*std::move(read));
        return reads.size() - 1;
    };
    for (FoundJob& job : records.jobs) {
        job.lane = m_lane;
        if (job.id.isEmpty()) {
            job.id = m_queue.code->idOfMember(m_lane, job.item.member);
        }
        const qsizetype record = add(m_fields->readOf(job.id));
        records.places.emplaceBack(record, m_readsErrors ? add(m_queue.code->errorRead(m_queue, job)) : -1);
    }
    records.replies = co_await m_session.client.callEach(std::move(reads));
    qint64 bytes = 0;
    for (const Result<Reply>& reply : std::as_const(records.replies)) {
        // A key of another type is no job's record.
        if (!reply && reply.error().kind != ErrorKind::WrongType) {
            co_return fail(reply.error());
        }
        bytes += reply ? reply->byteCount() : 0;
    }
    m_count.adaptTo(bytes / std::max<qint64>(records.jobs.size(), 1));
    co_return records;
}

} // namespace scoreline::queues
