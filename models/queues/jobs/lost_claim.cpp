#include "models/queues/jobs/lost_claim.h"

#include "models/queues/jobs/job_record.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxLeasesRead = 5000;
/// The possible error in this program's estimate of the server's time.
constexpr std::chrono::seconds clockError(1);

} // namespace

Task<QList<ClaimedJob>> findLostClaim(Session& session, KeyFacts queue, SentClaim claim)
{
    co_await reconnect(session);
    const QueueKeys keys(queue.key);
    const double margin = queue.codec.isTime() ? queue.codec.lengthOf(Duration(clockError)) : 0;
    const double now = co_await session.clock.now(queue.codec);
    const Command readLeases("ZRANGE", keys.leases, claim.at + claim.lease - margin,
                             now + claim.lease + margin, "BYSCORE", "LIMIT", 0, maxLeasesRead, "WITHSCORES");
    const QList<Member> leases = membersOf(co_await session.client.call(readLeases));

    QList<Command> reads =
        mapped(leases, [&](const Member& lease) { return Command("HGET", keys.jobs, "job:" + lease.name); });
    const QList<Reply> records = co_await session.client.callAll(std::exchange(reads, {}));

    QList<ClaimedJob> jobs;
    for (qsizetype index = 0; index < leases.size(); ++index) {
        const std::optional<JobRecord> record = parseJobRecord(records[index].bytes, queue.codec);
        if (record && record->state == JobState::Claimed &&
            record->token.startsWith(claim.tokenPrefix + '-')) {
            jobs.append({.id = leases[index].name,
                         .token = record->token,
                         .attempt = record->attempt,
                         .deadline = leases[index].score});
            reads.append(Command("HGET", keys.jobs, "payload:" + leases[index].name));
        }
    }
    const QList<Reply> payloads = co_await session.client.callAll(reads);
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        jobs[index].payload = payloads[index].isNil() ? std::nullopt : std::optional(payloads[index].bytes);
    }
    co_return jobs;
}

} // namespace scoreline::queues
