#include "app/gui/launch.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/training/labs/lab_file.h"
#include "ui/shell/window/window_settings.h"
#include "ui/views/view_registry.h"

#include <QRegularExpression>

namespace scoreline::app {

using namespace training;
using namespace workspace;
using namespace views;
using namespace shell;

namespace {

Failure notOneOf(const QString& text, const QString& choices)
{
    return fail(ErrorKind::BadInput, tr("\"%1\" is not known.").arg(previewText(text.toUtf8())),
                tr("Use %1.").arg(choices));
}

QStringList viewNames()
{
    return mapped(viewKinds(), &ViewKind::name);
}

Result<QString> parseView(const QString& name)
{
    const QStringList names = viewNames();
    return names.contains(name) ? Result<QString>(name) : notOneOf(name, names.join(", "));
}

Result<ThemeChoice> parseTheme(const QString& name)
{
    const std::optional<ThemeChoice> theme = themeNamed(name);
    return theme ? Result<ThemeChoice>(*theme) : notOneOf(name, tr("light, dark or system"));
}

Result<QSize> parseSize(const QString& text)
{
    const QRegularExpressionMatch size = QRegularExpression(R"(^(\d{3,4})x(\d{3,4})$)").match(text);
    return size.hasMatch() ? Result<QSize>(QSize(size.captured(1).toInt(), size.captured(2).toInt()))
                           : notOneOf(text, tr("a size such as 1024x640"));
}

template <typename T>
Result<Done> readInto(std::optional<T>& field, const Result<std::optional<T>>& parsed)
{
    return parsed.map([&](const std::optional<T>& value) {
        field = value;
        return Done{};
    });
}

} // namespace

Syntax windowSyntax()
{
    const QList<Parameter> own = {
        {"KEY", {}, tr("The sorted set to open")},
        {"--view", "NAME", viewNames().join(", ")},
        {"--lab", "NAME", tr("Start a built-in lab, or a lab file that ends in .json")},
        {"--theme", "NAME", tr("light or dark, in place of the system's colours")},
        {"--size", "WxH", tr("The window's size, such as 1024x640")},
        {"--screenshot", "FILE.png", tr("Save an image of the window once it has loaded, and exit")}};
    return {"scoreline", tr("Makes time in Redis visible. With no connection, it starts a practice server."),
            sharedParameters() + own};
}

Result<Launch> readLaunch(const Arguments& arguments)
{
    if (arguments.has("--screenshot") && arguments.has("--askpass")) {
        return fail(ErrorKind::BadInput,
                    tr("--screenshot never prompts, so it cannot be used with --askpass."),
                    tr("Give the password in REDISCLI_AUTH."));
    }
    for (const char* option : {"--role", "--member", "--record", "--record-hash"}) {
        if (arguments.has(option) && !arguments.has("KEY") && !arguments.has("--recording")) {
            return fail(ErrorKind::BadInput, tr("%1 describes one key, but no key was given.").arg(option),
                        tr("Name the key, or describe several with --patterns FILE."));
        }
    }
    Launch launch{.restrictions = restrictionsIn(arguments)};
    std::optional<QString> view;
    for (const Result<Done>& read : {readInto(view, arguments.parsed("--view", parseView)),
                                     readInto(launch.lab, arguments.parsed("--lab", findLab)),
                                     readInto(launch.recording, chooseRecording(arguments)),
                                     readInto(launch.theme, arguments.parsed("--theme", parseTheme)),
                                     readInto(launch.size, arguments.parsed("--size", parseSize)),
                                     readInto(launch.manualTime, arguments.parsed("--now", parseMoment))}) {
        if (!read) {
            return fail(read.error());
        }
    }
    if (launch.recording) {
        launch.recording->showsFinding =
            !arguments.has("--at") && !arguments.has("--view") && !arguments.has("KEY");
    }
    launch.view = view.value_or(QString());
    launch.key = arguments.has("KEY") ? std::optional(arguments.bytes("KEY")) : std::nullopt;
    launch.screenshot =
        arguments.has("--screenshot") ? std::optional(arguments.text("--screenshot")) : std::nullopt;
    return chooseConnection(arguments).map([&](const ConnectionChoice& connection) {
        launch.connection = connection;
        return launch;
    });
}

Result<Done> connectAsLaunched(const Launch& launch, ConnectionManager& connections)
{
    ConnectionManager::Overrides overrides{.timeout = launch.connection.timeout,
                                           .manualTime = launch.manualTime};
    if (launch.recording) {
        connections.openRecording(*launch.recording);
        return Done{};
    }
    if (launch.connection.isExplicit) {
        Profile profile = launch.connection.profile;
        profile.policy.readOnly = profile.policy.readOnly || profile.id.isEmpty();
        overrides.secrets = launch.connection.secrets;
        overrides.fallbackSecrets = launch.connection.fallbackSecrets;
        connections.openProfile(profile, overrides);
        return Done{};
    }
    const Result<ProfileList> saved = connections.profiles().load();
    std::optional<Profile> last = saved ? saved->withId(saved->lastUsedId) : std::nullopt;
    const Result<Policy> policy = last.value_or(Profile()).policy.narrowedBy(launch.restrictions);
    if (last && policy) {
        last->policy = *policy;
        connections.openProfile(*last, overrides);
    } else {
        connections.openPractice(launch.restrictions, overrides);
    }
    if (!saved || !policy) {
        return fail(saved ? policy.error() : saved.error());
    }
    return Done{};
}

} // namespace scoreline::app
