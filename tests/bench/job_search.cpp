// Finding, grouping and retrying failed BullMQ jobs, against BullMQ's API and against bare hiredis.

#include "tests/bench/bench_kit.h"
#include "tests/bench/delaying_proxy.h"
#include "tests/bench/probed_program.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_server.h"

#include <QElapsedTimer>
#include <QJsonDocument>

#include <hiredis/hiredis.h>

#include <cstdio>
#include <cstring>
#include <span>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

constexpr const char* failedKey = "bull:emails:failed";
constexpr const char* wantedCustomer = "customer-4711@";
constexpr const char* wantedError = "ETIMEDOUT";

/// As BullMQ 6.9 leaves them, with payloads of 200 bytes. A third have each error.
void fillFailedJobs(const BareClient& client, qint64 jobs)
{
    const qint64 start = QDateTime::currentMSecsSinceEpoch() - jobs * 10;
    const QByteArray frames = QByteArray("\\n    at async Worker.processJob "
                                         "(/srv/app/node_modules/bullmq/dist/cjs/classes/worker.js:540:28)")
                                  .repeated(4);
    QList<Command> writes{Command("FLUSHALL"), Command("HSET", "bull:emails:meta", "version", "bullmq:6.9.0"),
                          Command("SET", "bull:emails:id", jobs)};
    for (const qint64 number : shuffledNumbers(jobs)) {
        const QByteArray id = QByteArray::number(number + 1);
        const QByteArrayList errors{"connect ETIMEDOUT 10.0.3." + QByteArray::number(number % 250) + ":587",
                                    "550 mailbox user" + id + "@example.com unavailable",
                                    "template " + id + " not found"};
        const QByteArray& error = errors[number % 3];
        const QByteArray payload =
            QByteArray(R"({"to":"customer-)" + id + R"(@example.com","order":)" + id +
                       R"(,"subject":"Your order has shipped","locale":"en-GB","text":")")
                .leftJustified(198, '.') +
            "\"}";
        const qint64 failedAt = start + number * 10;
        writes << Command("HSET", QByteArray("bull:emails:" + id), "name", "receipt", "data", payload, "opts",
                          R"({"attempts":0})", "timestamp", failedAt - 900, "delay", 0, "priority", 0,
                          "processedOn", failedAt - 40, "ats", 1, "atm", 1, "failedReason", error,
                          "stacktrace", QByteArray("[\"Error: " + error + frames + "\"]"), "finishedOn",
                          failedAt)
               << Command("ZADD", failedKey, failedAt, id);
        if (writes.size() >= 10'000) {
            client.run(std::exchange(writes, {}));
        }
    }
    client.run(writes);
}

void expectCount(const char* who, qint64 found, qint64 expected)
{
    if (found != expected) {
        qFatal("%s counted %lld, not %lld.", who, found, expected);
    }
}

/// Pages of 1,000 ids, and a pipeline of HMGET for each.
void findWithHiredis(const BareClient& client)
{
    using Held = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;
    qint64 found = 0;
    for (long long first = 0;; first += 1000) {
        const Held ids(static_cast<redisReply*>(redisCommand(client.context(), "ZRANGE %s %lld %lld",
                                                             failedKey, first, first + 999)),
                       freeReplyObject);
        if (ids->elements == 0) {
            break;
        }
        for (const redisReply* id : std::span(ids->element, ids->elements)) {
            redisAppendCommand(client.context(), "HMGET bull:emails:%b data failedReason", id->str, id->len);
        }
        for (std::size_t index = 0; index < ids->elements; ++index) {
            void* reply = nullptr;
            redisGetReply(client.context(), &reply);
            const Held fields(static_cast<redisReply*>(reply), freeReplyObject);
            found += std::strstr(fields->element[0]->str, wantedCustomer) != nullptr ? 1 : 0;
        }
    }
    expectCount("hiredis", found, 1);
}

double millisWithBullMq(const Login& login, const char* work, const char* text, qint64 expected)
{
    QProcessEnvironment environment = peerEnvironment();
    environment.insert("REDISCLI_AUTH", login.password);
    QProcess node;
    node.setProcessEnvironment(environment);
    node.start("node", {sourcePath("tests/peers/bullmq_search.js"), QString::number(login.endpoint.port),
                        login.endpoint.user, work, text});
    node.waitForFinished(-1);
    const QByteArrayList words = node.readAllStandardOutput().trimmed().split(' ');
    expectCount("BullMQ", words.first().toLongLong(), expected);
    return words.last().toDouble();
}

struct CommandCost {
    double millis = 0;
    double megabytes = 0;
};

/// `field` of the JSON output must have the expected value, or that many items.
CommandCost costOfJobCommand(const Login& login, const QStringList& words, const char* field, qint64 expected)
{
    qputenv("REDISCLI_AUTH", login.password);
    QProcess program;
    QElapsedTimer timer;
    timer.start();
    program.start(programPath("scoreline-cli"), QStringList{"-p", QString::number(login.endpoint.port),
                                                            "--user", login.endpoint.user, "--json", "job"} +
                                                    words);
    const double megabytes = peakMbUntilEnd(program);
    const CommandCost cost{static_cast<double>(timer.elapsed()), megabytes};
    const QJsonValue value = QJsonDocument::fromJson(program.readAllStandardOutput())[field];
    expectCount(field, value.isArray() ? value.toArray().size() : value.toInteger(), expected);
    return cost;
}

CommandCost findJob(const Login& login)
{
    return costOfJobCommand(login, {"find", failedKey, "--text", wantedCustomer}, "matched", 1);
}

CommandCost groupJobs(const Login& login)
{
    return costOfJobCommand(login, {"errors", failedKey}, "groups", 3);
}

CommandCost retryGroup(const Login& login, qint64 jobs)
{
    return costOfJobCommand(login, {"retry", failedKey, "--error", wantedError, "--apply"}, "changed",
                            jobs / 3);
}

/// Since the last call, in milliseconds.
double longestCommand(TestServer& server)
{
    qint64 longest = 0;
    for (const Reply& entry : server.run("SLOWLOG", "GET", 10'000).items) {
        longest = std::max(longest, entry.at(2).integer);
    }
    server.run("SLOWLOG", "RESET");
    return static_cast<double>(longest) / 1000;
}

double oneScriptThatFinds(TestServer& server)
{
    server.run(
        "EVAL",
        "for _, id in ipairs(redis.call('ZRANGE', KEYS[1], 0, -1)) do "
        "redis.call('HMGET', 'bull:emails:' .. id, 'data', 'failedReason')[1]:find(ARGV[1], 1, true) end",
        1, failedKey, wantedCustomer);
    return longestCommand(server);
}

void measureInWindow(const Login& login, qint64 jobs, double bare)
{
    ProbedProgram window(login, failedKey, "timeline");
    const auto millisUntil = [&](const std::function<void()>& start, const char* widget,
                                 const QString& text) {
        QElapsedTimer timer;
        timer.start();
        start();
        while (!window.attempt(QString("text ") + widget).value_or(QString()).contains(text)) {
            must(sleepFor(10ms));
        }
        return static_cast<double>(timer.elapsed());
    };
    const QString count = QLocale(QLocale::English).toString(jobs);
    report("Group by error in the window / bare hiredis",
           millisUntil([&] { window.showView("failures"); }, "banner", count + " jobs failed"), bare, "ms",
           1.3);
    report("Find by payload in the window / bare hiredis",
           millisUntil([&] { window.order(QString("enter findFailure ") + wantedCustomer); }, "coverage",
                       "1 match. All"),
           bare, "ms", 1.3);
}

void measureOverSlowLink(const Login& login, qint64 jobs, double nearby)
{
    DelayingProxy proxy(login.endpoint.port);
    proxy.delay = 50ms;
    Login distant = login;
    distant.endpoint.port = proxy.port();
    QElapsedTimer timer;
    timer.start();
    const CliRun run =
        runCli(distant, QString("--json job find %1 --text %2").arg(failedKey, wantedCustomer));
    expectCount("The distant search", run.json()["searched"].toInteger(), jobs);
    // With pages of 1,000, a plain client waits twice for each.
    report("Find with replies 50 ms late / the waits of bare hiredis", static_cast<double>(timer.elapsed()),
           nearby + 2 * 50 * static_cast<double>(jobs) / 1000, "ms", 0.5);
}

void measureJobSearch(double scale)
{
    const qint64 jobs = 3 * std::max<qint64>(scaled(100'000, scale), 2000);
    std::printf("%lld and %lld failed jobs\n", jobs, 10 * jobs);
    TestServer server({"slowlog-log-slower-than 1000", "slowlog-max-len 10000"});
    const Login login = server.adminLogin();
    const BareClient bare(login);
    fillFailedJobs(bare, jobs);

    const QList<double> times =
        medianTimes({[&] { findWithHiredis(bare); }, [&] { findJob(login); }, [&] { groupJobs(login); }}, 5);
    report("Find by payload / bare hiredis", times[1], times[0], "ms", 1.3);
    report("Group by error / bare hiredis", times[2], times[0], "ms", 1.3);
    report("Find by payload / getJobs and a filter", times[1],
           millisWithBullMq(login, "find", wantedCustomer, 1), "ms", 0.1);
    report("Group by error / getJobs and a map", times[2], millisWithBullMq(login, "group", "", 3), "ms",
           0.1);
    measureInWindow(login, jobs, times[0]);
    measureOverSlowLink(login, jobs, times[0]);

    const double wholeJob = oneScriptThatFinds(server);
    const QList<CommandCost> once{{times[1], findJob(login).megabytes},
                                  {times[2], groupJobs(login).megabytes},
                                  retryGroup(login, jobs)};
    report("The longest command of all three / one script that finds the job", longestCommand(server),
           wholeJob, "ms", 0.05);
    fillFailedJobs(bare, jobs);
    report("Retry a third / getJobs and retry()", once[2].millis,
           millisWithBullMq(login, "retry", wantedError, jobs / 3), "ms", 0.2);

    fillFailedJobs(bare, 10 * jobs);
    const QList<CommandCost> tenfold{findJob(login), groupJobs(login), retryGroup(login, 10 * jobs)};
    const QByteArrayList names{"Find", "Group", "Retry"};
    for (qsizetype index = 0; index < names.size(); ++index) {
        report(QByteArray(names[index] + "'s time, ten times the size / once").constData(),
               tenfold[index].millis, once[index].millis, "ms", 12);
        report(QByteArray(names[index] + "'s peak memory, ten times the size / once").constData(),
               tenfold[index].megabytes, once[index].megabytes, "MB", 1.2);
    }
}

SCORELINE_BENCH("job-search", measureJobSearch);

} // namespace
} // namespace scoreline
