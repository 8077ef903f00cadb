#include "models/queues/libraries/sidekiq_processes.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace scoreline::queues {
namespace {

using Process = SidekiqProcesses::Process;

constexpr qint64 maxNames = 500;
constexpr qsizetype maxNamedQueues = 5;

Result<QList<QByteArray>> namesIn(const BatchReplies& results, const QByteArray& set)
{
    if (const std::optional<Error> failure = results.failure(set)) {
        return fail(*failure);
    }
    const Reply& reply = results.at(set);
    if (reply.at(0).bytes != "0" || reply.at(1).size() > maxNames) {
        return fail(ErrorKind::BadInput,
                    tr("Sidekiq's set “%1” has more than %2 names, which is too many to track.")
                        .arg(displayText(set), countText(maxNames)));
    }
    QList<QByteArray> names = mapped(reply.at(1).items, &Reply::bytes);
    std::sort(names.begin(), names.end());
    return names;
}

Process processFrom(const QByteArray& identity, const Reply& fields)
{
    const QJsonObject info = QJsonDocument::fromJson(fields.at(0).bytes).object();
    Process process{.identity = identity,
                    .heartbeat = fields.at(1).score().value_or(0) * 1000,
                    .isQuiet = fields.at(2).bytes == "true",
                    .isFull = fields.at(3).score() >= info["concurrency"].toDouble(infiniteScore)};
    const QJsonArray queues = info["queues"].toArray();
    for (const auto& queue : queues) {
        process.queues.append(queue.toString().toUtf8());
    }
    // Sidekiq 8 is moving the list into its capsules.
    const QJsonObject capsules = info["capsules"].toObject();
    for (const auto& capsule : capsules) {
        const QStringList weighted = capsule.toObject().value("weights").toObject().keys();
        for (const QString& queue : weighted) {
            process.queues.append(queue.toUtf8());
        }
    }
    return process;
}

/// `one` and `many` contain `%1` for the names.
void nameQueues(QStringList& sentences, const QList<QByteArray>& queues, const QString& one,
                const QString& many)
{
    QStringList names =
        mapped(queues.mid(0, maxNamedQueues), [](const QByteArray& queue) { return previewText(queue); });
    if (queues.size() > maxNamedQueues) {
        names.append(tr("and %1 more").arg(countText(queues.size() - maxNamedQueues)));
    }
    if (!names.isEmpty()) {
        sentences.append((names.size() == 1 ? one : many).arg(names.join(", ")));
    }
}

void checkListeners(QueueHealth& health, const QList<Process>& processes, const QList<QByteArray>& queues,
                    double now)
{
    QList<QByteArray> withoutProcess;
    QList<QByteArray> quiet;
    for (const QByteArray& queue : queues) {
        QList<Process> listeners = processes;
        listeners.removeIf([&](const Process& process) { return !process.queues.contains(queue); });
        const qsizetype quietOnes =
            listeners.removeIf([](const Process& process) { return process.isQuiet; });
        if (listeners.isEmpty()) {
            (quietOnes > 0 ? quiet : withoutProcess).append(queue);
            continue;
        }
        const Process& latest = *std::ranges::max_element(listeners, {}, &Process::heartbeat);
        health.observations
            << countText(listeners.size(), tr("%1 process listens to its queue."),
                         tr("%1 processes listen to its queue."))
            << tr("The last heartbeat was %1.").arg(relativeTime(std::min(latest.heartbeat, now), now));
        if (std::ranges::all_of(listeners, &Process::isFull)) {
            health.observations << tr("All threads were busy at that time.");
        }
    }
    nameQueues(health.obstacles, withoutProcess, tr("No Sidekiq process listens to the queue %1."),
               tr("No Sidekiq process listens to the queues %1."));
    nameQueues(health.obstacles, quiet, tr("Every process for the queue %1 is quiet and takes no new jobs."),
               tr("Every process for the queues %1 is quiet and takes no new jobs."));
}

} // namespace

void SidekiqProcesses::checkHealth(QueueHealth& health, const QList<QByteArray>& relevantQueues,
                                   double now) const
{
    if (paused) {
        QList<QByteArray> held = relevantQueues;
        held.removeIf([this](const QByteArray& queue) { return !paused->contains(queue); });
        nameQueues(health.obstacles, held, tr("The queue %1 is paused."), tr("The queues %1 are paused."));
    } else {
        health.cannotTell(tr("whether a queue is paused"), paused.error());
    }
    if (!processes) {
        health.cannotTell(tr("whether a Sidekiq process is running"), processes.error());
    } else if (processes->isEmpty()) {
        health.obstacles << tr("No worker seen: no Sidekiq process has sent a heartbeat in the last minute.");
    } else {
        checkListeners(health, *processes, relevantQueues, now);
    }
}

Task<SidekiqProcesses> readSidekiqProcesses(QueueReader& reader, QByteArray prefix)
{
    ReadBatch sets;
    for (const char* set : {"queues", "paused", "processes"}) {
        sets.request(set, Command("SSCAN", prefix + set, 0, "COUNT", 4 * maxNames));
    }
    const BatchReplies listed = co_await reader.read(sets);
    SidekiqProcesses found{.queues = namesIn(listed, "queues"), .paused = namesIn(listed, "paused")};
    const Result<QList<QByteArray>> identities = namesIn(listed, "processes");
    if (!identities) {
        found.processes = fail(identities.error());
        co_return found;
    }
    ReadBatch hashes;
    for (const QByteArray& identity : *identities) {
        hashes.request(identity, Command("HMGET", prefix + identity, "info", "beat", "quiet", "busy"));
    }
    const BatchReplies described = co_await reader.read(hashes);
    for (const QByteArray& identity : *identities) {
        if (const std::optional<Error> failure = described.failure(identity)) {
            found.processes = fail(*failure);
            break;
        }
        // A dead process stays in the set, but its hash expires.
        if (!described.at(identity).at(0).isNil()) {
            found.processes->append(processFrom(identity, described.at(identity)));
        }
    }
    co_return found;
}

} // namespace scoreline::queues
