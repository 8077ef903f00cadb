#include "models/queues/libraries/blocked_jobs.h"
#include "models/queues/libraries/bull.h"

namespace scoreline::queues {
namespace {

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

} // namespace

Task<QList<QueueProblem>> BullCode::findProblems(QueueReader& reader, DescribedQueue queue,
                                                 double /*now*/) const
{
    return findTogether(findBlockedParents(reader, queue), findScheduleProblems(reader, queue));
}

} // namespace scoreline::queues
