// The part of bullmq_keys.h that plans removals.

#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"
#include "models/keys/edits/key_copies.h"
#include "models/keys/session/read_batch.h"
#include "models/queues/actions/bullmq_keys.h"

#include <map>

namespace scoreline::queues {
namespace {

/// One script removes a whole flow.
constexpr qsizetype maxFlowJobs = 5000;

constexpr std::array setsOfJobs{"completed", "waiting-children", "delayed", "failed", "prioritized"};
constexpr std::array listsOfJobs{"wait", "paused"};

/// A selected job, or one of its descendants.
struct FlowJob {
    [[nodiscard]] QByteArray key() const { return queueStart + id; }

    QByteArray queueStart;
    QByteArray id;
    /// The key is empty for a child that is in no lane, or active.
    BackingKeyItem item;
};

/// As in BullMQ, a child's id is what follows the last colon.
FlowJob flowJobAt(const QByteArray& key)
{
    const qsizetype idStart = key.lastIndexOf(':') + 1;
    return {key.first(idStart), key.sliced(idStart)};
}

QList<TypedKey> keysOfJob(const QByteArray& key)
{
    using Type = TypedKey::Type;
    return {{key, Type::Hash},
            {key + ":logs", Type::List},
            {key + ":dependencies", Type::Set},
            {key + ":processed", Type::Hash},
            {key + ":failed", Type::Hash},
            {key + ":unsuccessful", Type::SortedSet}};
}

class FlowRemoval {
public:
    FlowRemoval(Session& session, const BullMqKeys& queue, FlowNotes& notes)
        : m_session(session), m_start(queue.key({})), m_notes(notes), m_queues{{m_start, queue}}
    {
    }

    Task<QList<PlannedJob>> plan(QList<FoundJob> jobs)
    {
        m_flows = mapped(jobs, [this](const FoundJob& job) {
            return QList<FlowJob>{{m_start, job.id, job.item}};
        });
        co_await readFlows();
        co_await readSurroundings();
        co_return mapped(m_flows, [this](const QList<FlowJob>& flow) { return planFlow(flow); });
    }

private:
    [[nodiscard]] QByteArray fieldOf(const FlowJob& job, const char* name) const
    {
        return m_copies.contentOf(job.key()).field(name).bytes;
    }

    [[nodiscard]] QList<QByteArray> childrenOf(const FlowJob& job) const
    {
        QList<QByteArray> keys = mapped(m_copies.contentOf(job.key() + ":dependencies").items, &Reply::bytes);
        for (const char* ending : {":processed", ":failed", ":unsuccessful"}) {
            const Reply& pairs = m_copies.contentOf(job.key() + ending);
            for (qsizetype index = 0; index < pairs.size(); index += 2) {
                keys.append(pairs.at(index).bytes);
            }
        }
        return keys;
    }

    /// Copies the jobs' keys, one generation at a time.
    Task<Done> readFlows()
    {
        QList<qsizetype> copied(m_flows.size());
        while (true) {
            QList<TypedKey> keys;
            for (qsizetype flow = 0; flow < m_flows.size(); ++flow) {
                for (const FlowJob& job : m_flows[flow].size() <= maxFlowJobs
                                              ? m_flows[flow].sliced(copied[flow])
                                              : QList<FlowJob>()) {
                    keys += keysOfJob(job.key());
                }
            }
            if (keys.isEmpty()) {
                co_return Done{};
            }
            co_await m_copies.read(m_session, keys);
            for (qsizetype flow = 0; flow < m_flows.size(); ++flow) {
                addChildren(m_flows[flow], std::exchange(copied[flow], m_flows[flow].size()));
            }
        }
    }

    void addChildren(QList<FlowJob>& flow, qsizetype firstParent) const
    {
        QList<QByteArray> children;
        for (const FlowJob& parent : flow.sliced(firstParent)) {
            children += childrenOf(parent);
        }
        if (children.isEmpty()) {
            return;
        }
        const QList<QByteArray> keys = mapped(flow, &FlowJob::key);
        QSet<QByteArray> known(keys.begin(), keys.end());
        for (const QByteArray& child : std::as_const(children)) {
            if (!known.contains(child)) {
                known.insert(child);
                flow.append(flowJobAt(child));
            }
        }
    }

    [[nodiscard]] FlowJob parentOf(const FlowJob& job) const
    {
        const RawJson parent(fieldOf(job, "parent"));
        return parent.isObject() ? FlowJob{parent.text("queueKey") + ':', parent.text("id")}
                                 : flowJobAt(fieldOf(job, "parentKey"));
    }

    void requestSurroundings(ReadBatch& batch, const FlowJob& job, bool isChild)
    {
        const QByteArray key = job.key();
        if (isChild) {
            m_queues.try_emplace(job.queueStart, job.queueStart);
            for (const char* set : setsOfJobs) {
                batch.request(key + ' ' + set, Command("ZSCORE", job.queueStart + set, job.id));
            }
            batch.request(key + " lock", Command("EXISTS", key + ":lock"));
        } else if (const QByteArray parentKey = fieldOf(job, "parentKey"); !parentKey.isEmpty()) {
            const FlowJob parent = parentOf(job);
            m_queues.try_emplace(parent.queueStart, parent.queueStart);
            batch.request(key + " awaited", Command("SISMEMBER", parentKey + ":dependencies", key));
            batch.request(key + " siblings", Command("SCARD", parentKey + ":dependencies"));
            batch.request(key + " parent",
                          Command("ZSCORE", parent.queueStart + "waiting-children", parent.id));
        }
        if (const QByteArray schedule = fieldOf(job, "rjk"); !schedule.isEmpty()) {
            batch.request(key + " schedule", Command("ZSCORE", job.queueStart + "repeat", schedule));
        }
        if (const QByteArray duplicate = fieldOf(job, "deid"); !duplicate.isEmpty()) {
            m_deduplicationKeys += deduplicationKeysOf(job);
        }
    }

    [[nodiscard]] QList<TypedKey> deduplicationKeysOf(const FlowJob& job) const
    {
        const QByteArray id = fieldOf(job, "deid");
        return {{job.queueStart + "de:" + id, TypedKey::Type::String}, {job.queueStart + "dn:" + id}};
    }

    /// Where the children are, and what the parents wait for.
    Task<Done> readSurroundings()
    {
        ReadBatch batch;
        for (const QList<FlowJob>& flow : std::as_const(m_flows)) {
            for (qsizetype index = 0; flow.size() <= maxFlowJobs && index < flow.size(); ++index) {
                requestSurroundings(batch, flow[index], index > 0);
            }
        }
        m_replies = co_await batch.send(m_session.sizes);
        co_await m_replies.checkAll();
        co_await m_copies.read(m_session, m_deduplicationKeys);
        for (auto& entry : m_queues) {
            if (entry.first != m_start) {
                co_await entry.second.read(m_session.client);
            }
        }
        co_return Done{};
    }

    /// A child in a list is taken from whichever list has it.
    [[nodiscard]] PlannedJob takeChild(const FlowJob& child) const
    {
        for (const char* set : setsOfJobs) {
            if (const std::optional<double> score = m_replies.at(child.key() + ' ' + set).score()) {
                return takeFromKey(KeyKind::SortedSet, {child.queueStart + set, child.id, score});
            }
        }
        const QByteArray list = m_queues.at(child.queueStart).waitingList();
        PlannedJob taken = takeFromKey(KeyKind::ListTakenFromRight, {list, child.id});
        taken.write.writes = {taken.write.guards.first().command};
        taken.write.guards = {Guard::isNot(Command("LPOS", list, child.id), {})};
        return taken;
    }

    /// Returns false if its keys are too large to copy.
    bool addRemovalOf(const FlowJob& job, const PlannedJob& taken, PlannedJob& planned) const
    {
        const QByteArray key = job.key();
        QList<TypedKey> keys = keysOfJob(key);
        if (!fieldOf(job, "deid").isEmpty() &&
            m_copies.contentOf(deduplicationKeysOf(job).first().name).bytes == job.id) {
            planned.write.guards << Guard::is(Command("GET", deduplicationKeysOf(job).first().name), job.id);
            // A job that was added since may own these keys by the time of an undo.
            m_copies.planDeletion(deduplicationKeysOf(job), planned.write, planned.undo.emplaceBack());
        }
        // It does not exist while the job is not running, so it only adds a guard.
        keys.append({key + ":lock"});
        const bool isCopied = m_copies.planDeletion(keys, planned.write, planned.undo.first());
        planned.write += taken.write;
        planned.undo.first() += taken.undo.first();
        planned.listSteps += taken.listSteps;

        const BullMqKeys& queue = m_queues.at(job.queueStart);
        const QByteArray lane =
            taken.undo.first().writes.first().arguments()[1].sliced(job.queueStart.size());
        if (m_copies.exists(key)) {
            planned.write.writes << queue.event("removed", {"jobId", job.id, "prev", lane}, true);
        }
        if ((lane == "wait" || lane == "paused") && !queue.pausesInPlace()) {
            planned.undo.first().guards += queue.guards();
        }
        if (lane == "wait" || lane == "paused" || lane == "prioritized" || lane == "delayed") {
            // The queue may be running by then.
            planned.undo.first().writes << Command("ZADD", queue.key("marker"), 0, 0);
        }
        return isCopied;
    }

    void addParentChange(const FlowJob& job, PlannedJob& planned)
    {
        const QByteArray key = job.key();
        if (m_replies.count(key + " awaited") != 1) {
            return;
        }
        const FlowJob parent = parentOf(job);
        const QByteArray awaited = parent.key() + ":dependencies";
        const QByteArray blocked = parent.queueStart + "waiting-children";
        const std::optional<double> blockedSince = m_replies.at(key + " parent").score();
        const bool isLast = m_replies.count(key + " siblings") == ++m_notes.leavingChildren[awaited];
        planned.write.guards << Guard::is(Command("SISMEMBER", awaited, key), 1)
                             << Guard{isLast ? Guard::Test::Is : Guard::Test::IsNot, "1",
                                      Command("SCARD", awaited)};
        planned.write.writes << Command("SREM", awaited, key);
        if (isLast && blockedSince) {
            const BullMqKeys& queue = m_queues.at(parent.queueStart);
            planned.write.guards << queue.guards() << Guard::hasScore(blocked, parent.id, *blockedSince);
            planned.write.writes << Command("RPUSH", queue.waitingList(), parent.id) << queue.wakeUp()
                                 << Command("ZREM", blocked, parent.id)
                                 << queue.event("waiting", {"jobId", parent.id, "prev", "waiting-children"},
                                                false);
            planned.undo.append({{Guard::is(Command("LREM", queue.waitingList(), -1, parent.id), 1)},
                                 {Command("ZADD", blocked, *blockedSince, parent.id)}});
            planned.released = 1;
        }
        planned.undo.append(
            {{Guard::isNot(Command("ZSCORE", blocked, parent.id), {})}, {Command("SADD", awaited, key)}});
    }

    [[nodiscard]] QString reasonToKeep(const QList<FlowJob>& flow) const
    {
        const FlowJob& root = flow.first();
        const Reply& scheduled = m_replies.at(root.key() + " schedule");
        if (flow.size() > maxFlowJobs) {
            return tr("its flow has more than %1 jobs; remove its children first")
                .arg(countText(maxFlowJobs));
        }
        if (!scheduled.isNil() && root.id == "repeat:" + fieldOf(root, "rjk") + ':' + scheduled.bytes) {
            return nextOfScheduleText();
        }
        const auto isRunning = [this](const FlowJob& job) {
            return m_replies.count(job.key() + " lock") == 1;
        };
        return std::ranges::any_of(flow, isRunning) ? tr("one of its children is running") : QString();
    }

    PlannedJob planFlow(const QList<FlowJob>& flow)
    {
        const FlowJob& root = flow.first();
        if (m_notes.descendants.contains(root.key())) {
            m_notes.selectedDescendants.insert(root.key());
            return {.jobs = 0};
        }
        PlannedJob planned{.undo = {GuardedWrite()}, .skipReason = reasonToKeep(flow)};
        bool isCopied = true;
        for (const FlowJob& child : flow.sliced(1)) {
            m_notes.descendants.insert(child.key());
            const bool isSelected = m_notes.selectedDescendants.contains(child.key());
            planned.jobs += isSelected ? 1 : 0;
            if (planned.skipReason.isEmpty() && m_copies.exists(child.key())) {
                planned.children += isSelected ? 0 : 1;
                isCopied = addRemovalOf(child, takeChild(child), planned) && isCopied;
            }
        }
        if (!planned.skipReason.isEmpty()) {
            return planned;
        }
        addParentChange(root, planned);
        // This comes last, because its guard may already take the job from its list.
        const bool isListed = std::ranges::any_of(
            listsOfJobs, [&](const char* list) { return root.item.key == m_start + list; });
        const PlannedJob taken =
            takeFromKey(isListed ? KeyKind::ListTakenFromRight : KeyKind::SortedSet, root.item);
        if (!addRemovalOf(root, taken, planned) || !isCopied) {
            planned.skipReason = tooLargeToCopyText();
        }
        return planned;
    }

    Session& m_session;
    QByteArray m_start;
    FlowNotes& m_notes;
    /// By the start of their keys.
    std::map<QByteArray, BullMqKeys> m_queues;
    /// Each starts with its selected job.
    QList<QList<FlowJob>> m_flows;
    QList<TypedKey> m_deduplicationKeys;
    KeyCopies m_copies;
    BatchReplies m_replies;
};

} // namespace

Task<QList<PlannedJob>> planBullMqRemoval(Session& session, BullMqKeys queue, QList<FoundJob> jobs,
                                          FlowNotes& flows)
{
    FlowRemoval removal(session, queue, flows);
    co_return co_await removal.plan(jobs);
}

} // namespace scoreline::queues
