#include "models/base/async/task_slot.h"
#include "models/keys/edits/change_runner.h"
#include "models/limiters/subjects/limiter_reset.h"
#include "models/limiters/subjects/subject_scan.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/stalls.h"
#include "tests/support/test_server.h"

#include <hiredis/hiredis.h>

#include <QProcess>
#include <QRandomGenerator>

#include <cmath>
#include <cstdio>
#include <span>

namespace scoreline {

using namespace limiters;

namespace {

using namespace std::chrono_literals;

constexpr int pipelineDepth = 16;
constexpr int limiterTurns = 5;

LimiterRule perHour(qint64 limit)
{
    return must(LimiterRule::make(limit, 1h, ScoreCodec()));
}

double nowMs()
{
    return std::floor(ScoreCodec().scoreOf(localNow()));
}

Task<Done> decideMany(Session& session, LimiterKey target, qint64 count)
{
    for (qint64 sent = 0; sent < count;) {
        QList<QByteArray> ids;
        while (ids.size() < pipelineDepth) {
            ids.append("req:" + QByteArray::number(100'000'000'000 + sent++));
        }
        const QList<Result<LimiterDecision>> decisions = co_await decideEach(session, target, ids);
        co_await decisions.last();
    }
    co_return Done{};
}

/// By its own clock, so that its start does not count.
double redisBenchmarkMs(const Login& login, const LimiterKey& target, qint64 count)
{
    const QString options = QString("-h 127.0.0.1 -p %1 --user %2 -c 1 -P %3 -n %4 -r 2000000000 --csv")
                                .arg(login.endpoint.port)
                                .arg(login.endpoint.user)
                                .arg(pipelineDepth)
                                .arg(count);
    QProcess program;
    // It takes the password of this throwaway server only as an argument.
    program.start("redis-benchmark",
                  options.split(u' ') + QStringList{"-a", login.password, "EVALSHA", admitScript().sha1(),
                                                    "1", target.facts.key, QString::number(target.rule.limit),
                                                    "3600000", "req:__rand_int__", "ms", "", "unlink"});
    program.waitForFinished(-1);
    const double perSecond =
        program.readAllStandardOutput().trimmed().split('\n').last().split('"').value(3).toDouble();
    if (perSecond <= 0) {
        qFatal("redis-benchmark gave no rate: %s", program.readAllStandardError().constData());
    }
    return static_cast<double>(count) / perSecond * 1000;
}

void measureDecisions(TestServer& server, Session& session, const char* name, qint64 limit, qint64 count)
{
    const LimiterKey target{{.key = "limit:decisions"}, perHour(limit)};
    server.run("SCRIPT", "LOAD", admitScript().source());
    QList<double> ours;
    QList<double> theirs;
    for (int turn = 0; turn < limiterTurns; ++turn) {
        server.run("FLUSHALL");
        ours.append(medianTimes({[&] { must(decideMany(session, target, count)); }}, 1).first());
        server.run("FLUSHALL");
        theirs.append(redisBenchmarkMs(server.adminLogin(), target, count));
    }
    std::sort(ours.begin(), ours.end());
    std::sort(theirs.begin(), theirs.end());
    std::printf("%.0f decisions a second at depth %d\n",
                static_cast<double>(count) / ours[limiterTurns / 2] * 1000, pipelineDepth);
    report(name, ours[limiterTurns / 2], theirs[limiterTurns / 2], "ms", 1 / 0.8);
}

/// `readsOf` gives the reads of one key.
void bareScan(BareClient& bare, const char* glob, const char* type,
              const std::function<void(QList<Command>&, const QByteArray&)>& readsOf)
{
    QByteArray cursor;
    while (cursor != "0") {
        const std::unique_ptr<redisReply, void (*)(void*)> reply(
            static_cast<redisReply*>(redisCommand(bare.context(), "SCAN %s MATCH %s COUNT 1000 TYPE %s",
                                                  cursor.isEmpty() ? "0" : cursor.constData(), glob, type)),
            &freeReplyObject);
        const std::span parts(reply->element, reply->elements);
        cursor = parts[0]->str;
        QList<Command> reads;
        for (const redisReply* key : std::span(parts[1]->element, parts[1]->elements)) {
            readsOf(reads, key->str);
        }
        bare.run(reads);
    }
}

void bareCounts(BareClient& bare)
{
    const QByteArray start = exclusiveBound(nowMs() - 3'600'000);
    const QByteArray end = scoreText(nowMs());
    bareScan(bare, "limit:*", "zset", [&](QList<Command>& reads, const QByteArray& key) {
        reads.emplaceBack("ZCOUNT", key, start, end);
    });
}

/// Up to the rows that the table shows: after the first step, or after the whole pass.
Task<Done> listSubjects(Session& session, bool wholePass, SubjectQuery query = {"limit:*", {5, Duration(1h)}})
{
    SubjectScan scan(session, query);
    co_await scan.step();
    while (wholePass && !scan.totals().isComplete()) {
        co_await scan.step();
    }
    co_await readSubjects(session, query, scan.totals().page(0, 20));
    co_return Done{};
}

/// With the command log on, as in the window. The stall includes freeing the list at the end.
void measureSubjectStall(Session& session)
{
    const QObject listener;
    QObject::connect(&session.client.log(), &CommandLog::recorded, &listener, [] {});
    TaskSlot pass;
    bool isOver = false;
    const auto finish = [&](const Result<Done>& outcome) {
        must(outcome);
        isOver = true;
    };
    const double stall =
        longestStall([&] { pass.start(listSubjects(session, true), finish); }, [&] { return isOver; });
    report("Stall while all subjects are listed / 50 ms", stall, 50, "ms", 1);
}

void measureSubjects(TestServer& server, Session& session, BareClient& bare, qint64 subjects)
{
    server.run("FLUSHALL");
    QRandomGenerator random(1);
    const double now = nowMs();
    for (qint64 made = 0; made < subjects;) {
        QList<Command> adds;
        for (; adds.size() < 1000 && made < subjects; ++made) {
            Command& add = adds.emplaceBack("ZADD", QByteArray("limit:user" + QByteArray::number(made)));
            for (int request = random.bounded(1, 6); request > 0; --request) {
                add.add(now - random.bounded(60'000), request);
            }
        }
        bare.run(adds);
    }
    const QList<double> times =
        medianTimes({[&] { must(listSubjects(session, true)); }, [&] { bareCounts(bare); },
                     [&] { must(listSubjects(session, false)); }},
                    2 * limiterTurns + 1);
    report("All subjects / a bare SCAN with pipelined counts", times[0], times[1], "ms", 2);
    report("The first rows of subjects / 100 ms", times[2], 100, "ms", 1);
    measureSubjectStall(session);
}

/// `suffix` follows the subject in each key's name.
void measureCounters(TestServer& server, BareClient& bare, qint64 subjects, const QByteArray& prefix,
                     const QByteArray& suffix, const char* name)
{
    server.run("FLUSHALL");
    QRandomGenerator random(1);
    for (qint64 made = 0; made < subjects;) {
        QList<Command> writes;
        for (; writes.size() < 1000 && made < subjects; ++made) {
            const QByteArray address =
                "10." + QByteArray::number(made / 256) + '.' + QByteArray::number(made % 256);
            writes.emplaceBack("SET", QByteArray(prefix + address + suffix), random.bounded(1, 8), "EX",
                               86'400);
        }
        bare.run(writes);
    }
    const QByteArray glob = prefix + '*';
    TestSession session(server.adminLogin());
    must(session->patterns.choose(glob, [](Pattern& pattern) { pattern.limit = 5; }));
    const auto readCounter = [](QList<Command>& reads, const QByteArray& key) {
        reads << Command("GET", key) << Command("PTTL", key);
    };
    const QList<double> times =
        medianTimes({[&] { must(listSubjects(*session, true, {.glob = glob, .type = "string"})); },
                     [&] { bareScan(bare, glob.constData(), "string", readCounter); }},
                    2 * limiterTurns + 1);
    report(name, times[0], times[1], "ms", 1.5);
}

/// The server's own time for the longest command of `work`.
double longestCommandMs(TestServer& server, const std::function<void()>& work)
{
    server.run("CONFIG", "SET", "slowlog-log-slower-than", 20);
    server.run("SLOWLOG", "RESET");
    work();
    server.run("CONFIG", "SET", "slowlog-log-slower-than", -1);
    qint64 longestMicros = 20;
    for (const Reply& entry : server.run("SLOWLOG", "GET", 100'000).items) {
        longestMicros =
            std::max(longestMicros, entry.at(3).at(0).bytes == "SLOWLOG" ? 0 : entry.at(2).integer);
    }
    return static_cast<double>(longestMicros) / 1000;
}

void measureBacklog(TestServer& server, Session& session, BareClient& bare, qint64 stale)
{
    server.run("FLUSHALL");
    QRandomGenerator random(1);
    const double newest = nowMs() - 2 * 3'600'000;
    for (qint64 made = 0; made < stale;) {
        Command add("ZADD", "limit:a");
        for (const qint64 end = std::min(made + 5000, stale); made < end; ++made) {
            add.add(newest - random.bounded(1'000'000'000), QByteArray("req:" + QByteArray::number(made)));
        }
        bare.run({add});
    }
    bare.run({Command("COPY", "limit:a", "limit:b"), Command("COPY", "limit:a", "limit:c")});

    const double rangeDelete =
        longestCommandMs(server, [&] { bare.run({Command("ZREMRANGEBYSCORE", "limit:b", "-inf", newest)}); });
    const double reset = longestCommandMs(server, [&] {
        UndoJournal journal(inMemory, "bench");
        const ChangePlan plan = must(planLimiterReset(session, must(describeKey(session, "limit:c"))));
        must(runChange(session, journal, plan, Force::No));
    });
    const double decision = longestCommandMs(
        server, [&] { must(sendRequest(session, {.key = "limit:a"}, perHour(5), {}, Force::No)); });
    // An expiry frees a key as DEL does.
    const double expiry = longestCommandMs(server, [&] { bare.run({Command("DEL", "limit:a")}); });
    report("A decision on a long backlog / one range delete", decision, rangeDelete, "ms", 1.0 / 50);
    report("That key's later removal / one range delete", expiry, rangeDelete, "ms", 1.0 / 50);
    report("A reset's longest command / one range delete", reset, rangeDelete, "ms", 1.0 / 20);
}

void measureRateWindows(double scale)
{
    TestServer server({"slowlog-max-len 100000"});
    BareClient bare(server.adminLogin());
    TestSession session(server.adminLogin());
    const qint64 decisions = scaled(2000, scale) * pipelineDepth;
    const qint64 subjects = scaled(100'000, scale);
    const qint64 stale = scaled(1'000'000, scale);
    std::printf("%s, %lld subjects, %lld stale members\n", qPrintable(session->client.server().text()),
                subjects, stale);
    measureDecisions(server, *session, "Admitted decisions / redis-benchmark", maxRequestLimit, decisions);
    measureDecisions(server, *session, "Denied decisions / redis-benchmark", 5, decisions);
    measureSubjects(server, *session, bare, subjects);
    measureCounters(server, bare, subjects, "rlflx:", {},
                    "Counter subjects / a bare SCAN with pipelined reads");
    const QByteArray today = ':' + QByteArray::number(static_cast<qint64>(nowMs()) / 86'400'000);
    measureCounters(server, bare, subjects, "@upstash/ratelimit:", today,
                    "The same with a key for each window");
    measureBacklog(server, *session, bare, stale);
}

SCORELINE_BENCH("rate-windows", measureRateWindows);

} // namespace
} // namespace scoreline
