#include "models/queues/jobs/own_queue.h"

#include "models/queues/jobs/job_explanation.h"

namespace scoreline::queues {
namespace {

constexpr auto doneLane = static_cast<qsizetype>(JobState::Done);
constexpr auto deadLane = static_cast<qsizetype>(JobState::Dead);

QList<JobLane> lanesOf(const QueueKeys& keys, ScoreCodec codec)
{
    return {{JobState::Scheduled, tr("Scheduled"), tr("Due"), keys.scheduled, codec},
            {JobState::Claimed, tr("Claimed"), tr("Lease ends"), keys.leases, codec},
            {JobState::Done, tr("Done"), tr("Finished"), keys.done, codec},
            {JobState::Dead, tr("Dead"), tr("Failed"), keys.dead, codec}};
}

} // namespace

OwnQueue::OwnQueue(Session& session, const KeyFacts& queue)
    : JobSource(session, queue.codec, lanesOf(QueueKeys(queue.key), queue.codec)), m_keys(queue.key)
{
}

Task<QueueStatus> OwnQueue::readStatus()
{
    QueueStatus status{.now = now()};
    QList<Command> reads;
    for (const JobLane& lane : lanes()) {
        reads.append(Command("ZCARD", laneKey(m_keys, lane.state)));
    }
    const double upTo = status.now.value_or(0);
    reads << Command("ZCOUNT", m_keys.scheduled, "-inf", upTo)
          << Command("ZCOUNT", m_keys.leases, "-inf", upTo)
          << Command("ZRANGE", m_keys.scheduled, 0, 0, "WITHSCORES");
    const QList<Reply> replies = co_await session().sizes.readAll(reads);

    for (qsizetype lane = 0; lane < lanes().size(); ++lane) {
        status.laneSizes.append(replies[lane].integer);
    }
    if (status.now) {
        status.due = replies[4].integer;
        status.expiredLeases = replies[5].integer;
    }
    status.firstDue = replies[6].at(1).score();
    const QList<qsizetype> finished{doneLane, deadLane};
    status.finishedSoFar = co_await countFinished(finished);
    co_return status;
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
    const Reply records = co_await session().permissions.read(read);
    for (const MemberRow& row : members.rows) {
        Job job{.id = row.member.name, .state = lanes()[lane].state, .lane = lane, .time = row.member.score};
        if (const std::optional<JobRecord> record =
                parseJobRecord(records.at(page.jobs.size()).bytes, codec())) {
            record->fill(job);
        }
        page.jobs.append(job);
    }
    co_return page;
}

Task<Job> OwnQueue::readJob(QByteArray id)
{
    // The job can change lanes between these reads. Two lanes are read twice so that it is not missed.
    const QList<JobState> order{JobState::Claimed, JobState::Scheduled, JobState::Claimed,
                                JobState::Done,    JobState::Dead,      JobState::Scheduled};
    QList<Command> reads{Command("HMGET", m_keys.jobs, "job:" + id, "payload:" + id, "idempotency:" + id),
                         Command("ZCARD", m_keys.leases),
                         Command("ZRANGE", m_keys.done, -1, -1, "WITHSCORES")};
    const qsizetype firstLaneRead = reads.size();
    for (const JobState state : order) {
        reads << Command("ZSCORE", laneKey(m_keys, state), id)
              << Command("ZRANK", laneKey(m_keys, state), id);
    }
    const QList<Result<Reply>> replies = co_await session().permissions.readEach(reads);

    Job job{.id = id};
    for (qsizetype index = 0; index < order.size() && !job.lane; ++index) {
        const Reply score = co_await replies[firstLaneRead + 2 * index];
        if (!score.isNil()) {
            job.state = order[index];
            job.lane = static_cast<qsizetype>(job.state);
            job.time = score.score();
            const Result<Reply>& rank = replies[firstLaneRead + 2 * index + 1];
            job.rank = rank && !rank->isNil() ? std::optional(rank->integer) : std::nullopt;
        }
    }
    const Reply stored = co_await replies[0];
    job.payload = stored.at(1).isNil() ? std::nullopt : std::optional(stored.at(1).bytes);
    job.idempotencyKey = stored.at(2).bytes;

    JobEvidence evidence{.record = parseJobRecord(stored.at(0).bytes, codec()), .now = now()};
    if (evidence.record) {
        evidence.record->fill(job);
        job.state =
            !job.lane && evidence.record->state == JobState::Cancelled ? JobState::Cancelled : job.state;
    }
    if (replies[1] && replies[2]) {
        evidence.leases = replies[1]->integer;
        evidence.lastDoneAt = replies[2]->at(1).score();
    }
    job.why = explainJob(job, evidence, codec());
    co_return job;
}

} // namespace scoreline::queues
