#include "models/health/doctor/stalled_jobs.h"

#include "models/base/async/waiting.h"
#include "models/keys/session/read_batch.h"

namespace scoreline::health {
namespace {

/// Bull locks a job just after it has made it active.
constexpr std::chrono::milliseconds lockingTime{300};

Command readActive(const KeyEvidence& key)
{
    // Jobs are pushed on the left, so the longest active are on the right.
    return Command("LRANGE", bullQueuePrefix(key.facts) + "active", -activeJobsChecked, -1);
}

QList<QByteArray> idsIn(const Reply& list)
{
    return mapped(list.items, &Reply::bytes);
}

/// Drops the candidates that hold a lock, and then those that have finished meanwhile.
void askAboutLocks(ReadBatch& batch, KeyEvidence& key)
{
    const QList<QByteArray> suspects = key.stalled.value_or(QList<QByteArray>());
    for (const QByteArray& id : suspects) {
        batch.requestInto(Command("EXISTS", bullQueuePrefix(key.facts) + id + ":lock"), key.stalled,
                          [id](QList<QByteArray>& stalled, const Reply& exists) {
                              if (exists.integer == 1) {
                                  stalled.removeAll(id);
                              }
                          });
    }
    if (!suspects.isEmpty()) {
        batch.requestInto(readActive(key), key.stalled, [](QList<QByteArray>& stalled, const Reply& active) {
            const QList<QByteArray> ids = idsIn(active);
            stalled.removeIf([&ids](const QByteArray& id) { return !ids.contains(id); });
        });
    }
}

ReadBatch aboutLocks(const QMap<QByteArray, KeyEvidence*>& queues)
{
    ReadBatch batch;
    for (KeyEvidence* key : queues) {
        askAboutLocks(batch, *key);
    }
    return batch;
}

} // namespace

QByteArray bullQueuePrefix(const KeyFacts& facts)
{
    const std::optional<Library>& library = facts.pattern.library;
    const bool locks = library && (library->name == "bull" || library->name == "bullmq");
    return locks ? facts.key.left(facts.key.lastIndexOf(':') + 1) : QByteArray();
}

Task<Done> findStalledJobs(Session& session, QList<KeyEvidence*> keys)
{
    QMap<QByteArray, KeyEvidence*> queues;
    for (KeyEvidence* key : std::as_const(keys)) {
        const QByteArray queue = bullQueuePrefix(key->facts);
        if (!queue.isEmpty() && (!queues.contains(queue) || key->facts.key.endsWith(":delayed"))) {
            queues.insert(queue, key);
        }
    }
    ReadBatch active;
    for (KeyEvidence* key : std::as_const(queues)) {
        active.requestInto(readActive(*key), key->stalled,
                           [](QList<QByteArray>& stalled, const Reply& list) { stalled = idsIn(list); });
        active.requestInto(
            Command("LLEN", bullQueuePrefix(key->facts) + "active"), key->stalled,
            [key](QList<QByteArray>& /*stalled*/, const Reply& length) { key->activeJobs = length.integer; });
    }
    co_await active.send(session.sizes);
    ReadBatch locks = aboutLocks(queues);
    co_await locks.send(session.sizes);
    locks = aboutLocks(queues);
    if (!locks.isEmpty()) {
        co_await sleepFor(lockingTime);
        co_await locks.send(session.sizes);
    }
    co_return Done{};
}

} // namespace scoreline::health
