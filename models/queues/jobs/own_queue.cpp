#include "models/queues/jobs/own_queue.h"

#include "models/keys/session/read_batch.h"
#include "models/queues/jobs/job_explanation.h"
#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

DescribedQueue describeOwnQueue(const KeyFacts& facts)
{
    DescribedQueue queue = describeQueue({.library = ownLibrary, .name = facts.key});
    queue.codec = facts.codec;
    queue.isGuess = facts.roleIsGuess();
    for (LibraryLane& lane : queue.lanes) {
        lane.shown.codec = facts.codec;
        lane.shown.title = tr(lane.title.toLatin1().constData());
    }
    return queue;
}

} // namespace

OwnQueue::OwnQueue(const std::shared_ptr<QueueReader>& reader, const KeyFacts& queue)
    : OwnQueue(reader, describeOwnQueue(queue))
{
}

OwnQueue::OwnQueue(const std::shared_ptr<QueueReader>& reader, const DescribedQueue& queue)
    : JobSource(reader, queue.address, queue.codec, queue.shownLanes()), m_queue(queue),
      m_keys(queue.address.name), m_status(reader, queue, trend())
{
}

Task<QueueStatus> OwnQueue::readStatus()
{
    return m_status.read();
}

Task<JobPage> OwnQueue::readJobs(qsizetype lane, PageRequest request)
{
    const MemberPage members = co_await readMembers(lane, request);
    JobPage page{.total = members.inRange, .offset = members.offset};
    if (members.rows.isEmpty()) {
        co_return page;
    }
    Command read("HMGET", m_keys.jobs);
    for (const MemberRow& row : members.rows) {
        read.add(QByteArray("job:" + row.member.name));
    }
    ReadBatch batch;
    batch.request("records", read);
    for (qsizetype index = 0; request.withContent && index < members.rows.size(); ++index) {
        batch.requestField("payload", m_keys.jobs, "payload:" + members.rows[index].member.name, maxRowBytes,
                           index);
    }
    const BatchReplies replies = co_await batch.send(session().sizes);
    if (const std::optional<Error> failure = replies.failure("records")) {
        co_return fail(*failure);
    }
    const Reply& records = replies.at("records");
    for (const MemberRow& row : members.rows) {
        Job job{.id = row.member.name,
                .state = lanes()[lane].state,
                .lane = lane,
                .time = row.member.score,
                .place = {*lanes()[lane].key, row.member.name, row.member.score}};
        if (const std::optional<JobRecord> record =
                parseJobRecord(records.at(page.jobs.size()).bytes, codec())) {
            record->fill(job);
        }
        job.excerpt = replies.at("payload", page.jobs.size()).bytes;
        page.jobs.append(job);
    }
    co_return co_await withExcerpts(page);
}

Task<Job> OwnQueue::readJob(QByteArray id)
{
    // The job can change lanes between these reads. Two lanes are read twice so that it is not missed.
    const QList<JobState> order{JobState::Claimed, JobState::Scheduled, JobState::Claimed,
                                JobState::Done,    JobState::Dead,      JobState::Scheduled};
    ReadBatch batch;
    Result<Reply> fields;
    batch.requestInto(Command("HMGET", m_keys.jobs, "job:" + id, "payload:" + id, "idempotency:" + id),
                      fields);
    batch.request("leases", Command("ZCARD", m_keys.leases));
    batch.request("last done", Command("ZRANGE", m_keys.done, -1, -1, "WITHSCORES"));
    for (qsizetype index = 0; index < order.size(); ++index) {
        batch.request("score", Command("ZSCORE", laneKey(m_keys, order[index]), id), index);
        batch.request("rank", Command("ZRANK", laneKey(m_keys, order[index]), id), index);
    }
    const BatchReplies replies = co_await batch.send(session().sizes);

    Job job{.id = id};
    for (qsizetype index = 0; index < order.size() && !job.lane; ++index) {
        if (const std::optional<Error> failure = replies.failure("score", index)) {
            co_return fail(*failure);
        }
        if (const Reply& score = replies.at("score", index); !score.isNil()) {
            job.state = order[index];
            job.lane = static_cast<qsizetype>(job.state);
            job.time = score.score();
            job.place = {laneKey(m_keys, job.state), id, job.time};
            job.rank = replies.count("rank", index);
        }
    }

    const Reply stored = co_await fields;
    job.payload = stored.at(1).isNil() ? std::nullopt : std::optional(stored.at(1).bytes);
    job.idempotencyKey = stored.at(2).bytes;

    JobEvidence evidence{.record = parseJobRecord(stored.at(0).bytes, codec()), .now = now()};
    if (evidence.record) {
        evidence.record->fill(job);
        job.attempts =
            m_queue.code->attemptsIn(JobFields(*m_queue.library, stored.at(0).bytes, {}), job.state);
        job.state =
            !job.lane && evidence.record->state == JobState::Cancelled ? JobState::Cancelled : job.state;
    }
    if (!replies.failure("last done")) {
        evidence.leases = replies.count("leases");
        evidence.lastDoneAt = replies.at("last done").at(1).score();
    }
    job.why = explainJob(job, evidence, codec());
    co_return job;
}

} // namespace scoreline::queues
