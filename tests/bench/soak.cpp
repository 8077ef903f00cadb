// Whether the real window's memory and open files stay flat through traffic, reconnects and much switching.

#include "tests/bench/bench_kit.h"
#include "tests/bench/probed_program.h"
#include "tests/bench/shop_floor.h"
#include "ui/views/view_registry.h"

#include <QElapsedTimer>

#include <array>
#include <cstdio>

namespace scoreline {

using namespace training;
using namespace views;

namespace {

using namespace std::chrono_literals;

/// One step a second.
constexpr qint64 stepsInAQuarter = 300;
constexpr int stepsBetweenCuts = 17;
constexpr int stepsBetweenRestarts = 110;
constexpr double maxMemoryGrowth = 1.02;

struct Quarter {
    QList<double> memory;
    QList<double> files;
};

struct Soak {
    void takeStep(qint64 step)
    {
        const QList<ViewKind> views = viewKinds();
        const QString view = views[step % views.size()].name;
        // Every other lap shows each view a key that is not meant for it, or that does not exist.
        const QList<QByteArray> others{shop::scheduler, shop::expiryIndex, shop::orderIndex,
                                       shop::limiterKey(static_cast<int>(step % shop::userCount) + 1),
                                       QByteArray(shop::prefix) + "nothing"};
        const bool isOwnKey = step / views.size() % 2 == 0;
        window.openKey(isOwnKey ? ShopFloor::keyFor(view) : others[step % others.size()]);
        window.showView(view);
        if (step % stepsBetweenRestarts == stepsBetweenRestarts - 1) {
            floor.server.stop();
            must(sleepFor(500ms));
            must(floor.server.start());
            ++restarts;
        } else if (step % stepsBetweenCuts == stepsBetweenCuts - 1) {
            const Command cut("CLIENT", "KILL", "USER", floor.server.appLogin().endpoint.user.toUtf8());
            Client admin(floor.server.adminLogin(), {.readOnly = false});
            // A connection to cut shows that the window had come back.
            cuts += valueOf(runToEnd(admin.call(cut))).value_or(Reply()).integer > 0 ? 1 : 0;
        }
    }

    ShopFloor floor;
    ProbedProgram window{floor.server.appLogin(), shop::scheduler, "jobs"};
    int cuts = 0;
    int restarts = 0;
};

void soak(double scale)
{
    Soak run;
    std::array<Quarter, 4> quarters;
    QElapsedTimer timer;
    timer.start();
    qint64 step = 0;
    for (Quarter& quarter : quarters) {
        for (const qint64 end = step + scaled(stepsInAQuarter, scale); step < end; ++step) {
            run.takeStep(step);
            must(sleepFor(
                std::chrono::milliseconds(std::max<qint64>((step + 1) * 1000 - timer.elapsed(), 200))));
            quarter.memory.append(run.window.ownMb());
            quarter.files.append(run.window.openFiles());
        }
        std::printf("After %4lld s: %.1f MB, %.0f open files, %d cuts, %d restarts of the server\n",
                    timer.elapsed() / 1000, median(quarter.memory), median(quarter.files), run.cuts,
                    run.restarts);
        std::fflush(stdout);
    }
    if (step >= stepsBetweenCuts && run.cuts == 0) {
        qFatal("No connection of the window was cut.");
    }
    // The first quarter is the warm-up.
    report("The program's own memory, the last quarter / the second", median(quarters[3].memory),
           median(quarters[1].memory), "MB", maxMemoryGrowth);
    // A pooled thread, which holds one, comes and goes.
    report("Open files, the last quarter / the second and one more", median(quarters[3].files),
           median(quarters[1].files) + 1, "", 1);
}

} // namespace

SCORELINE_BENCH("soak", soak);

} // namespace scoreline
