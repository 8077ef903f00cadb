#include "app/cli/job_commands.h"
#include "app/cli/output.h"
#include "models/base/async/concurrent_task.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/queues/details/job_times.h"
#include "models/queues/details/schedules.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace queues;

namespace {

double millisecondsOf(Duration length)
{
    return secondsOf(length) * 1000;
}

QJsonObject timesJson(const WaitAndRun& times)
{
    const auto jsonOf = [](const Percentiles& figures) {
        return QJsonObject{
            {"p50", figures.jobs > 0 ? QJsonValue(millisecondsOf(figures.median)) : QJsonValue()},
            {"p99", figures.jobs > 0 ? QJsonValue(millisecondsOf(figures.p99)) : QJsonValue()},
            {"jobs", figures.jobs}};
    };
    return {{"wait_ms", jsonOf(times.wait)}, {"run_ms", jsonOf(times.run)}};
}

Task<Outcome> jobStats(Invocation& call)
{
    const health::FoundQueues found = co_await openQueues(call);
    const JobTimes times = co_await readJobTimes(found.sources.first());
    QJsonObject json = timesJson(times.all);
    json["finished_per_second"] = orNull(times.finishedPerSecond);
    json["empty_in_ms"] =
        times.emptyIn ? QJsonValue(std::round(millisecondsOf(*times.emptyIn))) : QJsonValue();
    json["names"] = mappedTo<QJsonArray>(times.byName, [](const WaitAndRun& named) {
        QJsonObject entry = timesJson(named);
        putBytes(entry, "name", named.name);
        return entry;
    });
    const QList<QStringList> rows = mapped(times.rows(), &WaitAndRun::cells);
    const QString table = tableText(
        {tr("Name"), tr(">Jobs"), tr(">Median wait"), tr(">p99 wait"), tr(">Median run"), tr(">p99 run")},
        rows);
    co_return Outcome{json, (rows.isEmpty() ? QString() : table) + times.text() + u'\n'};
}

Task<Outcome> jobSchedules(Invocation& call)
{
    const health::FoundQueues found = co_await openQueues(call);
    std::vector<Task<ScheduleList>> reads;
    for (const std::shared_ptr<JobSource>& source : found.sources) {
        reads.push_back(readSchedulesOf(source));
    }
    const QList<Result<ScheduleList>> lists = co_await runTogether(std::move(reads));
    const KeyFacts axis;
    bool isComplete = found.gaps.isEmpty();
    QJsonArray entries;
    QList<QStringList> rows;
    for (const Result<ScheduleList>& read : lists) {
        const ScheduleList list = co_await read;
        isComplete = isComplete && list.isWhole;
        for (const JobSchedule& schedule : list.schedules) {
            QJsonObject entry{
                {"rule", schedule.rule},
                {"zone", schedule.zone.isEmpty() ? QJsonValue() : QString::fromUtf8(schedule.zone)},
                {"next", timeJson(schedule.next ? axis.timeOf(*schedule.next) : std::nullopt)},
                {"last", timeJson(schedule.last ? axis.timeOf(*schedule.last) : std::nullopt)},
                {"stopped", !schedule.stopReason.isEmpty()}};
            putBytes(entry, "queue", schedule.queue);
            putBytes(entry, "id", schedule.id);
            putBytes(entry, "name", schedule.name);
            entries.append(entry);
            rows.append({previewText(schedule.queue), previewText(schedule.id, 60), schedule.rule,
                         previewText(schedule.zone), schedule.last ? timeCell(axis, *schedule.last) : "-",
                         schedule.next ? timeCell(axis, *schedule.next) : "-", schedule.stopReason});
        }
    }
    const QString table = tableText(
        {tr("Queue"), tr("Schedule"), tr("Rule"), tr("Zone"), tr("Last"), tr("Next"), tr("Stopped")}, rows);
    co_return Outcome{
        {{"schedules", entries}, {"complete", isComplete}},
        (rows.isEmpty() ? tr("No schedule of BullMQ, Bull or sidekiq-cron was found.\n") : table) +
            (isComplete ? QString() : tr("Some may be missing.\n"))};
}

} // namespace

QList<CliCommand> jobReportCommands()
{
    return {
        {{"job stats",
          tr("Show a queue's wait and run times and its throughput"),
          {queueParameter(), groupParameter()}},
         jobStats},
        {{"job schedules", tr("List cron and repeating jobs"), {optionalQueueParameter()}}, jobSchedules}};
}

} // namespace scoreline::app
