#include "app/options/shared_options.h"

#include "app/options/address_options.h"
#include "app/options/exit_status.h"
#include "models/base/platform/platform.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"

#include <cstdio>

namespace scoreline::app {
namespace {

Result<ConnectionChoice> savedProfile(const Arguments& arguments, const Secrets& variables)
{
    if (hasAddress(arguments)) {
        return fail(ErrorKind::BadInput, tr("--profile and an address were both given."),
                    tr("Give one of them."));
    }
    return profileNamed(arguments.text("--profile")).map([&](const Profile& profile) {
        ConnectionChoice choice{.isExplicit = true, .profile = profile, .fallbackSecrets = variables};
        // A password in the environment may be meant for another server. A passphrase is never sent to one.
        if (variables.contains(Secret::KeyPassphrase) && !profile.needs.contains(Secret::KeyPassphrase)) {
            choice.secrets.insert(Secret::KeyPassphrase, variables[Secret::KeyPassphrase]);
        }
        return choice;
    });
}

Result<ConnectionChoice> givenAddress(const Arguments& arguments, Secrets variables)
{
    return readAddress(arguments).map([&](const Login& login) {
        variables.insert(givenSecretsOf(login));
        return ConnectionChoice{.isExplicit = hasAddress(arguments),
                                .profile = {.name = login.endpoint.address(),
                                            .endpoint = login.endpoint,
                                            .policy = {.readOnly = false}},
                                .secrets = variables};
    });
}

std::optional<QByteArray> typedPassword(const Arguments& arguments)
{
    if (arguments.has("--askpass")) {
        if (isTerminal(stdin)) {
            std::fputs(qPrintable(tr("Password: ")), stderr);
        }
        return readSecretLine();
    }
    if (!arguments.has("-a") && !arguments.has("--pass")) {
        return std::nullopt;
    }
    if (!arguments.has("--no-auth-warning")) {
        printProblem(tr("A password on the command line stays in the shell's history. REDISCLI_AUTH and "
                        "--askpass keep it out."));
    }
    return arguments.raw(arguments.has("-a") ? "-a" : "--pass");
}

Result<Done> applyMapping(const Arguments& arguments, Pattern& options)
{
    if (!arguments.has("--record") && !arguments.has("--record-hash")) {
        if (arguments.has("--member")) {
            return fail(ErrorKind::BadInput, tr("--member was given without a record pattern."),
                        tr("Add --record."));
        }
        return Done{};
    }
    const auto pattern = [&](const QString& name) {
        return arguments.has(name) ? arguments.bytes(name) : "*";
    };
    const auto hash =
        arguments.has("--record-hash") ? std::optional(arguments.bytes("--record-hash")) : std::nullopt;
    return RecordMapping::make(pattern("--member"), pattern("--record"), hash)
        .map([&](const RecordMapping& mapping) {
            options.records = mapping;
            return Done{};
        });
}

} // namespace

QList<Parameter> sharedParameters()
{
    using Kind = Parameter::Kind;
    const QList<Parameter> others{
        {"-a", "PASSWORD", tr("The password. REDISCLI_AUTH keeps it out of the shell's history")},
        {"--pass", "PASSWORD", tr("The same as -a")},
        {"--no-auth-warning", {}, tr("Do not warn about -a"), Kind::Flag},
        {"-c", {}, tr("Accepted as in redis-cli. Cluster redirects are always followed"), Kind::Flag},
        {"--askpass", {}, tr("Read the password from the terminal"), Kind::Flag},
        {"--profile", "NAME", tr("A saved connection")},
        {"--recording", "FILE", tr("A saved trace, in place of a connection. It is read-only")},
        {"--at", "T", tr("The moment of the recording to show. now is its end, and the default")},
        {"--read-only", {}, tr("Refuse every write"), Kind::Flag},
        {"--scope", "GLOB", tr("Read and write only keys that match. May be repeated"), Kind::Repeated},
        {"--timeout", "D", tr("How long to wait for the server to respond (5s)")},
        {"--unit", "UNIT", tr("The unit of the scores: s, ms, us, ns or plain. Detected if not given")},
        {"--now", "T", tr("Set the clock manually")},
        {"--role", "ROLE", tr("What the key is for: window, queue, expiry or index")},
        {"--member", "GLOB", tr("The pattern of the members that have a record (*)")},
        {"--record", "GLOB", tr("The record key pattern, where * is the part that * matched in the member")},
        {"--record-hash", "KEY", tr("The records are fields of this hash")},
        {"--patterns", "FILE", tr("The same settings, for many keys, from a file")},
        {"--force", {}, tr("Override a safety stop"), Kind::Flag},
        {"--verbose",
         {},
         tr("Log connections, command names, files and long operations to standard error"),
         Kind::Flag},
    };
    return addressParameters() + others;
}

Result<Profile> profileNamed(const QString& name)
{
    return ProfileStore().load().and_then([&](const ProfileList& list) -> Result<Profile> {
        if (const std::optional<Profile> profile = list.named(name)) {
            return *profile;
        }
        return fail(ErrorKind::BadInput,
                    tr("There is no profile named \"%1\".").arg(previewText(name.toUtf8())),
                    tr("Run \"scoreline-cli profile list\" to see the saved profiles."));
    });
}

Policy restrictionsIn(const Arguments& arguments)
{
    return {arguments.has("--read-only"), arguments.allBytes("--scope")};
}

Result<ConnectionChoice> chooseConnection(const Arguments& arguments)
{
    const Secrets variables = takeSecretsFromEnvironment();
    Result<ConnectionChoice> choice =
        arguments.has("--profile") ? savedProfile(arguments, variables) : givenAddress(arguments, variables);
    const Result<std::optional<Duration>> timeout = arguments.parsed("--timeout", parseDuration);
    if (!choice || !timeout) {
        return fail(choice ? timeout.error() : choice.error());
    }
    choice->timeout = std::chrono::ceil<std::chrono::milliseconds>(timeout->value_or(choice->timeout));
    if (choice->timeout <= 0ms || choice->timeout > 24h) {
        return fail(ErrorKind::BadInput, tr("--timeout is out of range."), tr("Give 1ms to 24h."));
    }
    const Result<Policy> policy = choice->profile.policy.narrowedBy(restrictionsIn(arguments));
    if (!policy) {
        return fail(policy.error());
    }
    choice->profile.policy = *policy;
    if (!choice->profile.endpoint.tls.value_or(TlsSettings()).verifies) {
        printProblem(tr("The server's certificate is not verified, so an attacker on the network could "
                        "impersonate the server."));
    }
    if (const std::optional<QByteArray> password = typedPassword(arguments)) {
        choice->secrets.insert(Secret::Password, *password);
    }
    return choice;
}

Result<Pattern> settingsIn(const Arguments& arguments)
{
    const Result<std::optional<Unit>> unit = arguments.parsed("--unit", parseUnit);
    const Result<std::optional<Role>> role = arguments.parsed("--role", parseRole);
    if (!unit || !role) {
        return fail(unit ? role.error() : unit.error());
    }
    Pattern options{.role = *role, .unit = *unit};
    return applyMapping(arguments, options).map([&](Done) { return options; });
}

Result<std::optional<workspace::RecordingFile>> chooseRecording(const Arguments& arguments)
{
    if (!arguments.has("--recording") && arguments.has("--at")) {
        return fail(ErrorKind::BadInput, tr("--at was given without --recording."),
                    tr("To set the clock, use --now."));
    }
    if (!arguments.has("--recording")) {
        return std::nullopt;
    }
    if (arguments.has("--profile") || hasAddress(arguments)) {
        return fail(ErrorKind::BadInput, tr("--recording and a connection were both given."),
                    tr("Give one of them."));
    }
    const Result<Moment> time = arguments.moment("--at", FromNow());
    const Result<Pattern> settings = settingsIn(arguments);
    if (!time || !settings) {
        return fail(time ? settings.error() : time.error());
    }
    return workspace::RecordingFile{arguments.text("--recording"), *time, *settings};
}

Result<Done> applySettings(const Arguments& arguments, PatternStore& patterns)
{
    return settingsIn(arguments).and_then([&](const Pattern& options) {
        patterns.setOptions(options);
        return arguments.has("--patterns") ? patterns.loadTeamFile(arguments.text("--patterns")) : Done{};
    });
}

} // namespace scoreline::app
