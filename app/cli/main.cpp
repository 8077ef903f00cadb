#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "app/options/shared_options.h"
#include "app/secrets/system_keychain.h"
#include "models/core/waiting.h"

#include <QCoreApplication>
#include <QJsonDocument>

namespace scoreline {
namespace {

Task<QByteArray> passwordFor(ConnectionChoice choice)
{
    if (choice.password || !choice.profile.hasPassword) {
        co_return choice.password.value_or(QByteArray());
    }
    SystemKeychain keychain;
    Passwords passwords(keychain);
    const Result<QByteArray> saved = co_await attempt(passwords.find(choice.profile.id));
    if (saved) {
        co_return *saved;
    }
    if (qEnvironmentVariableIsSet("REDISCLI_AUTH")) {
        co_return qgetenv("REDISCLI_AUTH");
    }
    co_return fail(saved.error().kind, saved.error().cause,
                   tr("Give it with --askpass or in REDISCLI_AUTH."));
}

Task<Outcome> execute(CliCommand command, Arguments arguments)
{
    // Choices made in the window are not read: a script must not change with what someone once clicked.
    PatternBook patterns({});
    co_await applySettings(arguments, patterns);

    const ConnectionChoice choice = co_await chooseConnection(arguments);
    const QByteArray password = co_await passwordFor(choice);
    Session session({choice.profile.endpoint, password, choice.timeout}, choice.profile.policy, patterns);
    Invocation invocation{session, arguments};
    co_return co_await command.run(invocation);
}

/// Escapes what JSON allows raw but a terminal would act on.
QString terminalSafe(const QString& json)
{
    QString safe;
    for (const QChar character : json) {
        const bool risky = character.unicode() >= 0x7F && (character.category() == QChar::Other_Control ||
                                                           character.category() == QChar::Other_Format);
        safe += risky ? QString::asprintf("\\u%04x", character.unicode()) : QString(character);
    }
    return safe;
}

int finish(const Result<Outcome>& result, bool asJson)
{
    Outcome outcome =
        result ? *result : Outcome{.status = exitStatusOf(result.error()), .problem = result.error()};
    if (outcome.problem) {
        QString message = outcome.problem->message();
        if (outcome.problem->kind == ErrorKind::SafetyStop) {
            message += u' ' + tr("If this is what you mean, add --force.");
        }
        outcome.json["error"] = QJsonObject{{"kind", kindName(*outcome.problem)}, {"message", message}};
        printProblem(message);
    }
    if (!outcome.outputIsData) {
        print(asJson ? terminalSafe(QString::fromUtf8(QJsonDocument(outcome.json).toJson())) : outcome.text);
    }
    return static_cast<int>(outcome.status);
}

int run(std::span<char* const> words)
{
    const QList<CliCommand> commands = browseCommands() + editCommands() + windowCommands() + jobCommands() +
                                       sweepCommands() + reconcileCommands() + migrationCommands() +
                                       historyCommands() + exportCommands() + eventCommands();
    QList<Syntax> syntaxes;
    for (const CliCommand& command : commands) {
        syntaxes.append(command.syntax);
    }
    Syntax program{"scoreline-cli",
                   tr("Reads Redis sorted sets as time: timelines, rate windows, jobs and sweeps."),
                   sharedParameters()};
    program.parameters.append({"--json", {}, tr("Print one JSON object"), Parameter::Kind::Flag});

    const Result<CommandLine> line = parseCommandLine(words, program, syntaxes);
    if (!line) {
        return finish(fail(line.error()),
                      std::find(words.begin(), words.end(), std::string_view("--json")) != words.end());
    }
    if (line->answer) {
        print(*line->answer);
        return 0;
    }
    return finish(runToEnd(execute(commands[line->command], line->arguments)), line->arguments.has("--json"));
}

} // namespace
} // namespace scoreline

int main(int argc, char* argv[])
{
    // Qt sees only the program's name, so that it takes none of our arguments for its own.
    int nameOnly = 1;
    const QCoreApplication application(nameOnly, argv);
    return scoreline::run({argv, static_cast<std::size_t>(argc)});
}
