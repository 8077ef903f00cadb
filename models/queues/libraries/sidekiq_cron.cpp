#include "models/queues/libraries/sidekiq_cron.h"

#include "models/base/values/bytes.h"
#include "models/base/values/raw_json.h"
#include "models/queues/status/worker_list.h"

#include <QRegularExpression>

namespace scoreline::queues {
namespace {

JobSchedule cronScheduleOf(const Reply& record)
{
    // The expression may end with a zone, and a time is like 2026-12-20 09:00:00 +0100.
    static const QRegularExpression zoned(R"(^(.*\S)\s+(UTC|[A-Z]\w+/[\w/+-]+)\z)");
    const QString cron = previewText(record.at(2).bytes);
    const QRegularExpressionMatch match = zoned.match(cron);
    const QByteArrayList last = record.at(5).bytes.split(' ');
    return {.queue = RawJson(record.at(3).bytes).text("queue"),
            .id = record.at(0).bytes,
            .name = record.at(1).bytes,
            .rule = match.hasMatch() ? match.captured(1) : cron,
            .zone = match.captured(2).toLatin1(),
            .last = last.size() > 1 ? millisecondsIn(last[0] + 'T' + last[1] +
                                                     (last.value(2) == "UTC" ? "Z" : last.value(2)))
                                    : std::nullopt,
            .stopReason = record.at(4).bytes == "disabled" ? tr("disabled") : QString()};
}

} // namespace

Task<ScheduleList> readSidekiqCronJobs(QueueReader& reader, QueueAddress queue)
{
    // Version 2 has a set for each namespace.
    QList<QByteArray> keys = co_await readNames(reader, queue.prefix + "cron_jobs");
    const QList<QByteArray> namespaced = co_await readNames(reader, queue.prefix + "cron_jobs:default");
    keys += namespaced;
    ReadBatch batch;
    for (const QByteArray& key : std::as_const(keys)) {
        batch.request(key, Command("HMGET", queue.prefix + key, "name", "klass", "cron", "message", "status",
                                   "last_enqueue_time"));
    }
    const BatchReplies records = co_await reader.read(batch);
    co_await records.checkAll();
    ScheduleList list{mapped(keys, [&](const QByteArray& key) { return cronScheduleOf(records.at(key)); })};
    list.schedules.removeIf([&](const JobSchedule& schedule) {
        return schedule.id.isEmpty() || (!queue.isInstallation() && schedule.queue != queue.name);
    });
    co_return list;
}

} // namespace scoreline::queues
