// Whether the real window stays smooth while it sweeps a million members.

#include "tests/bench/bench_kit.h"
#include "tests/bench/probed_program.h"
#include "tests/bench/shop_floor.h"

#include <cstdio>

namespace scoreline {

namespace {

using namespace std::chrono_literals;

constexpr int frameTurns = 3;
constexpr std::chrono::seconds idleTime = 10s;

/// Expired customers with their records, in the index that the shop keeps adding to.
void addExpired(const BareClient& client, qint64 members)
{
    const qint64 yesterday = (localNow() - 24h).time_since_epoch() / 1s;
    client.addWithRecords(shop::expiryIndex, shop::prefix, yesterday - members, members);
}

/// In milliseconds.
QList<double> framesDuring(ProbedProgram& window, const std::function<void()>& work)
{
    window.order("start-frames canvas");
    work();
    QList<double> frames;
    for (const QString& nanoseconds : window.order("end-frames").split(u' ', Qt::SkipEmptyParts)) {
        frames.append(nanoseconds.toDouble() / 1e6);
    }
    return frames;
}

void frames(double scale)
{
    const qint64 members = scaled(1'000'000, scale);
    ShopFloor floor;
    const BareClient bare(floor.server.adminLogin());
    // Saving a million keys would take the window's core on a small machine.
    bare.run({Command("CONFIG", "SET", "appendonly", "no"), Command("CONFIG", "SET", "save", "")});
    TestSession admin(floor.server.adminLogin());
    const auto expiredLeft = [&] {
        const Command count("ZCOUNT", shop::expiryIndex, "-inf", (localNow() - 1h).time_since_epoch() / 1s);
        return must(admin->client.call(count)).integer;
    };
    QList<double> idle;
    QList<double> sweeping;
    for (int turn = 0; turn < frameTurns; ++turn) {
        floor.shop->setPaused(true);
        addExpired(bare, members);
        ProbedProgram window(floor.server.appLogin(), shop::expiryIndex, "sweep");
        // The first scan of the keys and the first check for findings are not idleness.
        must(sleepFor(5s));
        // Delete, without an archive.
        window.order("choose action 1");
        must(sleepFor(1s));
        idle += framesDuring(
            window, [&] { must(sleepFor(std::chrono::milliseconds(scaled(idleTime / 1ms, scale)) + 1s)); });

        floor.shop->setPaused(false);
        window.order("click sweep");
        window.order("click confirmSweep");
        sweeping += framesDuring(window, [&] {
            do {
                must(sleepFor(100ms));
            } while (expiredLeft() > 0 && window.attempt("text progress"));
        });
        if (expiredLeft() > 0) {
            qFatal("The sweep left members: %s", qPrintable(window.order("text notice")));
        }
    }
    for (const auto& [name, times] : {std::pair("Idle", idle), {"Sweeping", sweeping}}) {
        std::printf("%s: %lld frames, the median %.1f ms, the longest %.1f ms\n", name, times.size(),
                    median(times), percentile(times, 100));
    }
    report("A frame's 99th percentile, in a sweep with traffic / idle", percentile(sweeping, 99),
           percentile(idle, 99), "ms", 2);
}

} // namespace

SCORELINE_BENCH("frames", frames);

} // namespace scoreline
