#include "app/cli/acl_command.h"
#include "app/cli/cli_command.h"
#include "app/cli/json_output.h"
#include "app/cli/output.h"
#include "app/cli/profile_commands.h"
#include "app/cli/progress_line.h"
#include "app/options/address_options.h"
#include "app/options/shared_options.h"
#include "app/secrets/system_keychain.h"
#include "models/base/async/waiting.h"
#include "models/base/platform/logging.h"
#include "models/traces/replay/replay.h"

#include <QCoreApplication>

namespace scoreline::app {
namespace {

QString howToGive(Secret secret)
{
    return secret == Secret::Password ? tr("Give it with --askpass or in REDISCLI_AUTH.")
                                      : tr("Give the %1 in %2.").arg(secretName(secret), variableOf(secret));
}

Task<Login> loginFor(ConnectionChoice choice)
{
    SystemKeychain keychain;
    Passwords passwords(keychain);
    Login login =
        co_await passwords.loginFor(choice.profile, choice.secrets, choice.fallbackSecrets, howToGive);
    login.timeout = choice.timeout;
    co_return login;
}

/// After a failed login, names the environment variable for each missing secret that has no option.
Error withSecretHints(Error error, const Login& login)
{
    for (const Secret secret : {Secret::SentinelPassword, Secret::KeyPassphrase}) {
        if (error.kind == ErrorKind::LoginRefused && appliesTo(secret, login.endpoint) &&
            secretsOf(login).value(secret).isEmpty()) {
            error.remedy += u' ' + tr("To give a %1, set %2.").arg(secretName(secret), variableOf(secret));
        }
    }
    return error;
}

/// The parameters that the command has too are its own.
Arguments sharedArgumentsOf(const CliCommand& command, Arguments arguments)
{
    for (const Parameter& parameter : command.syntax.parameters) {
        if (QStringList{"--at", "--key", "--member"}.contains(parameter.name)) {
            arguments.remove(parameter.name);
        }
    }
    return arguments;
}

Task<std::shared_ptr<traces::Replay>> openRecording(workspace::RecordingFile choice)
{
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const std::shared_ptr<traces::Replay> replay =
        co_await traces::Replay::open(choice.path, control, choice.settings);
    co_await replay->moveToMoment(choice.time);
    co_await replay->waitForServer();
    if (!replay->trace().isComplete()) {
        printProblem(replay->trace().notes().join(u' '));
    }
    co_return replay;
}

Task<Outcome> execute(CliCommand command, Arguments arguments)
{
    const Arguments shared = sharedArgumentsOf(command, arguments);
    if (const std::optional<workspace::RecordingFile> recording = co_await chooseRecording(shared)) {
        const std::shared_ptr<traces::Replay> replay = co_await openRecording(*recording);
        co_await applySettings(shared, *replay->patterns());
        const Policy policy = co_await replay->policy().narrowedBy(restrictionsIn(arguments));
        Session session(replay->login(), policy, *replay->patterns());
        Invocation invocation{session, arguments, true};
        co_return co_await command.run(invocation);
    }
    // Pattern settings saved by the GUI are ignored, so that they cannot change what a script does.
    PatternStore patterns({});
    co_await applySettings(shared, patterns);

    const ConnectionChoice choice = co_await chooseConnection(shared);
    const Login login = co_await loginFor(choice);
    Session session(login, choice.profile.policy, patterns);
    Invocation invocation{session, arguments, choice.isExplicit};
    const Result<Outcome> outcome = co_await attempt(command.run(invocation));
    if (!outcome) {
        co_return fail(withSecretHints(outcome.error(), login));
    }
    co_return *outcome;
}

int finish(const Result<Outcome>& result, bool asJson)
{
    Outcome outcome =
        result ? *result : Outcome{.status = exitStatusOf(result.error()), .problem = result.error()};
    if (outcome.problem) {
        QString message = outcome.problem->message();
        if (outcome.problem->kind == ErrorKind::SafetyStop) {
            message += u' ' + tr("To continue anyway, add --force.");
        }
        outcome.json["error"] = QJsonObject{{"kind", kindName(*outcome.problem)}, {"message", message}};
        printProblem(message);
    }
    if (!outcome.outputIsData) {
        print(asJson ? jsonText(outcome.json) : outcome.text);
    }
    return finalStatus(outcome.status);
}

int run(std::span<char* const> words)
{
    QList<CliCommand> commands = overviewCommands() + browseCommands() + editCommands() + windowCommands() +
                                 jobCommands() + sweepCommands() + reconcileCommands() + migrationCommands() +
                                 historyCommands() + exportCommands() + eventCommands() + doctorCommands() +
                                 capacityCommands() + traceCommands() + labCommands();
    commands += profileCommands();
    commands += aclCommands();
    const QList<Syntax> syntaxes = mapped(commands, &CliCommand::syntax);
    Syntax program{
        "scoreline-cli",
        tr("Inspect and manage Redis sorted sets: timelines, rate limiters, job queues and sweeps."),
        sharedParameters()};
    program.parameters.append({"--json", {}, tr("Print one JSON object"), Parameter::Kind::Flag});

    const Result<CommandLine> line = parseCommandLine(words, program, syntaxes);
    if (!line) {
        return finish(fail(line.error()),
                      std::find(words.begin(), words.end(), std::string_view("--json")) != words.end());
    }
    if (line->answer) {
        print(*line->answer);
        return finalStatus(ExitStatus::Done);
    }
    hidePasswordsIn(words, line->arguments);
    if (line->arguments.has("--verbose")) {
        enableVerboseLogging();
    }
    // Otherwise `job work KEY sh -c LINE` would lose its -c to our parser, and fail every job.
    if (line->arguments.has("PROGRAM") && line->arguments.has("-c") &&
        std::find(words.begin(), words.end(), std::string_view("--")) == words.end()) {
        return finish(fail(ErrorKind::BadInput, tr("-c may be meant for the job's program."),
                           tr("Put -- before the program.")),
                      line->arguments.has("--json"));
    }
    return finish(runToEnd(execute(commands[line->command], line->arguments)), line->arguments.has("--json"));
}

} // namespace
} // namespace scoreline::app

int main(int argc, char* argv[])
{
    // Qt gets only the program's name, so that it consumes none of our arguments.
    int nameOnly = 1;
    const QCoreApplication application(nameOnly, argv);
    return scoreline::app::run({argv, static_cast<std::size_t>(argc)});
}
