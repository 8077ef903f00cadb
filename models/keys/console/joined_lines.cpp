#include "models/keys/console/joined_lines.h"

#include "models/server/redis/command_table.h"

#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

/// The program whose name ends `word`, if `next` is what would follow it in a shell.
QByteArray programEnding(const QByteArray& word, const QByteArray& next)
{
    static const QRegularExpression option(R"(\A--?(?!inf\z)[a-zA-Z])");
    static const QRegularExpression verb(
        R"(\A(?:exec|run|compose|start|stop|restart|logs|ps|rm|cp|up|down)\z)");
    for (const char* cli : {"redis-cli", "redis-cli.exe", "valkey-cli"}) {
        if (word.endsWith(cli) &&
            (QString::fromLatin1(next.left(5)).contains(option) || commandTable().contains(next.toUpper()))) {
            return cli;
        }
    }
    for (const char* runner : {"docker", "docker-compose", "podman", "kubectl"}) {
        if (word.endsWith(runner) && QString::fromLatin1(next.left(10)).contains(verb)) {
            return runner;
        }
    }
    return word.endsWith("export") && next.contains("CLI_AUTH=") ? "export" : "";
}

} // namespace

bool containsAnotherLine(const QList<QByteArray>& words, const QByteArray& source)
{
    for (qsizetype index = 1; index + 1 < words.size(); ++index) {
        const QByteArray program = programEnding(words[index], words[index + 1]);
        if (!program.isEmpty() && source.simplified().contains(QByteArray(program + ' '))) {
            return true;
        }
    }
    return false;
}

QString withLineBreaksRestored(QString text)
{
    static const QRegularExpression start(
        R"(((?:\$ )?(?:export (?:REDIS|VALKEY)CLI_AUTH=|(?:sudo )?)"
        R"((?:(?:docker|podman)(?:[ -]compose)? exec .{0,400}?\s|(?:REDIS|VALKEY)CLI_AUTH=\S{1,400} )?)"
        R"((?:redis|valkey)-cli(?:\.exe)?\s)))",
        QRegularExpression::DotMatchesEverythingOption);
    return text.replace(start, "\n\\1");
}

} // namespace scoreline::inline keys
