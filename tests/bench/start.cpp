// From the start of the real program to its first painted frame.

#include "tests/bench/bench_kit.h"
#include "tests/bench/probed_program.h"
#include "tests/support/test_server.h"

#include <cstdio>

namespace scoreline {
namespace {

constexpr double maxRatio = 3;

void start(double scale)
{
    const QStringList size{"--size", "1440x900"};
    TestServer server;
    server.addUser("default", "nopass ~* +@all");
    const QStringList named = size + QStringList{"-p", QString::number(server.process().port())};
    QList<double> bare;
    QList<double> practice;
    QList<double> picture;
    QList<double> elsewhere;
    for (qint64 turn = std::max<qint64>(scaled(15, scale), 3); turn > 0; --turn) {
        bare.append(ProbedProgram("bench-bare-window").millisecondsToFirstPaint());
        elsewhere.append(ProbedProgram("scoreline", named).millisecondsToFirstPaint());
        ProbedProgram first("scoreline", size);
        practice.append(first.millisecondsToFirstPaint());
        picture.append(first.millisecondsToFirstPicture());
    }
    report("First paint, on a first start / a bare window with a chart", median(practice), median(bare), "ms",
           maxRatio);
    report("First paint, with a server named / that window", median(elsewhere), median(bare), "ms", maxRatio);
    std::printf("The practice shop is built, and its timeline painted, after %.0f ms\n", median(picture));
}

} // namespace

SCORELINE_BENCH("start", start);

} // namespace scoreline
