#include "app/options/shared_options.h"

#include "models/core/bytes.h"
#include "models/core/platform.h"
#include "models/core/time_parsing.h"

#include <cstdio>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

bool hasAddress(const Arguments& arguments)
{
    const QStringList parts{"-u", "-h", "-p", "-n", "--user"};
    return std::any_of(parts.begin(), parts.end(), [&](const QString& name) { return arguments.has(name); });
}

Result<ConnectionChoice> savedProfile(const Arguments& arguments)
{
    if (hasAddress(arguments)) {
        return fail(ErrorKind::BadInput, tr("--profile and an address were both given."),
                    tr("Give one of them."));
    }
    return ProfileStore().load().and_then([&](const ProfileList& list) -> Result<ConnectionChoice> {
        if (const std::optional<Profile> profile = list.named(arguments.text("--profile"))) {
            return ConnectionChoice{.isExplicit = true, .profile = *profile};
        }
        return fail(ErrorKind::BadInput,
                    tr("There is no profile named \"%1\".").arg(previewText(arguments.raw("--profile"))),
                    tr("Profiles are made in the window, under Connections."));
    });
}

Result<ConnectionChoice> givenAddress(const Arguments& arguments)
{
    const Result<Login> login = arguments.has("-u") ? parseRedisUrl(arguments.text("-u")) : Login();
    if (!login) {
        return fail(login.error());
    }
    Endpoint endpoint = login->endpoint;
    for (const auto& [name, field] :
         {std::pair{"-p", &Endpoint::port}, std::pair{"-n", &Endpoint::database}}) {
        const Result<qint64> number = arguments.number(name, endpoint.*field);
        if (!number) {
            return fail(number.error());
        }
        endpoint.*field = static_cast<int>(std::clamp<qint64>(*number, -1, std::numeric_limits<int>::max()));
    }
    endpoint.host = arguments.has("-h") ? arguments.text("-h") : endpoint.host;
    endpoint.user = arguments.has("--user") ? arguments.text("--user") : endpoint.user;
    return endpoint.validate().map([&](Done) {
        return ConnectionChoice{
            .isExplicit = hasAddress(arguments),
            .profile = {.name = endpoint.address(), .endpoint = endpoint, .policy = {.readOnly = false}},
            .password = login->password.isEmpty() ? qgetenv("REDISCLI_AUTH") : login->password};
    });
}

Result<Done> applyMapping(const Arguments& arguments, Pattern& options)
{
    if (!arguments.has("--record") && !arguments.has("--record-hash")) {
        if (arguments.has("--member")) {
            return fail(ErrorKind::BadInput, tr("--member leads to no record."), tr("Add --record."));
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
    return {
        {"-u", "URI", tr("The server as redis://user:password@host:port/database")},
        {"-h", "HOST", tr("The host (127.0.0.1)")},
        {"-p", "PORT", tr("The port (6379)")},
        {"-n", "DB", tr("The database (0)")},
        {"--user", "NAME", tr("The ACL user. The password comes from REDISCLI_AUTH, the URI or --askpass")},
        {"--askpass", {}, tr("Read the password from the terminal"), Kind::Flag},
        {"--profile", "NAME", tr("A connection that was saved in the window")},
        {"--read-only", {}, tr("Refuse every write"), Kind::Flag},
        {"--scope", "GLOB", tr("Read and write no other key. May be repeated"), Kind::Repeated},
        {"--timeout", "D", tr("How long the server may stay silent (5s)")},
        {"--unit", "UNIT", tr("What a score is: s, ms, us, ns or plain. Recognised when not given")},
        {"--now", "T", tr("Set the clock by hand")},
        {"--role", "ROLE", tr("What the key is for: window, queue, expiry or index")},
        {"--member", "GLOB", tr("The form of the members that have a record (*)")},
        {"--record", "GLOB", tr("The record's key, with * for the member's * part")},
        {"--record-hash", "KEY", tr("The records are fields of this hash")},
        {"--patterns", "FILE", tr("The same settings, for many keys, from a file")},
        {"--force", {}, tr("Go past a safety stop"), Kind::Flag},
    };
}

Policy restrictionsIn(const Arguments& arguments)
{
    return {arguments.has("--read-only"), arguments.allBytes("--scope")};
}

Result<ConnectionChoice> chooseConnection(const Arguments& arguments)
{
    Result<ConnectionChoice> choice =
        arguments.has("--profile") ? savedProfile(arguments) : givenAddress(arguments);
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
    if (arguments.has("--askpass")) {
        if (isTerminal(stdin)) {
            std::fputs(qPrintable(tr("Password: ")), stderr);
        }
        choice->password = readSecretLine();
    }
    return choice;
}

Result<Done> applySettings(const Arguments& arguments, PatternBook& patterns)
{
    const Result<std::optional<Unit>> unit = arguments.parsed("--unit", parseUnit);
    const Result<std::optional<Role>> role = arguments.parsed("--role", parseRole);
    if (!unit || !role) {
        return fail(unit ? role.error() : unit.error());
    }
    Pattern options{.role = *role, .unit = *unit};
    return applyMapping(arguments, options).and_then([&](Done) {
        patterns.setOptions(options);
        return arguments.has("--patterns") ? patterns.loadTeamFile(arguments.text("--patterns")) : Done{};
    });
}

} // namespace scoreline
