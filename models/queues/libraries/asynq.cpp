#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxServers = 500;
constexpr qint64 maxSchedulers = 20;
constexpr qint64 maxEntries = 500;
constexpr qint64 activeTasksChecked = 100;

// Field numbers in asynq.proto.
enum ServerInfo : quint32 {
    ServerConcurrency = 4,
    ServerQueues = 5,
    ServerStatus = 7,
    ServerActiveWorkers = 9
};
enum SchedulerEntry : quint32 { EntrySpec = 2, EntryTaskType = 3, EntryPayload = 4, EntryOptions = 5 };

class AsynqCode : public LibraryCode {
public:
    void refineJob(const JobRead& read, const BatchReplies& replies, double now) const override;
    Task<WorkerList> readWorkers(QueueReader& reader, DescribedQueue queue) const override;
    Task<QList<QueueProblem>> findProblems(QueueReader& reader, DescribedQueue queue,
                                           double now) const override;
};

/// Reads each key that a registry of Asynq's lists and that has not expired. `read` makes the command.
Task<QList<Reply>> readListedKeys(QueueReader& reader, QByteArray prefix, QByteArray registry, qint64 maxKeys,
                                  Command (*read)(const QByteArray&))
{
    ReadBatch batch;
    batch.request("keys", Command("ZRANGE", registry, -maxKeys, -1));
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    const QList<QByteArray> keys = mapped(listed.at("keys").items, &Reply::bytes);
    for (const QByteArray& key : keys) {
        batch.request(key, read(prefix + key));
    }
    const BatchReplies values = co_await reader.readUnmeasured(batch);
    co_await values.checkAll();
    co_return mapped(keys, [&](const QByteArray& key) { return values.at(key); });
}

Command readServerInfo(const QByteArray& key)
{
    return Command("GET", key);
}

Command readSchedulerEntries(const QByteArray& key)
{
    return Command("LRANGE", key, 0, maxEntries - 1);
}

Task<WorkerList> fetchAsynqServers(QueueReader& reader, QByteArray prefix, QByteArray registry)
{
    const QList<Reply> servers =
        co_await readListedKeys(reader, prefix, registry, maxServers, readServerInfo);
    WorkerList list{.isKnown = true};
    for (const Reply& server : servers) {
        const auto field = [&](quint32 number) { return protobufField(server.bytes, number).value(0); };
        if (!server.isNil()) {
            list.workers.append(
                {.queues = mapped(protobufField(server.bytes, ServerQueues),
                                  [](const QByteArray& entry) { return protobufField(entry, 1).value(0); }),
                 .isQuiet = field(ServerStatus) == "stopped",
                 .isBusy = field(ServerActiveWorkers).toLongLong() >= field(ServerConcurrency).toLongLong()});
        }
    }
    co_return list;
}

bool isEntryFor(const QByteArray& entry, const QByteArray& queue)
{
    QByteArray target = "default";
    for (const QByteArray& option : protobufField(entry, EntryOptions)) {
        // These options keep a second copy from being enqueued.
        if (option.startsWith("Unique(") || option.startsWith("TaskID(")) {
            return false;
        }
        if (const QByteArray start = "Queue(\"";
            option.startsWith(start) && option.size() > start.size() + 2) {
            target = option.sliced(start.size()).chopped(2);
        }
    }
    return target == queue;
}

Task<QList<QueueProblem>> findDuplicateEntries(QueueReader& reader, DescribedQueue queue)
{
    const QByteArray registry = queue.address.prefix + "asynq:schedulers";
    const std::function<Task<QList<Reply>>()> start = [&] {
        return readListedKeys(reader, queue.address.prefix, registry, maxSchedulers, readSchedulerEntries);
    };
    const QList<Reply> schedulers = co_await reader.readOnce("schedules " + registry, start);
    QHash<QList<QByteArray>, qint64> copies;
    for (const Reply& scheduler : schedulers) {
        for (const Reply& entry : scheduler.items) {
            const QList<QByteArray> schedule{protobufField(entry.bytes, EntryTaskType).value(0),
                                             protobufField(entry.bytes, EntrySpec).value(0),
                                             protobufField(entry.bytes, EntryPayload).value(0)};
            if (!isEntryFor(entry.bytes, queue.address.name) || ++copies[schedule] < 2) {
                continue;
            }
            const QueueProblem problem{
                .cause = "schedule-duplicated",
                .headline = tr("The schedule “%1” runs twice.").arg(previewText(schedule[0], 60)),
                .explanation =
                    tr("It is registered more than once, and every Scheduler enqueues its own task."),
                .evidence = {{tr("Rule"), previewText(schedule[1])},
                             {tr("Schedulers"), countText(schedulers.size())}}};
            co_return QList<QueueProblem>(1, problem);
        }
    }
    co_return QList<QueueProblem>();
}

/// Recovery goes by the set of leases, so it never finds an active task that is not in it.
Task<QList<QueueProblem>> findTasksWithoutLease(QueueReader& reader, DescribedQueue queue)
{
    const Command readActive("LRANGE", queue.keyEndingIn("active"), -activeTasksChecked, -1);
    ReadBatch batch;
    batch.request("active", readActive);
    const BatchReplies listed = co_await reader.readUnmeasured(batch);
    co_await listed.checkAll();
    QList<QByteArray> ids = mapped(listed.at("active").items, &Reply::bytes);
    if (ids.isEmpty()) {
        co_return QList<QueueProblem>();
    }
    batch.request("leases", Command(QList<QByteArray>{"ZMSCORE", queue.keyEndingIn("lease")} + ids));
    batch.request("active", readActive);
    const BatchReplies leases = co_await reader.readUnmeasured(batch);
    co_await leases.checkAll();
    const QList<QByteArray> stillActive = mapped(leases.at("active").items, &Reply::bytes);
    QList<QByteArray> unowned;
    for (qsizetype index = 0; index < ids.size(); ++index) {
        if (leases.at("leases").at(index).isNil() && stillActive.contains(ids[index])) {
            unowned.append(ids[index]);
        }
    }
    if (unowned.isEmpty()) {
        co_return QList<QueueProblem>();
    }
    const QueueProblem problem{
        .cause = "lease-expired",
        .headline = countText(unowned.size(), tr("%1 active task has no lease."),
                              tr("%1 active tasks have no lease.")),
        .explanation = tr("Asynq recovers only tasks whose lease has expired, so nothing will recover them."),
        .evidence = {{tr("Longest active"), tr("job %1").arg(previewText(unowned.last(), 60))}},
        .remedy = tr("Add each id to %1 with ZADD and a score of 0. A running Server then retries it.")
                      .arg(previewText(queue.keyEndingIn("lease")))};
    co_return QList<QueueProblem>(1, problem);
}

void AsynqCode::refineJob(const JobRead& read, const BatchReplies& /*replies*/, double /*now*/) const
{
    JobSnapshot& snapshot = read.snapshot;
    const bool hasStarted = snapshot.job.state != JobState::Scheduled && snapshot.job.lane;
    snapshot.job.attempt = wholeNumber(snapshot.fields.number("retries")) + (hasStarted ? 1 : 0);
    if (read.depth == Depth::Full && !snapshot.job.lane && snapshot.record == Presence::Present) {
        snapshot.notes << tr("Its record has the state %1.").arg(previewText(snapshot.fields.text("status")));
    }
}

Task<WorkerList> AsynqCode::readWorkers(QueueReader& reader, DescribedQueue queue) const
{
    const QByteArray registry = queue.key(queue.library->workersKey);
    return reader.readOnce<WorkerList>("workers " + registry,
                                       [&reader, registry, prefix = queue.address.prefix] {
                                           return fetchAsynqServers(reader, prefix, registry);
                                       });
}

Task<QList<QueueProblem>> AsynqCode::findProblems(QueueReader& reader, DescribedQueue queue,
                                                  double /*now*/) const
{
    return findTogether(findTasksWithoutLease(reader, queue), findDuplicateEntries(reader, queue));
}

} // namespace

const LibraryCode& asynqCode()
{
    static const AsynqCode code;
    return code;
}

} // namespace scoreline::queues
