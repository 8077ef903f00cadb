#include "models/indexes/retention/sweep.h"
#include "tests/bench/bench_kit.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_server.h"

#include <QElapsedTimer>
#include <QFile>

#include <cstdio>

namespace scoreline {

using namespace indexes;

namespace {

constexpr qint64 firstExpiry = 1'700'000'000;
constexpr qint64 cutoff = 1'750'000'000;
constexpr int sweepTurns = 3;

void fill(BareClient& client, qint64 members)
{
    client.run({Command("FLUSHALL", "SYNC")});
    client.addWithRecords("expiry", "shop:", firstExpiry, members);
}

double millisecondsFor(const std::function<void()>& work)
{
    return medianTimes({work}, 1).first();
}

void drainWithLua(BareClient& client, qint64 members)
{
    const Command drain(
        "EVAL",
        "local members = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 500) "
        "local records = {} for at, member in ipairs(members) do records[at] = 'shop:' .. member "
        "end redis.call('UNLINK', unpack(records)) "
        "return redis.call('ZREM', KEYS[1], unpack(members))",
        1, "expiry", cutoff);
    for (qint64 done = 0; done < members; done += 500) {
        client.run({drain});
    }
}

void sweep(Session& session, qint64 members)
{
    const KeyFacts facts = must(describeKey(session, "expiry"));
    const SweepPlan plan = must(previewSweep(session, facts, SweepAction::Delete, RawScore{cutoff}));
    if (must(runSweep(session, plan, Force::No)).recordsDeleted != members) {
        qFatal("The sweep left records.");
    }
}

/// Of the commands that the sweep sent, in milliseconds. The log also has those inside scripts.
double percentile99(TestServer& server)
{
    QList<double> times;
    for (const Reply& entry : server.run("SLOWLOG", "GET", 20'000).items) {
        if (entry.at(5).bytes == "scoreline" && entry.at(3).at(0).bytes.front() <= 'Z' &&
            entry.at(3).at(0).bytes != "CONFIG") {
            times.append(static_cast<double>(entry.at(2).integer) / 1000);
        }
    }
    return percentile(times, 99);
}

struct SweepCost {
    double milliseconds = 0;
    double peakMb = 0;
};

SweepCost costOfCli(const Login& login, const QStringList& words)
{
    qputenv("REDISCLI_AUTH", login.password);
    SweepCost cost;
    QElapsedTimer timer;
    timer.start();
    QProcess process;
    process.start(programPath("scoreline-cli"),
                  QStringList{"-p", QString::number(login.endpoint.port), "--user", login.endpoint.user} +
                      words + QStringList{"--apply"});
    cost.peakMb = peakMbUntilEnd(process);
    cost.milliseconds = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    return cost;
}

SweepCost costOfSweep(qint64 members, const QStringList& action, TestServer& server, BareClient& bare)
{
    fill(bare, members);
    const QStringList sweep{"sweep",   "expiry", "--record", "shop:*", "--cutoff", QString::number(cutoff),
                            "--action"};
    const SweepCost cost = costOfCli(server.adminLogin(), sweep + action);
    if (server.run("DBSIZE").integer != 0) {
        qFatal("The sweep left keys.");
    }
    return cost;
}

void reportGrowth(const QByteArray& name, const SweepCost& small, const SweepCost& large)
{
    report(QByteArray(name + "'s time, ten times the size / once").constData(), large.milliseconds,
           small.milliseconds, "ms", 12);
    report(QByteArray(name + "'s peak memory, ten times the size / once").constData(), large.peakMb,
           small.peakMb, "MB", 1.2);
}

void measureArchives(double scale)
{
    TestServer server;
    BareClient bare(server.adminLogin());
    QList<SweepCost> sweeps;
    QList<SweepCost> restores;
    for (const qint64 members : {scaled(30'000, scale), scaled(300'000, scale)}) {
        const QTemporaryDir folder;
        const QString archive = folder.filePath("archive.jsonl");
        sweeps.append(costOfSweep(members, {"archive", "--archive", archive}, server, bare));
        restores.append(costOfCli(server.adminLogin(), {"restore", archive}));
        if (server.run("DBSIZE").integer != members + 1) {
            qFatal("The restore left records out.");
        }
    }
    reportGrowth("An archive sweep", sweeps[0], sweeps[1]);
    reportGrowth("A restore", restores[0], restores[1]);
}

void measureSweeps(double scale)
{
    const qint64 members = scaled(300'000, scale);
    TestServer server({"slowlog-log-slower-than -1", "slowlog-max-len 20000"});
    BareClient bare(server.adminLogin());
    TestSession session(server.adminLogin());
    session->patterns.setOptions({.records = must(RecordMapping::make("*", "shop:*"))});
    std::printf("%s, %lld members with records\n", qPrintable(session->client.server().text()), members);

    QList<double> sweeps;
    QList<double> drains;
    QList<double> rangeDeletes;
    for (int turn = 0; turn < sweepTurns; ++turn) {
        fill(bare, members);
        sweeps.append(millisecondsFor([&] { sweep(*session, members); }));
        fill(bare, members);
        drains.append(millisecondsFor([&] { drainWithLua(bare, members); }));
        fill(bare, members);
        rangeDeletes.append(
            millisecondsFor([&] { bare.run({Command("ZREMRANGEBYSCORE", "expiry", "-inf", cutoff)}); }));
    }
    report("A delete sweep / a bare Lua drain loop", median(sweeps), median(drains), "ms", 2);

    fill(bare, members);
    server.run("CONFIG", "SET", "slowlog-log-slower-than", 0);
    sweep(*session, members);
    server.run("CONFIG", "SET", "slowlog-log-slower-than", -1);
    report("Its commands' 99th percentile / one ZREMRANGEBYSCORE", percentile99(server), median(rangeDeletes),
           "ms", 1.0 / 20);

    const SweepCost small = costOfSweep(members, {"delete"}, server, bare);
    reportGrowth("A delete sweep", small, costOfSweep(10 * members, {"delete"}, server, bare));
    fill(bare, 10 * members);
    report("The bare drain loop's own time, ten times the size / once",
           millisecondsFor([&] { drainWithLua(bare, 10 * members); }), median(drains), "ms", 12);
}

SCORELINE_BENCH("sweeps", measureSweeps);
[[maybe_unused]] const bool registeredArchives = registerSuite("archives", measureArchives);

} // namespace
} // namespace scoreline
