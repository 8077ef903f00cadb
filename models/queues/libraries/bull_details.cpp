#include "models/base/async/concurrent_task.h"
#include "models/queues/libraries/bull.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline::queues {
namespace {

constexpr qint64 logLinesShown = 100;
constexpr qint64 childrenShown = 20;
constexpr int ancestorsShown = 10;

struct FlowMember {
    RelatedJob job;
    /// As the parent's hash gives it.
    QByteArray parent;
};

/// `start` is what the keys of a queue start with.
QueueAddress queueWithKeys(const QByteArray& start, const QueueAddress& known)
{
    const QByteArray qualified = start.chopped(start.isEmpty() ? 0 : 1);
    const qsizetype nameStart =
        qualified.startsWith(known.prefix) ? known.prefix.size() : qualified.lastIndexOf(':') + 1;
    return {known.library, qualified.first(nameStart), qualified.sliced(nameStart)};
}

Task<QList<FlowMember>> readFlowMembers(QueueReader& reader, QueueAddress known, QList<QByteArray> keys)
{
    static const QList<QByteArray> sets{"failed", "completed", "waiting-children", "delayed"};
    ReadBatch batch;
    for (const QByteArray& key : std::as_const(keys)) {
        const qsizetype idStart = key.lastIndexOf(':') + 1;
        batch.request(key, Command("HMGET", key, "name", "parentKey", "timestamp"));
        batch.request(key + " lock", Command("EXISTS", key + ":lock"));
        for (const QByteArray& set : sets) {
            batch.request(key + ' ' + set, Command("ZSCORE", key.first(idStart) + set, key.sliced(idStart)));
        }
    }
    const BatchReplies replies = co_await reader.readUnmeasured(batch);
    co_return mapped(keys, [&](const QByteArray& key) {
        const qsizetype idStart = key.lastIndexOf(':') + 1;
        const auto set = std::ranges::find_if(
            sets, [&](const QByteArray& name) { return !replies.at(key + ' ' + name).isNil(); });
        QString state = replies.count(key + " lock") == 1 ? "active" : "waiting";
        if (set != sets.end()) {
            state = QString::fromLatin1(*set).replace(u'-', u' ');
        } else if (replies.at(key).at(2).isNil()) {
            state = replies.failure(key) ? tr("unknown") : tr("removed");
        }
        return FlowMember{{queueWithKeys(key.first(idStart), known), key.sliced(idStart),
                           replies.at(key).at(0).bytes, state},
                          replies.at(key).at(1).bytes};
    });
}

/// The children that hold the job up come first.
Task<QList<QByteArray>> readChildKeys(QueueReader& reader, QByteArray key, qint64& total)
{
    ReadBatch batch;
    batch.request("awaited", Command("SRANDMEMBER", key + ":dependencies", childrenShown));
    batch.request("unsuccessful", Command("ZRANGE", key + ":unsuccessful", 0, childrenShown - 1));
    batch.request("count", Command("SCARD", key + ":dependencies"), 0);
    batch.request("count", Command("ZCARD", key + ":unsuccessful"), 1);
    batch.request("count", Command("HLEN", key + ":failed"), 2);
    batch.request("count", Command("HLEN", key + ":processed"), 3);
    batch.request("failed", Command("HSCAN", key + ":failed", 0, "COUNT", childrenShown));
    batch.request("processed", Command("HSCAN", key + ":processed", 0, "COUNT", childrenShown));
    const BatchReplies replies = co_await reader.read(batch);
    co_await replies.checkAll();
    QList<QByteArray> keys = mapped(replies.at("awaited").items, &Reply::bytes);
    std::ranges::sort(keys);
    keys += mapped(replies.at("unsuccessful").items, &Reply::bytes);
    for (const char* hash : {"failed", "processed"}) {
        const Reply& pairs = replies.at(hash).at(1);
        for (qsizetype index = 0; index < pairs.size(); index += 2) {
            keys << pairs.at(index).bytes;
        }
    }
    for (qsizetype index = 0; index < 4; ++index) {
        total += replies.count("count", index).value_or(0);
    }
    co_return keys.mid(0, childrenShown);
}

Task<JobDetails> readFlow(QueueReader& reader, QueueAddress queue, QByteArray key)
{
    qint64 total = 0;
    QList<QByteArray> keys = co_await readChildKeys(reader, key, total);
    keys.prepend(key);
    QList<FlowMember> members = co_await readFlowMembers(reader, queue, keys);
    int ancestors = 0;
    for (; ancestors < ancestorsShown && !members.first().parent.isEmpty(); ++ancestors) {
        const QList<QByteArray> alone{members.first().parent};
        const QList<FlowMember> parent = co_await readFlowMembers(reader, queue, alone);
        members.prepend(parent.first());
    }
    JobDetails flow{.moreChildren = total - (keys.size() - 1)};
    for (int index = 0; members.size() > 1 && index < members.size(); ++index) {
        flow.tree << members[index].job;
        flow.tree.last().depth = std::min(index, ancestors + 1);
    }
    co_return flow;
}

} // namespace

Task<JobDetails> BullCode::readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const
{
    const QByteArray key = queue.keyEndingIn(job.id);
    ReadBatch batch;
    for (const char* field : {"stacktrace", "returnvalue", "opts"}) {
        batch.requestField(field, key, field, maxShownBytes);
    }
    batch.request("log", Command("LRANGE", key + ":logs", -logLinesShown, -1));
    batch.request("lines", Command("LLEN", key + ":logs"));
    const BatchReplies replies = co_await reader.read(batch);
    const QJsonArray traces = QJsonDocument::fromJson(replies.at("stacktrace").bytes).array();
    const QByteArray& result = replies.at("returnvalue").bytes;
    JobDetails details{.stackTrace = traces.isEmpty() ? QByteArray() : traces.last().toString().toUtf8(),
                       .log = mapped(replies.at("log").items, &Reply::bytes),
                       .logLines = replies.count("lines").value_or(0),
                       .result = result == "null" ? QByteArray() : result,
                       .options = replies.at("opts").bytes};
    if (const Result<Done> all = replies.checkAll(); !all) {
        details.unknowns << cannotTellText(tr("what its log, result and options are"), all.error());
    } else if (replies.oversize("stacktrace") || replies.oversize("returnvalue")) {
        details.unknowns << tr("Its result or its stack trace is too large to show.");
    }
    co_return details;
}

Task<JobDetails> BullMqCode::readJobDetails(QueueReader& reader, DescribedQueue queue, Job job) const
{
    const Origin origin = co_await currentOrigin();
    ConcurrentTask<JobDetails> readingFlow(readFlow(reader, queue.address, queue.keyEndingIn(job.id)),
                                           origin);
    JobDetails details = co_await BullCode::readJobDetails(reader, queue, job);
    const Result<JobDetails> flow = co_await attempt(readingFlow.join());
    if (flow) {
        details.tree = flow->tree;
        details.moreChildren = flow->moreChildren;
    } else {
        details.unknowns << cannotTellText(tr("whether it has a parent or children"), flow.error());
    }
    // The record has only the last attempt, and not when that became ready.
    if (job.attempt > 1 || !details.tree.isEmpty()) {
        const Result<QHash<QByteArray, JobRuns>> runs =
            co_await attempt(readRunsFromEvents(reader, queue, job));
        details.attempts = runs ? runs->value(job.id).attempts : QList<JobAttempt>();
    }
    if (!details.attempts.isEmpty() && !job.attempts.isEmpty() && details.attempts.last().startedAt) {
        details.attempts.last().worker = job.attempts.last().worker;
    }
    co_return details;
}

} // namespace scoreline::queues
