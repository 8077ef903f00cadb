#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/queues/libraries/bull.h"

#include <QCryptographicHash>
#include <QRegularExpression>

namespace scoreline::queues {
namespace {

constexpr qint64 schedulesChecked = 100;
/// A scheduler's delayed job may be this many milliseconds off its own time.
constexpr double scheduleSlack = 2000;

/// An entry of the set `repeat`.
struct Schedule {
    explicit Schedule(const Member& member) : id(member.name), label(member.name), due(member.score)
    {
        // Bull, and BullMQ before version 5.10, put the options into the member.
        static const QRegularExpression options(R"((?s)^(.*?):([^:]*):(\d*):(?:([^:]*):)?([^:]+)\z)");
        const QRegularExpressionMatch match = options.match(QString::fromLatin1(id));
        if (match.hasMatch()) {
            name = label = match.captured(1).toLatin1();
            zone = match.captured(4).toLatin1();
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
    bool hasEnded = false;
    QByteArray name;
    QByteArray zone;
    /// The job of its next run, and when the run before that started.
    std::optional<QByteArray> jobId;
    std::optional<double> lastRun;
};

void addScheduleReads(ReadBatch& batch, const DescribedQueue& queue, const Schedule& schedule,
                      qsizetype index)
{
    batch.request("options",
                  Command("HMGET", queue.keyEndingIn("repeat:" + schedule.id), "name", "data", "pattern",
                          "every", "endDate", "limit", "ic", "tz"),
                  index);
    batch.request("delayed",
                  Command("ZCOUNT", queue.keyEndingIn("delayed"),
                          queue.scoreOf(0, schedule.due - scheduleSlack),
                          queue.scoreOf(0, schedule.due + scheduleSlack)),
                  index);
    for (const QByteArray& id : schedule.possibleJobIds()) {
        batch.request("job " + id,
                      Command("HMGET", queue.keyEndingIn(id), "timestamp", "finishedOn", "opts"));
    }
    batch.request("due", Command("ZSCORE", queue.keyEndingIn("repeat"), schedule.id), index);
}

void takeScheduleReads(Schedule& schedule, const BatchReplies& replies, qsizetype index, double now)
{
    for (const QByteArray& id : schedule.possibleJobIds()) {
        const Reply& job = replies.at("job " + id);
        if (!job.at(0).isNil() && job.at(1).isNil()) {
            // A worker adds the next job as it takes the one before.
            const bool isFirst =
                RawJson(RawJson(job.at(2).bytes).raw("repeat")).number("count").value_or(1) <= 1;
            schedule.jobId = id;
            schedule.lastRun = isFirst ? std::nullopt : job.at(0).score();
        } else if (!job.at(1).isNil()) {
            schedule.lastRun = schedule.due;
        }
    }
    const Reply& options = replies.at("options", index);
    if (!options.at(0).isNil()) {
        static const QRegularExpression md5("^[0-9a-f]{32}$");
        schedule.hasGeneratedId = QString::fromLatin1(schedule.id).contains(md5);
        schedule.label = schedule.hasGeneratedId ? options.at(0).bytes : schedule.id;
        schedule.job = options.at(0).bytes + options.at(1).bytes;
        schedule.rule = options.at(2).bytes + options.at(3).bytes;
        schedule.end = options.at(4).score();
        schedule.name = options.at(0).bytes;
        schedule.zone = options.at(7).bytes;
    }
    const std::optional<double> limit = options.at(5).score();
    schedule.hasEnded =
        schedule.end.value_or(infiniteScore) <= now || (limit && options.at(6).score() >= limit);
    // Only with a hash of its own is the id of a schedule's job certain.
    const bool mayHaveJob = schedule.jobId || (options.at(0).isNil() && replies.count("delayed", index) > 0);
    schedule.isStopped =
        !mayHaveJob && !schedule.hasEnded && replies.at("due", index).score() == schedule.due;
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

Task<QList<Schedule>> readBullSchedules(QueueReader& reader, DescribedQueue queue, qint64 count)
{
    ReadBatch batch;
    batch.request("schedules", Command("ZRANGE", queue.keyEndingIn("repeat"), 0, count - 1, "WITHSCORES"));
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
    co_return schedules;
}

JobSchedule jobScheduleOf(const Schedule& schedule, const QByteArray& queue)
{
    const std::optional<double> interval = parseScore(schedule.rule);
    const bool isOver = schedule.hasEnded && !schedule.jobId;
    const QString stopReason = isOver ? tr("ended") : QString();
    return {.queue = queue,
            .id = schedule.hasGeneratedId ? schedule.id : schedule.label,
            .name = schedule.name == "__default__" ? QByteArray() : schedule.name,
            .rule = interval ? tr("every %1").arg(ScoreCodec().lengthText(*interval))
                             : previewText(schedule.rule),
            .zone = schedule.zone,
            .next = schedule.isStopped || isOver ? std::nullopt : std::optional(schedule.due),
            .last = schedule.lastRun,
            .jobId = schedule.jobId,
            .stopReason = schedule.isStopped ? tr("has no next job") : stopReason,
            .isBroken = schedule.isStopped};
}

} // namespace

Task<QList<QueueProblem>> findScheduleProblems(QueueReader& reader, DescribedQueue queue)
{
    const QByteArray key = queue.keyEndingIn("repeat");
    const QList<Schedule> schedules = co_await readBullSchedules(reader, queue, schedulesChecked);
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

Task<ScheduleList> BullCode::readSchedules(QueueReader& reader, DescribedQueue queue) const
{
    const QList<Schedule> schedules = co_await readBullSchedules(reader, queue, maxSchedulesListed + 1);
    co_return ScheduleList{
        mapped(schedules.mid(0, maxSchedulesListed),
               [&](const Schedule& schedule) { return jobScheduleOf(schedule, queue.address.name); }),
        schedules.size() <= maxSchedulesListed};
}

} // namespace scoreline::queues
