// What watching costs: a round, a chart of a long past, and a week of running.

#include "models/history/key_history.h"
#include "models/history/watcher.h"
#include "tests/bench/bench_kit.h"
#include "tests/support/checks.h"
#include "ui/views/history/history_charts.h"

namespace scoreline {

using namespace history;
using namespace views;

namespace {

using namespace std::chrono_literals;

constexpr double maxGrowth = 1.1;

Reading readingAt(const QByteArray& key, Instant time, Duration interval)
{
    const qint64 step = time.time_since_epoch() / interval;
    Reading reading{.key = key, .sample = {.time = time, .interval = interval}};
    for (const Measure measure : keyMeasures) {
        setValueIn(reading.sample, measure, 50'000 + step % 1000);
    }
    if (step % 5 == 0) {
        reading.shape = Shape{.time = time, .counts = QList<qint64>(30, 1000 + step % 1000)};
    }
    return reading;
}

double residentMegabytes()
{
    const QByteArray status = contentOf("/proc/self/status");
    return status.mid(status.indexOf("VmRSS:") + 6).simplified().split(' ').first().toDouble() * 1024 / 1e6;
}

void measureRound(qint64 count)
{
    TestServer server;
    server.run("EVAL",
               "for n = 1, ARGV[1] do for m = 1, 100 do"
               " redis.call('ZADD', 'jobs:' .. n, ARGV[2] + (m - 20) * 1000, 'job:' .. m) end end",
               0, count, localNow().time_since_epoch() / 1ms);
    TestSession session(server.adminLogin());
    session->patterns.setOptions({.role = Role::Queue});
    QList<QByteArray> keys;
    for (qint64 key = 1; key <= count; ++key) {
        keys.append("jobs:" + QByteArray::number(key));
    }
    Sampler sampler(*session, {.detailInterval = 0s});
    must(sampler.takeRound(keys));
    QList<Command> sent;
    {
        const QObject listener;
        QObject::connect(&session->client.log(), &CommandLog::recorded, &listener,
                         [&](const LoggedBatch& batch) {
                             for (const LoggedCommand& entry : batch.commands) {
                                 sent.append(entry.command);
                             }
                         });
        must(sampler.takeRound(keys));
    }
    const QTemporaryDir folder;
    SampleStore store(folder.filePath("history.sqlite"), "bench");
    BareClient bare(server.adminLogin());
    Round round;
    const QList<double> times =
        medianTimes({[&] { bare.run(sent); }, [&] { round = must(sampler.takeRound(keys)); },
                     [&] { must(store.record(round)); }});
    report("A round over the watched keys / the same in one pipeline", times[1], times[0], "ms", 2);
    report("Storing it, on another thread / the wait for the next", times[2],
           secondsOf(defaultIntervalFor(count)) * 1e3, "ms", 0.02);
}

void measureChart(double scale)
{
    TestServer server;
    TestSession session(server.adminLogin());
    const QTemporaryDir folder;
    KeyHistory history(*session, folder.filePath("history.sqlite"));
    // Thinning leaves as many rows of a coarser past as of a finer one.
    const Duration coarse = scale < 1 ? 10min : 1min;
    const Instant now = localNow();
    Round round;
    for (Instant time = now - sampleRetention; time < now;) {
        const Duration interval = now - time > 2h ? coarse : KeyHistory::interval;
        round.readings.append(readingAt("k", time, interval));
        time += interval;
        if (round.readings.size() == 500 || time >= now) {
            must(history.store().record(std::exchange(round, {})));
        }
    }
    history.watch("k");
    history.stop();
    const auto opener = [&](Duration span) {
        return [&, span] {
            HistoryCharts charts(history, *session, QBoxLayout::TopToBottom);
            QEventLoop loop;
            QObject::connect(&charts, &HistoryCharts::plotted, &loop, &QEventLoop::quit);
            charts.resize(900, 600);
            charts.setSpan(span);
            charts.show();
            loop.exec();
            if (charts.shownPeriods().value(0).first > now - span * 9 / 10 || charts.grab().isNull()) {
                qFatal("The chart does not cover its span.");
            }
        };
    };
    const QList<double> times = medianTimes({opener(sampleRetention), opener(1h)}, 11);
    report("Opening the charts of 30 days / of one hour", times[0], times[1], "ms", 2);
}

void measureWeek(double scale)
{
    TestServer server;
    server.run("ZADD", "k0", 1, "a");
    TestSession session(server.adminLogin());
    Sampler sampler(*session, {});
    const QTemporaryDir folder;
    const QString path = folder.filePath("history.sqlite");
    SampleStore store(path, "bench");
    const QList<QByteArray> keys{"k0", "k1", "k2", "k3", "k4"};
    const Duration interval = 30s * scaled(1, 1 / scale);
    const Instant start = localNow() - 7 * 24h;
    QList<double> memory;
    QList<double> file;
    Instant time = start;
    for (int day = 1; day <= 7; ++day) {
        for (; time < start + day * 24h; time += interval) {
            // A real round, at a simulated time and with values that change.
            Round round = must(sampler.takeRound(keys));
            for (Reading& reading : round.readings) {
                reading = readingAt(reading.key, time, interval);
            }
            must(store.record(round));
        }
        must(store.readPeriods("k0", start, time));
        memory.append(residentMegabytes());
        file.append(static_cast<double>(QFileInfo(path).size()) / 1e6);
    }
    report("Memory after a simulated week / after two days", memory[6], memory[1], "MB", maxGrowth);
    report("History file after that week / 1 MB a key", file[6], static_cast<double>(keys.size()), "MB", 1);
}

void measureHistory(double scale)
{
    // First, so that memory which the others have freed cannot hide growth.
    measureWeek(scale);
    measureRound(scaled(maxWatchedKeys, std::min(scale * 20, 1.0)));
    measureChart(scale);
}

} // namespace

SCORELINE_BENCH("history", measureHistory);

} // namespace scoreline
