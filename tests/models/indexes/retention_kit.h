#pragma once

// What the tests of archives, restores and their faults share.

#include "models/indexes/retention/restore.h"
#include "models/indexes/retention/sweep.h"
#include "tests/support/checks.h"

namespace scoreline::retention {

using namespace indexes;
/// Seconds since 1970, in the past.
inline constexpr double deadline = 1'700'000'000;

/// ACL rules that are enough to operate, without HGETALL, DEL, MULTI or SET.
inline constexpr const char* operateRules =
    "~shop:* -@all +ping +select +info +time +scan +type +exists +pttl +zcard +zcount +zrange +zscore +zscan "
    "+memory|usage +object|encoding +get +hget +hscan +zrank +eval +evalsha +script|load +zadd +zrem "
    "+zremrangebyscore +pexpire +hset +hmget +hincrby +hdel +unlink +@hash -hgetall";

/// `c:1` to `c:COUNT` expire a second apart, the last at the deadline. `shop:c:N` holds `value N`.
inline void fillExpired(TestServer& server, int count)
{
    server.run("EVAL",
               "for n = 1, ARGV[1] do redis.call('ZADD', 'shop:expiry', ARGV[2] - ARGV[1] + n, 'c:' .. n) "
               "redis.call('SET', 'shop:c:' .. n, 'value ' .. n) end",
               0, count, deadline);
}

/// A digest of every key's name, type and content, and of whether it expires. The server must allow DEBUG.
inline QByteArray digestOf(TestServer& server)
{
    return server.run("DEBUG", "DIGEST").bytes;
}

/// Settings for digestOf(). Redis 6.2 allows DEBUG by default, and would not start with the setting.
inline QStringList allowingDebug()
{
    QProcess server;
    server.start(must(findServerProgram()), {"--version"});
    server.waitForFinished();
    return server.readAll().contains("v=6.") ? QStringList() : QStringList{"enable-debug-command yes"};
}

/// Archives and restores `shop:expiry`, whose member `c:1` stands for the record `shop:c:1`.
struct ArchiveKit {
    explicit ArchiveKit(const Login& login, const Policy& policy = {.readOnly = false})
        : session(login, policy)
    {
        mapTo("shop:c:*");
    }

    void mapTo(const QByteArray& record, const std::optional<QByteArray>& hash = {})
    {
        session->patterns.setOptions({.records = must(RecordMapping::make("c:*", record, hash))});
    }

    SweepPlan preview(SweepAction action = SweepAction::Archive)
    {
        SweepPlan plan =
            must(previewSweep(*session, must(describeKey(*session, index)), action, RawScore{deadline}));
        plan.archivePath = path;
        return plan;
    }

    SweepReport sweep(const ProgressControl& control = {})
    {
        return must(runSweep(*session, preview(), Force::Yes, control));
    }

    RestorePlan survey(RestoreAgain again = RestoreAgain::No)
    {
        return must(previewRestore(*session, path, {}, again));
    }
    RestoreReport restore(const ProgressControl& control = {}, RestoreAgain again = RestoreAgain::No)
    {
        return must(runRestore(*session, survey(again), Force::No, control));
    }

    /// Sweeps, and sends `writes` right after the first batch that ends with the command or script named
    /// `after`.
    SweepReport sweepWithConcurrentWrites(SweepAction action, const QByteArray& after,
                                          const QList<Command>& writes)
    {
        const SweepPlan plan = preview(action);
        TaskSlot writing;
        QObject context;
        bool hasWritten = false;
        // The log gets a reply before the sweep does, so the writes are sent ahead of its next command.
        QObject::connect(
            &session->client.log(), &CommandLog::recorded, &context, [&](const LoggedBatch& batch) {
                const LoggedCommand& last = batch.commands.last();
                const Script* script = last.command.script();
                const QByteArray name = script != nullptr ? script->name().toLatin1() : last.command.name();
                if (name == after && !last.outcome.startsWith("NOSCRIPT") &&
                    !std::exchange(hasWritten, true)) {
                    writing.start(session->client.callAll(writes),
                                  [](const auto& replies) { must(replies); });
                }
            });
        return must(runSweep(*session, plan, Force::Yes));
    }

    TestSession session;
    QTemporaryDir folder;
    QString path = folder.filePath("archive.jsonl");
    QByteArray index = "shop:expiry";
};

} // namespace scoreline::retention
