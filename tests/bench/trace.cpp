// What recording costs the server, and how quickly a long recording is opened and moved in.

#include "models/traces/file/recording_reader.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/delaying_proxy.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_recording.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

#include <csignal>

namespace scoreline {
namespace {

constexpr qint64 longRecording = 1'000'000;

QStringList addressOf(const Login& login)
{
    return {"-h",     login.endpoint.host, "-p", QString::number(login.endpoint.port),
            "--user", login.endpoint.user, "-a", QString::fromUtf8(login.password)};
}

double millisecondsOf(const std::function<void()>& work)
{
    QElapsedTimer timer;
    timer.start();
    work();
    return static_cast<double>(timer.nsecsElapsed()) / 1e6;
}

qint64 commandsIn(const QString& path)
{
    QFile file(path);
    file.open(QIODevice::ReadOnly);
    RecordingReader reader = must(RecordingReader::open(file, path));
    qint64 count = 0;
    while (const std::optional<Event> event = reader.next()) {
        count += event->kind == Event::Kind::Command ? 1 : 0;
    }
    return count;
}

void recordingCost(const char* title, qint64 requests, int pipeline)
{
    TestServer server;
    const QTemporaryDir folder;
    const QString path = folder.filePath("load.trace");
    const QStringList address = addressOf(server.adminLogin());
    const auto timeLoad = [&] {
        QProcess load;
        return millisecondsOf([&] {
            load.start("redis-benchmark",
                       address + QStringList{"-q", "-r", "10000", "-n", QString::number(requests), "-P",
                                             QString::number(pipeline), "ZADD", "load", "__rand_int__",
                                             "m:__rand_int__"});
            load.waitForFinished(-1);
        });
    };
    const auto timeMonitored = [&](const QString& program, const QStringList& arguments) {
        QProcess monitor;
        monitor.setStandardOutputFile(QProcess::nullDevice());
        monitor.start(program, address + arguments);
        waitOrAbort("MONITOR", [&] { return server.run("CLIENT", "LIST").bytes.contains(" flags=O "); });
        const double time = timeLoad();
        QFile::remove(path);
        kill(static_cast<pid_t>(monitor.processId()), SIGINT);
        waitOrAbort("MONITOR's end",
                    [&] { return monitor.state() == QProcess::NotRunning || QFile::exists(path); });
        monitor.kill();
        monitor.waitForFinished();
        return time;
    };
    QList<double> alone;
    QList<double> bare;
    QList<double> ours;
    for (int turn = 0; turn < 7; ++turn) {
        alone.append(timeLoad());
        bare.append(timeMonitored("redis-cli", {"monitor"}));
        ours.append(timeMonitored(programPath("scoreline-cli"),
                                  {"trace", "record", "load", "--for", "10m", "--output", path}));
        if (commandsIn(path) < requests) {
            qFatal("The recording did not keep up.");
        }
    }
    std::printf("Without MONITOR it took %.0f ms.\n", median(alone));
    report(title, median(ours), median(bare), "ms", 1.1);
}

/// Starts a recording, changes every key and ends it.
double recordOverSlowLink(int keys)
{
    TestServer server;
    const auto addToAll = [&](const char* member) {
        server.run("EVAL", "for i = 1, ARGV[1] do redis.call('ZADD', 'app:' .. i, i, ARGV[2]) end", 0, keys,
                   member);
    };
    addToAll("old");
    DelayingProxy proxy(server.process().port());
    proxy.delay = 40ms;
    Login distant = server.adminLogin();
    distant.endpoint.port = proxy.port();
    return millisecondsOf([&] {
        TestRecording recording(distant, "app:*");
        addToAll("new");
        recording.finish();
    });
}

/// A limiter on 200 keys, and a queue that holds `queued` jobs.
std::shared_ptr<QFile> recordTraffic(qint64 commands, qint64 queued)
{
    TestServer server;
    TestRecording recording(server.adminLogin(), "app:*");
    const QByteArray script =
        "for i = ARGV[1], ARGV[1] + 99 do local key = 'app:user:' .. (i * 7919 % 200) "
        "redis.call('ZREMRANGEBYSCORE', key, 0, i - 2000) redis.call('ZCARD', key) redis.call('ZADD', key, "
        "i, 'r' .. i) "
        "redis.call('PEXPIRE', key, 600000) redis.call('ZADD', 'app:jobs', i * 7919 % 100003, 'job:' .. i) "
        "redis.call('ZREM', 'app:jobs', 'job:' .. (i - ARGV[2])) end";
    for (qint64 first = 0; first * 6 < commands; first += 100) {
        server.run("EVAL", script, 0, first, queued);
    }
    return recording.finish();
}

double peakMbOfShowing(const std::shared_ptr<QFile>& file)
{
    const QTemporaryDir folder;
    must(saveRecording(file, folder.filePath("a.trace")));
    QProcess program;
    program.setStandardOutputFile(QProcess::nullDevice());
    program.setStandardErrorFile(QProcess::nullDevice());
    program.start(programPath("scoreline-cli"),
                  {"--recording", folder.filePath("a.trace"), "--at", "now-50ms", "show", "app:jobs"});
    return peakMbUntilEnd(program);
}

void jumps(const char* title, const std::shared_ptr<QFile>& file)
{
    std::shared_ptr<Replay> replay;
    const double opening = millisecondsOf([&] { replay = must(Replay::open(file)); });
    const double whole = millisecondsOf([&] { must(replay->replayFromStart()); });
    QRandomGenerator random(1);
    QList<double> times;
    for (int jump = 0; jump < 100; ++jump) {
        times.append(millisecondsOf([&] {
            replay->moveTo(random.bounded(replay->trace().steps.size()));
            must(replay->waitForServer());
        }));
    }
    std::printf("%lld commands in %lld bytes opened in %.0f ms. The median jump took %.1f ms.\n",
                replay->trace().commandCount, file->size(), opening, median(times));
    report(title, percentile(times, 100), whole, "ms", 1.0 / 20);
}

void trace(double scale)
{
    recordingCost("redis-benchmark while recording / under redis-cli monitor", scaled(200'000, scale), 1);
    recordingCost("The same with pipelines of 16", scaled(1'000'000, scale), 16);
    report("Starting and ending with replies 40 ms late, 1,000 keys / one key", recordOverSlowLink(1000),
           recordOverSlowLink(1), "ms", 2);
    const std::shared_ptr<QFile> usual = recordTraffic(scaled(longRecording, scale), 5000);
    jumps("The slowest of 100 jumps / replaying from the start", usual);
    jumps("The same if the queue only grows", recordTraffic(scaled(longRecording, scale), longRecording));
    report("Peak memory for a recording / for a tenth of it", peakMbOfShowing(usual),
           peakMbOfShowing(recordTraffic(scaled(longRecording / 10, scale), 5000)), "MB", 1.2);
}

} // namespace

SCORELINE_BENCH("trace", trace);

} // namespace scoreline
