#include "models/jobs/job_lens.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace scoreline {
namespace {

QString safeText(const QJsonValue& value)
{
    return previewText(value.toString().toUtf8(), 60);
}

std::optional<JobRecord> parseRecord(const Reply& reply)
{
    const QJsonObject object = QJsonDocument::fromJson(reply.bytes).object();
    if (object.isEmpty()) {
        return std::nullopt;
    }
    JobRecord record{.attempt = object["attempt"].toInteger(),
                     .maxAttempts = object["max_attempts"].toInteger(),
                     .owner = safeText(object["owner"]),
                     .claimedAt = parseScore(object["claimed_at"].toString().toUtf8())};
    for (const QJsonValueConstRef entry : object["story"].toArray()) {
        const QJsonObject event = entry.toObject();
        record.story.append({parseScore(event["at"].toString().toUtf8()).value_or(0),
                             safeText(event["event"]), safeText(event["owner"])});
    }
    return record;
}

QString explainScheduled(const Job& job, ScoreCodec codec, std::optional<double> now)
{
    const QString due = codec.pointText(job.score);
    if (!now) {
        return tr("It is due at %1. Set now by hand to tell whether that has come.").arg(due);
    }
    if (job.score > *now) {
        return tr("It is not due yet. It falls due %1, at %2.").arg(codec.relativeText(job.score, *now), due);
    }
    const QString waiting =
        tr("It fell due %1 and waits for a claim.").arg(codec.relativeText(job.score, *now));
    if (!job.rank) {
        return waiting;
    }
    return waiting + u' ' +
           (*job.rank == 0
                ? tr("It is next.")
                : countText(*job.rank, tr("%1 job is ahead of it."), tr("%1 jobs are ahead of it.")));
}

QString explainClaimed(const Job& job, ScoreCodec codec, std::optional<double> now)
{
    const JobRecord record = job.record.value_or(JobRecord());
    const QString owner = record.owner.isEmpty() ? tr("A worker") : record.owner;
    if (!now || job.score > *now) {
        return tr("%1 holds it under a lease that ends at %2.").arg(owner, codec.pointText(job.score));
    }
    return tr("%1 claimed it and did not answer. The lease ran out %2.")
               .arg(owner, codec.relativeText(job.score, *now)) +
           u' ' +
           (job.record && record.attempt >= record.maxAttempts
                ? tr("That was its last attempt, so recovering it marks it dead.")
                : tr("It runs again once it is recovered."));
}

} // namespace

QString StoryEvent::text() const
{
    if (event == "claimed" && !owner.isEmpty()) {
        return tr("claimed by %1").arg(owner);
    }
    if (event == "recovered") {
        return tr("lease ran out; recovered");
    }
    return event == "died" ? tr("last lease ran out; dead") : event;
}

Task<QueueStatus> readQueueStatus(Session& session, KeyFacts queue)
{
    const QueueKeys keys(queue.key);
    const Result<double> now = session.clock.now(queue.codec);
    const QByteArray upToNow = now ? scoreText(*now) : exclusiveBound(-infiniteScore);
    const QList<Command> reads{Command("ZCARD", keys.scheduled),
                               Command("ZCOUNT", keys.scheduled, "-inf", upToNow),
                               Command("ZCARD", keys.leases),
                               Command("ZCOUNT", keys.leases, "-inf", upToNow),
                               Command("ZCARD", keys.done),
                               Command("ZCARD", keys.dead),
                               Command("ZRANGE", keys.scheduled, 0, 0, "WITHSCORES")};
    const QList<Reply> replies = co_await session.client.callAll(reads);
    co_return QueueStatus{.now = valueOf(now),
                          .scheduled = replies[0].integer,
                          .due = replies[1].integer,
                          .claimed = replies[2].integer,
                          .expiredLeases = replies[3].integer,
                          .done = replies[4].integer,
                          .dead = replies[5].integer,
                          .firstDue = replies[6].at(1).score()};
}

Task<Job> readJob(Session& session, KeyFacts queue, QByteArray id)
{
    const QueueKeys keys(queue.key);
    // A transition can run between two of these reads. The lanes are read twice, so that it is not missed.
    const QList<JobState> lanes{JobState::Claimed, JobState::Scheduled, JobState::Claimed,
                                JobState::Done,    JobState::Dead,      JobState::Scheduled};
    QList<Command> reads;
    for (const JobState lane : lanes) {
        reads.append(Command("ZSCORE", keys.laneOf(lane), id));
    }
    reads << Command("HMGET", keys.jobs, "job:" + id, "payload:" + id, "idempotency:" + id)
          << Command("ZRANK", keys.scheduled, id);
    const QList<Result<Reply>> replies = co_await session.client.callEach(reads);

    Job job{.id = id};
    for (qsizetype index = 0; index < lanes.size() && job.state == JobState::Missing; ++index) {
        const Reply score = co_await replies[index];
        if (!score.isNil()) {
            job.state = lanes[index];
            job.score = score.score().value_or(0);
        }
    }
    const Reply stored = co_await replies[lanes.size()];
    job.record = parseRecord(stored.at(0));
    job.payload = stored.at(1).isNil() ? std::nullopt : std::optional(stored.at(1).bytes);
    job.idempotencyKey = stored.at(2).bytes;
    if (replies.last() && !replies.last()->isNil()) {
        job.rank = replies.last()->integer;
    }
    co_return job;
}

Task<JobPage> readJobPage(Session& session, JobState lane, PageRequest request)
{
    const QueueKeys keys(request.key);
    request.key = keys.laneOf(lane);
    const MemberPage members = co_await readPage(session, request);
    JobPage page{.total = members.inRange, .offset = members.offset};
    if (members.rows.isEmpty()) {
        co_return page;
    }
    Command read("HMGET", keys.jobs);
    for (const MemberRow& row : members.rows) {
        read.add(QByteArray("job:" + row.member.name));
    }
    const Reply records = co_await session.client.call(read);
    for (const MemberRow& row : members.rows) {
        page.jobs.append({.id = row.member.name,
                          .state = lane,
                          .score = row.member.score,
                          .record = parseRecord(records.at(page.jobs.size()))});
    }
    co_return page;
}

QString explainJob(const Job& job, ScoreCodec codec, std::optional<double> now)
{
    switch (job.state) {
    case JobState::Scheduled:
        return explainScheduled(job, codec, now);
    case JobState::Claimed:
        return explainClaimed(job, codec, now);
    case JobState::Done:
        return tr("It was completed at %1.").arg(codec.pointText(job.score));
    case JobState::Dead:
        return tr("Its last attempt's lease ran out. It has been dead since %1.")
            .arg(codec.pointText(job.score));
    case JobState::Missing:
        break;
    }
    if (job.record) {
        return tr("Its record is there, but it is in no lane: another program has unlisted it. It can be "
                  "enqueued again.");
    }
    return tr(
        "The queue has no job with this id. It was never enqueued, was removed, or finished so long ago "
        "that it has been forgotten.");
}

} // namespace scoreline
