// Whether the window stays live while it lists 100,000 keys.

#include "models/keys/key_tree.h"
#include "tests/bench/bench_kit.h"
#include "tests/support/test_server.h"
#include "ui/keys/key_panel.h"

#include <QLineEdit>

#include <ctime>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

constexpr double mostStallRatio = 0.25;

/// The work of the window's thread alone, so that a busy machine does not count as a stall.
double threadMilliseconds()
{
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

/// The longest stretch between two turns of the event loop, from `start` until `isOver`.
double longestStall(const std::function<void()>& start, const std::function<bool()>& isOver)
{
    double longest = 0;
    double last = threadMilliseconds();
    QEventLoop loop;
    QTimer turn;
    turn.setTimerType(Qt::PreciseTimer);
    turn.callOnTimeout([&] {
        const double now = threadMilliseconds();
        longest = std::max(longest, now - std::exchange(last, now));
        if (isOver()) {
            loop.quit();
        }
    });
    turn.start(1ms);
    start();
    loop.exec();
    return longest;
}

/// `name` is a Lua expression of the number n.
void measure(const QByteArray& shape, const QByteArray& name, qint64 count)
{
    TestServer server;
    const QByteArray fill = "for n = 1, ARGV[1] do redis.call('ZADD', " + name + ", n, 'm') end";
    server.run("EVAL", fill, 0, count - 1);
    TestSession session(server.adminLogin());
    KeyCatalog catalog(*session);
    KeyPanel panel(catalog, session->patterns);
    panel.resize(260, 800);
    panel.show();
    must(sleepFor(100ms));

    const auto lists = [&](qint64 keys) {
        return [&, keys] { return catalog.entries().size() == keys && panel.isSettled(); };
    };
    const double loading = longestStall([&] { catalog.rescan(); }, lists(count - 1));
    server.run("ZADD", "one-more", 1, "m");
    const double rescanning = longestStall([&] { catalog.rescan(); }, lists(count));
    const double filtering =
        longestStall([&] { panel.findChild<QLineEdit*>()->setText("user"); }, lists(count));

    // What the window would stall for if it arranged the keys itself.
    const double start = threadMilliseconds();
    static_cast<void>(buildKeyTree(catalog.entries().keys()));
    const double baseline = threadMilliseconds() - start;
    for (const auto& [work, stall] :
         {std::pair("loading", loading), {"rescanning", rescanning}, {"filtering", filtering}}) {
        const QByteArray label = "Stall " + QByteArray(work) + ' ' + shape + " / arranging them";
        report(label.constData(), stall, baseline, "ms", mostStallRatio);
    }
}

void keyTree(double scale)
{
    const qint64 count = std::clamp<qint64>(scaled(KeyCatalog::mostKeys, scale), 2, KeyCatalog::mostKeys);
    measure("keys in folders", "'shop:tenant' .. n % 30 .. ':limit:user' .. n", count);
    measure("keys in no folder", "'user' .. n", count);
}

} // namespace

SCORELINE_BENCH("key-tree", keyTree);

} // namespace scoreline
