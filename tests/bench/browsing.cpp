#include "models/keys/timeline/member_page.h"
#include "tests/bench/bench_kit.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_server.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_scene.h"

#include <QChartView>
#include <QRandomGenerator>
#include <QScatterSeries>

#include <cstdio>

namespace scoreline {
namespace {

constexpr qint64 smallSet = 10'000;
constexpr int columns = 1000;
constexpr QSize frameSize(1600, 500);
constexpr ScoreRange times{1'797'757'200'000, 1'797'757'200'000 + 1e9};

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

double windowPeakMb(const Login& login, const QString& key)
{
    const QTemporaryDir folder;
    qputenv("REDISCLI_AUTH", login.password);
    QProcess window;
    window.start(programPath("scoreline"),
                 {"-p", QString::number(login.endpoint.port), "--user", login.endpoint.user, key,
                  "--screenshot", folder.filePath("window.png")});
    return peakMbUntilEnd(window);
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
    const auto zoomTimeline = [&] {
        scene.view = {scene.view.from + 1e6, scene.view.to - 1e6};
        QPainter painter(&frame);
        scene.paint(painter);
    };
    const auto panChart = [&] {
        chart.chart()->scroll(1, 0);
        QPainter painter(&frame);
        chart.render(&painter);
    };
    const auto zoomChart = [&] {
        chart.chart()->zoom(1.002);
        QPainter painter(&frame);
        chart.render(&painter);
    };
    const QList<double> pans = medianTimes({panTimeline, panChart});
    scene.view = times;
    return pans + medianTimes({zoomTimeline, zoomChart});
}

void measureBrowsing(double scale)
{
    const qint64 largeSet = scaled(10'000'000, scale);
    TestServer server({"slowlog-log-slower-than 0", "slowlog-max-len 100000"});
    const Login login = server.adminLogin();
    BareClient bare(login);
    fill(bare, "small", smallSet);
    fill(bare, "large", largeSet);
    TestSession session(login);
    std::printf("%s, %lld members\n", qPrintable(session->client.server().text()), largeSet);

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
    report("A zoom frame / a 10,000-point QScatterSeries frame", frames[2], frames[3], "ms", 1.0 / 20);
    report("The window's longest command / ZRANGE 0 -1", static_cast<double>(longestMicros) / 1000, wholeSet,
           "ms", 1.0 / 1000);
}

SCORELINE_BENCH("browsing", measureBrowsing);

} // namespace
} // namespace scoreline
