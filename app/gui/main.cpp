#include "app/gui/launch.h"
#include "app/options/exit_status.h"
#include "app/secrets/system_keychain.h"
#include "models/core/bytes.h"
#include "models/core/platform.h"
#include "models/core/waiting.h"
#include "models/store/locations.h"
#include "ui/shell/main_window.h"
#include "ui/shell/window_settings.h"

#include <QApplication>
#include <QDeadlineTimer>
#include <QScreen>

#include <cstdio>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

int report(const Error& error)
{
    printProblem(error.message());
    return static_cast<int>(exitStatusOf(error));
}

Task<Done> saveScreenshot(MainWindow& window, QString path, std::chrono::milliseconds timeout)
{
    // Several quiet looks in a row, because one read's result can start the next.
    constexpr int quietLooks = 6;
    const QDeadlineTimer patience(2 * timeout + 20s);
    for (int quiet = 0; quiet < quietLooks && !patience.hasExpired();) {
        co_await sleepFor(50ms);
        quiet = window.isSettled() ? quiet + 1 : 0;
    }
    if (!window.grab().save(path, "PNG")) {
        co_return fail(ErrorKind::Storage, tr("%1 could not be written.").arg(displayText(path.toUtf8())),
                       tr("Check that its folder exists and is writable."));
    }
    co_return Done{};
}

int showWindow(const Launch& launch, PatternBook& patterns)
{
    applyTheme(launch.theme.value_or(WindowSettings().theme()));
    setDisplayZone(WindowSettings().zone());
    SystemKeychain keychain;
    ConnectionManager connections(patterns, keychain);
    MainWindow window(connections);
    if (launch.size) {
        window.resize(*launch.size);
    } else if (!launch.screenshot && !window.restoreGeometry(WindowSettings().geometry())) {
        window.resize(window.size().boundedTo(window.screen()->availableSize() * 0.92));
    }
    window.openWith(launch.key, launch.view);
    for (const Result<Done>& step : {patterns.loadChoices(), connectAsLaunched(launch, connections)}) {
        if (!step) {
            window.warn(step.error());
        }
    }
    window.show();
    if (launch.screenshot) {
        const Result<Done> saved =
            runToEnd(saveScreenshot(window, *launch.screenshot, launch.connection.timeout));
        return saved ? 0 : report(saved.error());
    }

    QObject::connect(&connections, &ConnectionManager::sessionStarted, &window, [&connections] {
        // Losing this only means starting elsewhere next time.
        if (connections.isPractice() || !connections.profile().id.isEmpty()) {
            static_cast<void>(connections.profiles().setLastUsed(connections.profile().id));
        }
    });
    onInterrupt(&window, [] { QCoreApplication::exit(); });
    const int status = QApplication::exec();
    WindowSettings().setGeometry(window.saveGeometry());
    return status;
}

int run(std::span<char*> words)
{
    QCoreApplication::setApplicationName("scoreline");
    const Result<CommandLine> line = parseCommandLine(words, windowSyntax());
    if (line && line->answer) {
        std::fputs(line->answer->toUtf8().constData(), stdout);
        return 0;
    }
    const Result<Launch> launch =
        line.and_then([](const CommandLine& given) { return readLaunch(given.arguments); });
    if (!launch) {
        return report(launch.error());
    }
    if (!hasDisplay()) {
        if (!launch->screenshot) {
            return report(Error(ErrorKind::BadInput, tr("There is no display to open the window on."),
                                tr("Run it on a desktop, or use --screenshot or scoreline-cli.")));
        }
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // Qt sees only the program's name, so that it takes none of our arguments for its own.
    int nameOnly = 1;
    const QApplication application(nameOnly, words.data());
    PatternBook patterns(settingsPath("patterns.json"));
    if (const Result<Done> applied = applySettings(line->arguments, patterns); !applied) {
        return report(applied.error());
    }
    return showWindow(*launch, patterns);
}

} // namespace
} // namespace scoreline

int main(int argc, char* argv[])
{
    return scoreline::run({argv, static_cast<std::size_t>(argc)});
}
