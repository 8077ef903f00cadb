#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/libraries/blocked_jobs.h"
#include "models/queues/libraries/bull.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace scoreline::queues {
namespace {

constexpr qint64 schedulesChecked = 100;
/// A scheduler's delayed job may be this many milliseconds off its own time.
constexpr double scheduleSlack = 2000;

/// Splits the key of a child's record, which may be in another queue.
BlockedJob childOf(const QByteArray& parent, const QByteArray& childKey, const QueueAddress& queue)
{
    const qsizetype end = childKey.startsWith(queue.prefix) ? childKey.indexOf(':', queue.prefix.size())
                                                            : childKey.lastIndexOf(':');
    const QByteArray name = childKey.left(std::max<qsizetype>(end, 0));
    return {parent, childKey.sliced(end + 1),
            name.startsWith(queue.prefix) ? name.sliced(queue.prefix.size()) : name};
}

Task<QList<QueueProblem>> findBlockedParents(QueueReader& reader, DescribedQueue queue)
{
    const auto lane = std::ranges::find_if(queue.lanes, [](const LibraryLane& each) {
        return each.state == JobState::Scheduled && !each.isReady && !each.meaning;
    });
    if (lane == queue.lanes.end()) {
        co_return QList<QueueProblem>();
    }
    ReadBatch batch;
    batch.request("total", lane->backingKeys.first().readSize());
    batch.request("parents", lane->backingKeys.first().readRange(0, blockedJobsChecked));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    const QList<Member> parents = membersOf(listed.at("parents"));
    const auto childrenKey = [&](const QByteArray& parent) {
        return queue.keyEndingIn(parent + ":dependencies");
    };
    for (const Member& parent : parents) {
        batch.request(parent.name, Command("SRANDMEMBER", childrenKey(parent.name), dependenciesChecked));
    }
    const BatchReplies children = co_await reader.readUnmeasured(batch);
    co_await children.checkAll();
    for (const Member& parent : parents) {
        for (const Reply& child : children.at(parent.name).items) {
            batch.request("child " + child.bytes,
                          Command("HMGET", child.bytes, "timestamp", "finishedOn", "failedReason"));
            // A child that has succeeded meanwhile has left the set.
            batch.request("awaited " + child.bytes,
                          Command("SISMEMBER", childrenKey(parent.name), child.bytes));
        }
    }
    const BatchReplies records = co_await reader.readUnmeasured(batch);
    co_await records.checkAll();
    QList<BlockedJob> blocked;
    for (const Member& parent : parents) {
        QList<QByteArray> keys = mapped(children.at(parent.name).items, &Reply::bytes);
        std::ranges::sort(keys);
        for (const QByteArray& key : std::as_const(keys)) {
            const Reply& record = records.at("child " + key);
            if (records.count("awaited " + key) == 1 && (record.at(0).isNil() || !record.at(1).isNil())) {
                blocked.append(childOf(parent.name, key, queue.address));
                blocked.last().error =
                    record.at(0).isNil() ? std::nullopt : std::optional(record.at(2).bytes);
            }
        }
    }
    co_return blockedProblem(blocked, tr("child"), lane - queue.lanes.begin(),
                             listed.count("total").value_or(0));
}

/// An entry of the set `repeat`.
struct Schedule {
    explicit Schedule(const Member& member) : id(member.name), label(member.name), due(member.score)
    {
        // Bull, and BullMQ before version 5.10, put the options into the member.
        static const QRegularExpression options(R"((?s)^(.*?):([^:]*):(\d*):(?:([^:]*):)?([^:]+)\z)");
        const QRegularExpressionMatch match = options.match(QString::fromLatin1(id));
        if (match.hasMatch()) {
            label = match.captured(1).toLatin1();
            job = label + match.captured(2).toLatin1();
            rule = match.captured(5).toLatin1();
            end = parseScore(match.captured(3).toLatin1());
        }
    }

    [[nodiscard]] QList<QByteArray> possibleJobIds() const
    {
        const auto md5 = [](const QByteArray& text) {
            return QCryptographicHash::hash(text, QCryptographicHash::Md5).toHex();
        };
        const QByteArray time = ':' + QByteArray::number(due, 'f', 0);
        QList<QByteArray> ids{"repeat:" + id + time};
        if (!job.isEmpty()) {
            ids << "repeat:" + md5(job + ':' + md5(id)) + time << "repeat:" + md5(job + md5(id)) + time;
        }
        return ids;
    }

    QByteArray id;
    QByteArray label;
    double due = 0;
    /// The same for schedules that add the same job.
    QByteArray job;
    QByteArray rule;
    std::optional<double> end;
    /// The library made its id from its options, so changing them adds a schedule.
    bool hasGeneratedId = true;
    bool isStopped = false;
};

void addScheduleReads(ReadBatch& batch, const DescribedQueue& queue, const Schedule& schedule,
                      qsizetype index)
{
    batch.request("options",
                  Command("HMGET", queue.keyEndingIn("repeat:" + schedule.id), "name", "data", "pattern",
                          "every", "endDate", "limit", "ic"),
                  index);
    batch.request("delayed",
                  Command("ZCOUNT", queue.keyEndingIn("delayed"),
                          queue.scoreOf(0, schedule.due - scheduleSlack),
                          queue.scoreOf(0, schedule.due + scheduleSlack)),
                  index);
    for (const QByteArray& id : schedule.possibleJobIds()) {
        batch.request("job " + id, Command("HMGET", queue.keyEndingIn(id), "timestamp", "finishedOn"));
    }
    batch.request("due", Command("ZSCORE", queue.keyEndingIn("repeat"), schedule.id), index);
}

void takeScheduleReads(Schedule& schedule, const BatchReplies& replies, qsizetype index, double now)
{
    const bool hasJob = std::ranges::any_of(schedule.possibleJobIds(), [&](const QByteArray& id) {
        return !replies.at("job " + id).at(0).isNil() && replies.at("job " + id).at(1).isNil();
    });
    const Reply& options = replies.at("options", index);
    if (!options.at(0).isNil()) {
        static const QRegularExpression md5("^[0-9a-f]{32}$");
        schedule.hasGeneratedId = QString::fromLatin1(schedule.id).contains(md5);
        schedule.label = schedule.hasGeneratedId ? options.at(0).bytes : schedule.id;
        schedule.job = options.at(0).bytes + options.at(1).bytes;
        schedule.rule = options.at(2).bytes + options.at(3).bytes;
        schedule.end = options.at(4).score();
    }
    const std::optional<double> limit = options.at(5).score();
    const bool hasEnded =
        schedule.end.value_or(infiniteScore) <= now || (limit && options.at(6).score() >= limit);
    // Only with a hash of its own is the id of a schedule's job certain.
    const bool mayHaveJob = hasJob || (options.at(0).isNil() && replies.count("delayed", index) > 0);
    schedule.isStopped = !mayHaveJob && !hasEnded && replies.at("due", index).score() == schedule.due;
}

std::optional<QueueProblem> stoppedScheduleProblem(QList<Schedule> schedules, const QByteArray& key,
                                                   double now)
{
    schedules.removeIf([](const Schedule& schedule) { return !schedule.isStopped; });
    if (schedules.isEmpty()) {
        return std::nullopt;
    }
    const Schedule& first = schedules.first();
    return QueueProblem{.cause = "schedule-stopped",
                        .severity = first.due < now ? Severity::Critical : Severity::Warning,
                        .headline = tr("The schedule “%1” has stopped.").arg(previewText(first.label, 60)),
                        .explanation = (first.due < now ? tr("It was due %1 and has no next job.")
                                                        : tr("It is due %1, but has no next job."))
                                           .arg(relativeTime(first.due, now)),
                        .evidence = {{tr("Schedule"), previewText(first.id)},
                                     {tr("Due"), ScoreCodec().pointText(first.due)},
                                     {tr("Stopped schedules"), countText(schedules.size())}},
                        .key = key};
}

std::optional<QueueProblem> duplicateScheduleProblem(const QList<Schedule>& schedules, const QByteArray& key)
{
    std::optional<QueueProblem> found;
    QHash<QByteArray, const Schedule*> byJob;
    for (const Schedule& schedule : schedules) {
        if (schedule.isStopped || schedule.job.isEmpty()) {
            continue;
        }
        const Schedule* other = std::exchange(byJob[schedule.job], &schedule);
        const bool isSameRule = other != nullptr && other->rule == schedule.rule;
        if (other == nullptr ||
            (!isSameRule && (found || !(schedule.hasGeneratedId || other->hasGeneratedId)))) {
            continue;
        }
        found = QueueProblem{
            .cause = "schedule-duplicated",
            .severity = isSameRule ? Severity::Warning : Severity::Note,
            .headline =
                (isSameRule ? tr("The schedule “%1” runs twice.") : tr("The job “%1” has two schedules."))
                    .arg(previewText(schedule.label, 60)),
            .explanation = isSameRule ? tr("Two schedules add the same job by the same rule, %1.")
                                            .arg(previewText(schedule.rule))
                                      : tr("Their rules are %1 and %2. One may be left from before a change.")
                                            .arg(previewText(other->rule), previewText(schedule.rule)),
            .evidence = {{tr("Schedule"), previewText(other->id)}, {tr("And"), previewText(schedule.id)}},
            .key = key};
    }
    return found;
}

Task<QList<QueueProblem>> findScheduleProblems(QueueReader& reader, DescribedQueue queue)
{
    const QByteArray key = queue.keyEndingIn("repeat");
    ReadBatch batch;
    batch.request("schedules", Command("ZRANGE", key, 0, schedulesChecked - 1, "WITHSCORES"));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    QList<Schedule> schedules =
        mapped(membersOf(listed.at("schedules")), [](const Member& member) { return Schedule(member); });
    for (qsizetype index = 0; index < schedules.size(); ++index) {
        addScheduleReads(batch, queue, schedules[index], index);
    }
    const BatchReplies replies = co_await reader.readUnmeasured(batch);
    co_await replies.checkAll();
    for (qsizetype index = 0; index < schedules.size(); ++index) {
        takeScheduleReads(schedules[index], replies, index, reader.realNow());
    }
    QList<QueueProblem> problems;
    for (const std::optional<QueueProblem>& problem :
         {stoppedScheduleProblem(schedules, key, reader.realNow()),
          duplicateScheduleProblem(schedules, key)}) {
        if (problem) {
            problems.append(*problem);
        }
    }
    co_return problems;
}

} // namespace

Task<QList<QueueProblem>> BullCode::findProblems(QueueReader& reader, DescribedQueue queue,
                                                 double /*now*/) const
{
    return findTogether(findBlockedParents(reader, queue), findScheduleProblems(reader, queue));
}

} // namespace scoreline::queues
