#include "app/gui/launch.h"
#include "app/options/address_options.h"
#include "app/options/exit_status.h"
#include "app/secrets/system_keychain.h"
#include "models/base/async/waiting.h"
#include "models/base/platform/logging.h"
#include "models/base/platform/platform.h"
#include "models/base/store/locations.h"
#include "models/base/store/output_file.h"
#include "models/base/store/translation.h"
#include "models/base/values/glob.h"
#include "ui/shell/window/window_set.h"
#include "ui/shell/window/window_settings.h"
#include "ui/shell/window/zoom.h"

#include <QApplication>
#include <QBuffer>

namespace scoreline::app {

using namespace workspace;
using namespace shell;

namespace {

int report(const Error& error)
{
    printProblem(error.message());
    return static_cast<int>(exitStatusOf(error));
}

Task<Done> saveScreenshot(MainWindow& window, QString path, std::chrono::milliseconds timeout)
{
    // Wait for several idle checks in a row, because one read's result can start the next.
    constexpr int idleChecks = 6;
    const QDeadlineTimer deadline(2 * timeout + 20s);
    for (int quiet = 0; quiet < idleChecks && !deadline.hasExpired();) {
        co_await sleepFor(50ms);
        quiet = window.isSettled() ? quiet + 1 : 0;
    }
    QBuffer picture;
    window.grab().save(&picture, "PNG");
    co_return replaceFile(path, picture.data());
}

/// The next start opens the last connection used, with the geometry of the window that was closed last.
void rememberForNextStart(WindowSet& windows)
{
    const auto follow = [](WindowSet::Member& member) {
        const ConnectionManager& connections = member.connections;
        QObject::connect(&connections, &ConnectionManager::sessionStarted, &member.window, [&connections] {
            // If this fails, the next start just opens another connection.
            if (!connections.source().id.isEmpty()) {
                static_cast<void>(connections.profiles().setLastUsed(connections.profile().id));
            }
        });
    };
    QObject::connect(&windows, &WindowSet::added, &windows, follow);
    QObject::connect(&windows, &WindowSet::closed, &windows,
                     [](const MainWindow& window) { WindowSettings().setState(window.state()); });
}

int showWindow(const Launch& launch, PatternStore& patterns)
{
    applyTheme(launch.theme.value_or(WindowSettings().theme()));
    setDisplayZone(WindowSettings().zone());
    SystemKeychain keychain;
    WindowSet windows(patterns, Passwords(keychain));
    if (!launch.screenshot) {
        rememberForNextStart(windows);
        Zoom::instance().setPercent(WindowSettings().zoom());
    }
    auto& [connections, window] = windows.add();
    if (!launch.screenshot) {
        window.resume(WindowSettings().state());
    }
    if (launch.size) {
        window.setWindowState(Qt::WindowNoState);
        window.resize(*launch.size);
    }
    window.openWith(launch.key, launch.view);
    for (const Result<Done>& step : {patterns.loadChoices(), connectAsLaunched(launch, connections)}) {
        if (!step) {
            window.warn(step.error());
        }
    }
    patterns.limitOptionsTo(launch.key ? globForLiteral(*launch.key) : "*",
                            connections.source().serverName());
    if (launch.lab) {
        window.openLab(*launch.lab);
    } else if (!launch.key && launch.view.isEmpty() && !WindowSettings().wasWelcomed()) {
        window.welcome();
    }
    window.show();
    if (launch.screenshot) {
        const Result<Done> saved =
            runToEnd(saveScreenshot(window, *launch.screenshot, launch.connection.timeout));
        return saved ? 0 : report(saved.error());
    }

    onInterrupt(&windows, [] { QCoreApplication::exit(); });
    const int status = QApplication::exec();
    if (!windows.members().empty()) {
        WindowSettings().setState(windows.members().front().window.state());
    }
    return status;
}

int run(std::span<char*> words)
{
    QCoreApplication::setApplicationName("scoreline");
    const Result<CommandLine> line = parseCommandLine(words, windowSyntax());
    if (line && line->answer) {
        printOutput(line->answer->toUtf8());
        return finalStatus(ExitStatus::Done);
    }
    if (line) {
        hidePasswordsIn(words, line->arguments);
        if (line->arguments.has("--verbose")) {
            enableVerboseLogging();
        }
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
    QGuiApplication::setDesktopFileName("scoreline");
    // Qt sees only the program's name, so that it takes none of our arguments for its own.
    int nameOnly = 1;
    const QApplication application(nameOnly, words.data());
    const Translation translation;
    PatternStore patterns(settingsPath("patterns.json"));
    if (const Result<Done> applied = applySettings(line->arguments, patterns); !applied) {
        return report(applied.error());
    }
    return showWindow(*launch, patterns);
}

} // namespace
} // namespace scoreline::app

int main(int argc, char* argv[])
{
    return scoreline::app::run({argv, static_cast<std::size_t>(argc)});
}
