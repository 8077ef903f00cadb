// Whether the window stays live while it lists 100,000 keys.

#include "models/keys/catalog/key_tree.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/stalls.h"
#include "tests/support/test_server.h"
#include "ui/panels/keys/key_panel.h"

#include <QLineEdit>

namespace scoreline {

using namespace panels;

namespace {

using namespace std::chrono_literals;

constexpr double maxTreeStallRatio = 0.25;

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
        report(label.constData(), stall, baseline, "ms", maxTreeStallRatio);
    }
}

void keyTree(double scale)
{
    const qint64 count = std::clamp<qint64>(scaled(KeyCatalog::maxKeys, scale), 2, KeyCatalog::maxKeys);
    measure("keys in folders", "'shop:tenant' .. n % 30 .. ':limit:user' .. n", count);
    measure("keys in no folder", "'user' .. n", count);
}

} // namespace

SCORELINE_BENCH("key-tree", keyTree);

} // namespace scoreline
