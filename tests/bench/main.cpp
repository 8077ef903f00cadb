// Measures the product against its baselines in one run, and prints the ratios. See docs/performance.md.

#include "tests/bench/bench_kit.h"
#include "tests/support/test_registry.h"
#include "ui/kit/theme/theme.h"

#include <QApplication>

#include <cstdio>

int main(int argc, char* argv[])
{
    const scoreline::PrivateHome home;
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    const QApplication application(argc, argv);
    scoreline::applyTheme(scoreline::ThemeChoice::Light);

    QStringList names = QApplication::arguments().mid(1);
    double scale = 1;
    if (names.value(0) == "--scale") {
        scale = names.value(1).toDouble();
        names = names.mid(2);
    }
    const QStringList known = scoreline::suiteNames();
    if (scale <= 0 ||
        !std::all_of(names.begin(), names.end(), [&](const QString& name) { return known.contains(name); })) {
        std::fprintf(stderr, "Usage: scripts/bench [--scale FACTOR] [%s]…\n", qPrintable(known.join(u'|')));
        return 2;
    }
    for (const QString& name : names.isEmpty() ? known : names) {
        scoreline::runSuite(name, scale);
    }
    scoreline::printSummary();
    return 0;
}
