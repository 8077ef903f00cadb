// What the real window costs this machine and the server while nothing happens.

#include "models/keys/patterns/recognition.h"
#include "tests/bench/bench_kit.h"
#include "tests/bench/probed_program.h"
#include "tests/bench/shop_floor.h"
#include "tests/support/command_monitor.h"
#include "ui/views/view_registry.h"

#include <QElapsedTimer>

#include <cstdio>

namespace scoreline {

using namespace training;
using namespace views;

namespace {

using namespace std::chrono_literals;

constexpr double maxPercentOfACore = 2;
/// Longer than the rest between any two refreshes of a view, or two questions about its buttons.
constexpr std::chrono::seconds listeningTime = 35s;

void rest(std::chrono::milliseconds time, double scale)
{
    must(sleepFor(
        std::max<std::chrono::milliseconds>(1s, std::chrono::milliseconds(scaled(time / 1ms, scale)))));
}

double percentOfACore(const ProbedProgram& window, double scale)
{
    rest(2s, scale);
    const double before = window.cpuMilliseconds();
    QElapsedTimer timer;
    timer.start();
    rest(10s, scale);
    return 100 * (window.cpuMilliseconds() - before) / static_cast<double>(timer.elapsed());
}

void measureView(ProbedProgram& window, const ViewKind& kind, double scale)
{
    window.openKey(ShopFloor::keyFor(kind.name));
    window.showView(kind.name);
    must(sleepFor(1s));
    if (window.attempt("text follow").value_or(QString()).startsWith("Following")) {
        std::printf("%s, moving along with now: %.2f%% of a core\n", qPrintable(kind.title),
                    percentOfACore(window, scale));
        std::fflush(stdout);
        window.order("click follow");
    }
    report(qPrintable(kind.title + ", still / 1% of a core"), percentOfACore(window, scale), 1, "%",
           maxPercentOfACore);
}

void reportStrays(const char* work, const QByteArrayList& heard, const QByteArrayList& strays)
{
    if (heard.isEmpty()) {
        qFatal("MONITOR heard nothing of the window, not even its heartbeat.");
    }
    for (const QByteArray& command : strays.mid(0, 5)) {
        std::printf("    %s\n", command.left(120).constData());
    }
    report(work, static_cast<double>(strays.size()), 1, "", 0);
}

/// Without the times and the sampled ids, which change from one check to the next.
QByteArray nameAndKeyOf(const QByteArray& command)
{
    const QByteArrayList words = command.split(' ');
    return words.first() + ' ' + nameFamilyOf(words.value(words.first() == "MEMORY" ? 2 : 1));
}

void idle(double scale)
{
    ShopFloor floor;
    floor.shop->setPaused(true);
    // Findings only shows the result of the overview's check, so with it in sight no view has anything to
    // ask.
    const QByteArray key = ShopFloor::keyFor("findings");
    ProbedProgram window(floor.server.appLogin(), key, "findings");
    const std::chrono::milliseconds time(std::max<qint64>(scaled(listeningTime / 1ms, scale), 8000));
    const auto listen = [&](std::chrono::milliseconds length) {
        must(sleepFor(4s));
        const CommandMonitor monitor(floor.server.adminLogin());
        must(sleepFor(length));
        return monitor.commands();
    };
    // The list of keys unfolds for each key that is opened, and then counts more of them.
    for (const ViewKind& kind : viewKinds()) {
        window.openKey(ShopFloor::keyFor(kind.name));
        must(sleepFor(100ms));
    }
    window.openKey(key);
    // The overview checks all keys now and then, and measures them at least every half minute.
    QHash<QByteArray, qint64> ofTheShell;
    for (const QByteArray& command : listen(time + 45s)) {
        ++ofTheShell[nameAndKeyOf(command)];
    }

    for (const ViewKind& kind : viewKinds()) {
        measureView(window, kind, scale);
    }

    window.openKey(key);
    window.showView("findings");
    const QByteArrayList heard = listen(time);
    QByteArrayList strays = heard;
    strays.removeIf([&](const QByteArray& command) {
        // The key list's scan has different cursors each time.
        const bool listsKeys = command.startsWith("SCAN ") && !command.contains(" MATCH ");
        // The overview's check looks again at the differences that Reconcile has found.
        const bool isRecall = command.endsWith(" placed_at") || command.startsWith("ZSCORE ");
        return listsKeys || isRecall || command.contains(shop::scheduler) ||
               --ofTheShell[nameAndKeyOf(command)] >= 0;
    });
    reportStrays("Commands from the hidden views", heard, strays);

    window.openKey(shop::orderIndex);
    window.showView("timeline");
    must(sleepFor(1s));
    window.order("minimise");
    const QByteArrayList whileMinimised = listen(time);
    reportStrays("Commands while minimised, but for heartbeat and history", whileMinimised,
                 withoutHeartbeatAndSamples(whileMinimised, shop::scheduler));
    report("Minimised / 1% of a core", percentOfACore(window, scale), 1, "%", maxPercentOfACore);
}

} // namespace

SCORELINE_BENCH("idle", idle);

} // namespace scoreline
