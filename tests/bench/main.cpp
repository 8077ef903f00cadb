// Measures browsing against its baselines in one run, and prints the ratios. See docs/performance.md.

#include "models/redis/wire_format.h"
#include "models/timeline/member_page.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"
#include "ui/timeline/density_lane.h"
#include "ui/timeline/timeline_scene.h"

#include <hiredis/hiredis.h>

#include <QApplication>
#include <QChartView>
#include <QElapsedTimer>
#include <QRandomGenerator>
#include <QScatterSeries>

#include <cstdio>

#include <sys/resource.h>

namespace scoreline {
namespace {

constexpr qint64 smallSet = 10'000;
constexpr int columns = 1000;
constexpr int rounds = 21;
constexpr QSize frameSize(1600, 500);
constexpr ScoreRange times{1'797'757'200'000, 1'797'757'200'000 + 1e9};

/// A blocking hiredis connection, as the baseline.
class BareClient {
public:
    explicit BareClient(const Login& login)
        : m_context(redisConnect("127.0.0.1", login.endpoint.port), &redisFree)
    {
        run({Command("AUTH", login.endpoint.user.toUtf8(), login.password)});
    }

    void run(const QList<Command>& commands)
    {
        for (const Command& command : commands) {
            const QByteArray bytes = encodeCommand(command.arguments());
            redisAppendFormattedCommand(m_context.get(), bytes.constData(),
                                        static_cast<std::size_t>(bytes.size()));
        }
        for (qsizetype index = 0; index < commands.size(); ++index) {
            void* reply = nullptr;
            if (redisGetReply(m_context.get(), &reply) != REDIS_OK ||
                static_cast<redisReply*>(reply)->type == REDIS_REPLY_ERROR) {
                qFatal("A baseline command failed.");
            }
            freeReplyObject(reply);
        }
    }

private:
    std::unique_ptr<redisContext, decltype(&redisFree)> m_context;
};

/// The median time of each, in milliseconds. They take turns, so that a busy machine slows all alike.
QList<double> medianTimes(const QList<std::function<void()>>& works, int turns = rounds)
{
    QList<QList<double>> taken(works.size());
    for (int turn = 0; turn < turns; ++turn) {
        for (qsizetype work = 0; work < works.size(); ++work) {
            QElapsedTimer timer;
            timer.start();
            works[work]();
            taken[work].append(static_cast<double>(timer.nsecsElapsed()) / 1e6);
        }
    }
    QList<double> medians;
    for (QList<double>& samples : taken) {
        std::sort(samples.begin(), samples.end());
        medians.append(samples[samples.size() / 2]);
    }
    return medians;
}

void fill(BareClient& client, const QByteArray& key, qint64 members)
{
    QRandomGenerator random(1);
    for (qint64 made = 0; made < members;) {
        Command add("ZADD", key);
        for (const qint64 end = std::min(made + 5000, members); made < end; ++made) {
            add.add(std::floor(times.from + random.bounded(times.width())),
                    QByteArray("member:" + QByteArray::number(made)));
        }
        client.run({add});
    }
}

Task<Done> openKey(Session& session, QByteArray key)
{
    const PageRequest firstPage{.key = key};
    co_await readHistogram(session, key, times, columns);
    co_await readPage(session, firstPage);
    co_return Done{};
}

QList<Command> bareCounts(const QByteArray& key)
{
    const QList<double> edges = evenEdges(times, columns);
    QList<Command> commands;
    for (int column = 0; column < columns; ++column) {
        commands.append(Command("ZCOUNT", key, edges[column], exclusiveBound(edges[column + 1])));
    }
    return commands << Command("ZRANGE", key, 0, 99, "WITHSCORES");
}

/// The most memory, in MB, that any window has used so far, this one included.
double windowPeakMb(const Login& login, const QString& key)
{
    const QTemporaryDir folder;
    qputenv("REDISCLI_AUTH", login.password);
    if (QProcess::execute(SCORELINE_PROGRAM_DIR "/scoreline",
                          {"-p", QString::number(login.endpoint.port), "--user", login.endpoint.user, key,
                           "--screenshot", folder.filePath("window.png")}) != 0) {
        qFatal("The window did not open.");
    }
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_maxrss) * 1024 / 1e6;
}

QList<double> frameTimes(Session& session)
{
    DensityLane lane("Members", 1, {});
    lane.setDensity(must(readDensity(session, {"large", ScoreCodec(), times, 440})));
    TimelineScene scene{.size = frameSize,
                        .lanes = {&lane},
                        .view = times,
                        .now = times.to - 1e8,
                        .overview = lane.density()};

    QChartView chart;
    auto* points = new QScatterSeries;
    QRandomGenerator random(1);
    for (qint64 point = 0; point < smallSet; ++point) {
        points->append(random.bounded(1.0), random.bounded(1.0));
    }
    chart.chart()->addSeries(points);
    chart.chart()->createDefaultAxes();
    chart.setRenderHint(QPainter::Antialiasing);
    chart.resize(frameSize);
    chart.show();

    QImage frame(frameSize, QImage::Format_RGB32);
    const auto panTimeline = [&] {
        scene.view = {scene.view.from + 1e6, scene.view.to + 1e6};
        QPainter painter(&frame);
        scene.paint(painter);
    };
    const auto panChart = [&] {
        chart.chart()->scroll(1, 0);
        QPainter painter(&frame);
        chart.render(&painter);
    };
    return medianTimes({panTimeline, panChart});
}

void report(const char* work, double value, double baseline, const char* unit, double mostRatio)
{
    const double ratio = value / baseline;
    const auto shown = [](double number) {
        return number < 0.5 ? QString::asprintf("1/%.0f", 1 / number) : QString::asprintf("%.2f", number);
    };
    std::printf("%-58s %9.2f / %9.2f %-2s = %7s   at most %7s   %s\n", work, value, baseline, unit,
                qPrintable(shown(ratio)), qPrintable(shown(mostRatio)),
                ratio <= mostRatio ? "met" : "MISSED");
    std::fflush(stdout);
}

void measure(qint64 largeSet)
{
    TestServer server({"slowlog-log-slower-than 0", "slowlog-max-len 100000"});
    const Login login = server.adminLogin();
    BareClient bare(login);
    fill(bare, "small", smallSet);
    fill(bare, "large", largeSet);
    TestSession session(login);
    std::printf("%s, %lld members\n", qPrintable(session->client.server().text()), largeSet);

    // First, because a child's peak starts from this program's own.
    const double smallMb = windowPeakMb(login, "small");
    server.run("SLOWLOG", "RESET");
    const double largeMb = windowPeakMb(login, "large");
    qint64 longestMicros = 0;
    for (const Reply& entry : server.run("SLOWLOG", "GET", 100'000).items) {
        longestMicros =
            std::max(longestMicros, entry.at(3).at(0).bytes == "SLOWLOG" ? 0 : entry.at(2).integer);
    }
    server.run("CONFIG", "SET", "slowlog-log-slower-than", -1);

    const QList<double> open =
        medianTimes({[&] { must(openKey(*session, "large")); }, [&] { must(openKey(*session, "small")); },
                     [&] { bare.run(bareCounts("large")); }});
    const QList<double> frames = frameTimes(*session);
    const double wholeSet =
        medianTimes({[&] { bare.run({Command("ZRANGE", "large", 0, -1, "WITHSCORES")}); }}, 1).first();

    report("1,000 columns and a page / ZRANGE 0 -1", open[0], wholeSet, "ms", 1.0 / 500);
    report("1,000 columns and a page / bare hiredis", open[0], open[2], "ms", 1.5);
    report("1,000 columns and a page, large / small set", open[0], open[1], "ms", 3);
    report("The window's peak memory, large / small set", largeMb, smallMb, "MB", 1.2);
    report("The window's peak memory / 120 MB", largeMb, 120, "MB", 1);
    report("A pan frame / a 10,000-point QScatterSeries frame", frames[0], frames[1], "ms", 1.0 / 20);
    report("The window's longest command / ZRANGE 0 -1", static_cast<double>(longestMicros) / 1000, wholeSet,
           "ms", 1.0 / 1000);
}

} // namespace
} // namespace scoreline

int main(int argc, char* argv[])
{
    const scoreline::PrivateHome home;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    scoreline::applyTheme(scoreline::ThemeChoice::Light);
    const qint64 members = QApplication::arguments().value(1, "10000000").toLongLong();
    if (members < 1) {
        std::fputs("Usage: scripts/bench [MEMBERS]\n", stderr);
        return 2;
    }
    scoreline::measure(members);
    return 0;
}
