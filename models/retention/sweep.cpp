#include "models/retention/sweep.h"

#include "models/core/number_text.h"

namespace scoreline {
namespace {

struct Target {
    QByteArray member;
    RecordPlace record;
};

struct BatchOutcome {
    /// The members that the batch read. 0 means that the sweep is finished.
    qint64 seen = 0;
    qint64 unlisted = 0;
    qint64 recordsDeleted = 0;
    qint64 unmapped = 0;
    qint64 unknown = 0;
    std::optional<Error> failure;
};

Command sweepCommand(const SweepPlan& plan, const QList<Target>& targets)
{
    static const Script script("retention/sweep");
    const bool deletes = plan.action == SweepAction::Delete;
    const bool inFields = deletes && plan.facts.pattern.records->hash();
    QList<QByteArray> keys{plan.facts.key};
    QList<QByteArray> arguments{"none", scoreText(plan.cutoff)};
    if (deletes) {
        arguments.first() = inFields ? "fields" : "keys";
    }
    if (inFields) {
        keys.append(*plan.facts.pattern.records->hash());
    }
    for (const Target& target : targets) {
        arguments.append(target.member);
        if (inFields) {
            arguments.append(*target.record.field);
        } else if (deletes) {
            keys.append(target.record.key);
        }
    }
    return {script, keys, arguments};
}

bool isAboutAKey(const Result<Reply>& reply)
{
    return !reply &&
           (reply.error().kind == ErrorKind::KeyDenied || reply.error().kind == ErrorKind::OutOfScope);
}

/// One forbidden record refuses the whole script, so the members are then tried one by one.
Task<QList<Result<Reply>>> sweepTargets(Session& session, SweepPlan plan, QList<Target> targets)
{
    QList<Command> commands{sweepCommand(plan, targets)};
    const QList<Result<Reply>> together = co_await session.client.callEach(commands);
    if (!isAboutAKey(together.first())) {
        co_return together;
    }
    SweepPlan indexOnly = plan;
    indexOnly.action = SweepAction::Unlist;
    const Command probeIndex = sweepCommand(indexOnly, {});
    co_await session.client.call(probeIndex);
    commands.clear();
    for (const Target& target : targets) {
        commands.append(sweepCommand(plan, {target}));
    }
    co_return co_await session.client.callEach(commands);
}

Task<BatchOutcome> sweepBatch(Session& session, SweepPlan plan, qint64 firstRank, qint64 size)
{
    const Reply page = co_await session.client.call(
        Command("ZRANGE", plan.facts.key, firstRank, firstRank + size - 1, "WITHSCORES"));
    BatchOutcome outcome;
    QList<Target> targets;
    for (const Member& member : membersOf(page)) {
        if (member.score > plan.cutoff) {
            break;
        }
        ++outcome.seen;
        const std::optional<RecordPlace> record = plan.recordOf(member.name);
        if (record || plan.action == SweepAction::Unlist) {
            targets.append({member.name, record.value_or(RecordPlace())});
        } else {
            ++outcome.unmapped;
        }
    }
    if (targets.isEmpty()) {
        co_return outcome;
    }
    const QList<Result<Reply>> replies = co_await sweepTargets(session, plan, targets);
    for (const Result<Reply>& reply : replies) {
        if (reply) {
            outcome.unlisted += reply->at(0).integer;
            outcome.recordsDeleted += reply->at(1).integer;
        } else if (isAboutAKey(reply)) {
            ++outcome.unknown;
        } else {
            outcome.failure = reply.error();
        }
    }
    co_return outcome;
}

} // namespace

QString SweepReport::summary() const
{
    QStringList sentences{
        tr("%1 of %2 unlisted, %3.")
            .arg(countText(unlisted), countText(selected),
                 countText(recordsDeleted, tr("%1 record deleted"), tr("%1 records deleted")))};
    if (skipped > 0) {
        sentences.append(
            tr("%1 skipped: moved, already removed, or not fitting the mapping.").arg(countText(skipped)));
    }
    if (unknown > 0) {
        sentences.append(
            tr("%1 still listed, because this user may not touch the record.").arg(countText(unknown)));
    }
    return sentences.join(u' ');
}

Task<SweepReport> runSweep(Session& session, SweepPlan plan, Force force, std::stop_token stop,
                           SweepProgress onProgress)
{
    co_await session.client.policy().checkWritable();
    co_await stopIfDoubtful(plan.doubts, force);

    SweepReport report{.selected = plan.selected};
    // Members that stay listed gather at the low end. Reading past them keeps the sweep from looping.
    qint64 keptInFront = 0;
    while (report.handled() < plan.selected && report.isComplete()) {
        if (stop.stop_requested()) {
            report.stopped = true;
            break;
        }
        const qint64 size = std::min(sweepBatchSize, plan.selected - report.handled());
        const Result<BatchOutcome> batch = co_await attempt(sweepBatch(session, plan, keptInFront, size));
        const BatchOutcome outcome = batch.value_or(BatchOutcome());
        report.interruption = batch ? outcome.failure : batch.error();
        report.unlisted += outcome.unlisted;
        report.recordsDeleted += outcome.recordsDeleted;
        report.unknown += outcome.unknown;
        if (!report.interruption) {
            report.skipped += (outcome.seen == 0 ? plan.selected - report.handled()
                                                 : outcome.seen - outcome.unlisted - outcome.unknown);
        }
        keptInFront += outcome.unmapped + outcome.unknown;
        if (onProgress) {
            onProgress(report);
        }
    }
    if (report.interruption && report.interruption->kind == ErrorKind::UnknownOutcome) {
        report.interruption->remedy = tr("That batch ran whole or not at all. Sweep again to finish.");
    }
    if (report.interruption && report.unlisted == 0) {
        co_return fail(*report.interruption);
    }
    co_return report;
}

} // namespace scoreline
