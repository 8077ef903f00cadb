#include "models/keys/console/paste_reader.h"

#include "models/base/values/number_text.h"
#include "models/keys/console/cli_invocation.h"
#include "models/keys/console/command_splitting.h"
#include "models/keys/console/joined_lines.h"
#include "models/server/redis/command_table.h"

#include <QRegularExpression>

#include <algorithm>

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

constexpr qsizetype maxPromptLength = 300;

/// The length of `$ `, `me@host:~$ ` or `127.0.0.1:6379[1](TX)> `. 0 if there is none.
qsizetype promptLength(const QByteArray& line)
{
    static const QRegularExpression prompt(
        R"(^(?:(?:[\w.-]+@\S+)?[$%]|PS [A-Z]:[^>]*>|[^\s"'<>=]*>)(?: +|$))");
    return prompt.match(QString::fromLatin1(line.left(maxPromptLength))).capturedLength();
}

bool isRedisCommand(const QByteArray& word)
{
    return commandTable().contains(word.toUpper());
}

bool isForShell(const Names& words)
{
    const QByteArray& first = words.first();
    const bool callsCli = std::ranges::any_of(words, namesRedisCli);
    if (isRedisCommand(first)) {
        // A shell has commands of these names too.
        return callsCli && Names{"command", "echo", "exec", "sort", "time", "watch"}.contains(first);
    }
    return callsCli || first.contains('=') ||
           Names{"docker", "docker-compose", "env", "export", "kubectl", "podman", "sudo", "winpty"}.contains(
               first);
}

/// From `at` to past the command's last line. Only a script may have line breaks within its quotes.
QByteArray takeRedisLine(const QByteArray& text, qsizetype& at, bool isScript)
{
    QByteArray line;
    char quote = 0;
    while (at < text.size() && (text[at] != '\n' || (quote != 0 && isScript))) {
        const char byte = text[at];
        if (const qsizetype skipped = byte == '\\' && quote == 0 ? continuationAt(text, at) : 0;
            skipped > 0) {
            at += skipped;
            continue;
        }
        const char next = at + 1 < text.size() ? text[at + 1] : '\n';
        const bool isEscape =
            byte == '\\' && next != '\n' && (quote == '"' || (quote == '\'' && next == '\''));
        if (byte == quote) {
            quote = 0;
        } else if (quote == 0 && (byte == '"' || byte == '\'')) {
            quote = byte;
        }
        line += text.mid(at, isEscape ? 2 : 1);
        at += isEscape ? 2 : 1;
    }
    ++at;
    return line;
}

class PasteReader {
public:
    explicit PasteReader(const QString& text) : m_text(text.toUtf8().replace("\r\n", "\n")) {}

    Result<Paste> read()
    {
        while (m_at < m_text.size()) {
            const qsizetype start = m_at;
            const Result<Names> words = nextCommand();
            if (!words) {
                return fail(withLineNumber(words.error(), start));
            }
            if (!words->isEmpty()) {
                m_paste.commands.append(Command(*words));
            }
            if (m_paste.commands.size() > maxPasteCommands) {
                return fail(
                    ErrorKind::BadInput,
                    tr("The console takes at most %1 commands at once.").arg(countText(maxPasteCommands)),
                    tr("Paste fewer, or import the members from a file."));
            }
        }
        m_paste.ignored.removeDuplicates();
        return m_paste;
    }

    [[nodiscard]] bool foundJoinedLines() const { return m_foundJoinedLines; }

private:
    [[nodiscard]] Error withLineNumber(Error error, qsizetype start) const
    {
        if (m_text.trimmed().contains('\n')) {
            error.cause = tr("Line %1: %2").arg(m_text.left(start).count('\n') + 1).arg(error.cause);
        }
        return error;
    }

    /// Empty for a line without a command.
    Result<Names> nextCommand()
    {
        while (m_at < m_text.size() && (m_text[m_at] == ' ' || m_text[m_at] == '\t')) {
            ++m_at;
        }
        const qsizetype lineBreak = m_text.indexOf('\n', m_at);
        const qsizetype end = lineBreak < 0 ? m_text.size() : lineBreak;
        const QByteArray line = m_text.mid(m_at, end - m_at);
        const qsizetype prompt = promptLength(line);
        const Names words = line.mid(prompt).simplified().split(' ');
        const QByteArray& first = words.first();
        const bool isBlank = first.isEmpty() || first.startsWith('#') || first.startsWith("```");
        const bool isCommand = isRedisCommand(first);
        const bool isShell = isForShell(words) || (!isCommand && line.left(prompt).contains('$'));
        const bool isOutput = m_hasPrompts && prompt == 0 && !isCommand && !isShell;
        m_hasPrompts = m_hasPrompts || prompt > 0;
        if (isBlank || isOutput) {
            m_paste.skippedLines += isBlank ? 0 : 1;
            m_at = end + 1;
            return Names();
        }
        m_at += prompt;
        return isShell ? shellCommand() : redisCommand(first);
    }

    Result<Names> shellCommand()
    {
        const qsizetype start = m_at;
        return readShellCommand(m_text, m_at)
            .and_then([&](const QList<ShellWord>& words) {
                Names texts;
                for (const ShellWord& word : words) {
                    texts.append(word.text);
                }
                // The words before the line's own redis-cli are not a second call.
                const auto cli = std::find_if(texts.cbegin(), texts.cend(), namesRedisCli);
                return rejectJoined(Names(cli, texts.cend()), start).and_then([&](const Names&) {
                    return readCliInvocation(words);
                });
            })
            .map([this](const CliInvocation& call) {
                m_paste.ignored += call.ignored;
                m_paste.targets.append(call.target);
                return call.command;
            });
    }

    Result<Names> redisCommand(const QByteArray& name)
    {
        const qsizetype start = m_at;
        const bool isScript = Names{"EVAL", "EVAL_RO", "FUNCTION", "SCRIPT"}.contains(name.toUpper());
        return splitCommandLine(QString::fromUtf8(takeRedisLine(m_text, m_at, isScript)))
            .and_then([&](const Names& words) { return rejectJoined(words, start); });
    }

    Result<Names> rejectJoined(const Names& words, qsizetype start)
    {
        m_foundJoinedLines = containsAnotherLine(words, m_text.mid(start, m_at - start));
        if (m_foundJoinedLines) {
            return fail(
                ErrorKind::BadInput,
                tr("A shell command starts inside this command, as if two lines were joined."),
                tr("Give each a line of its own (Shift+Enter). If the words are values, type the Redis "
                   "command alone, with them in quotes."));
        }
        return words;
    }

    QByteArray m_text;
    qsizetype m_at = 0;
    bool m_hasPrompts = false;
    bool m_foundJoinedLines = false;
    Paste m_paste;
};

} // namespace

bool Paste::targetsAnotherServer(const Endpoint& endpoint) const
{
    const auto canonical = [](const QByteArray& value) { return value == "localhost" ? "127.0.0.1" : value; };
    const UrlParts here{{UrlPart::Host, endpoint.host.toUtf8()},
                        {UrlPart::Port, QByteArray::number(endpoint.port)},
                        {UrlPart::Socket, endpoint.socketPath.toUtf8()},
                        {UrlPart::Database, QByteArray::number(endpoint.database)}};
    return std::ranges::any_of(targets, [&](const UrlParts& target) {
        return std::any_of(target.keyBegin(), target.keyEnd(),
                           [&](UrlPart part) { return canonical(target[part]) != canonical(here[part]); });
    });
}

Result<Paste> readPaste(const QString& text)
{
    if (text.size() > maxPasteCharacters) {
        return fail(ErrorKind::BadInput,
                    tr("The console takes at most %1 characters at once.").arg(countText(maxPasteCharacters)),
                    tr("Paste less, or import the members from a file."));
    }
    PasteReader reader(text);
    Result<Paste> paste = reader.read();
    if (reader.foundJoinedLines()) {
        if (Result<Paste> split = PasteReader(withLineBreaksRestored(text)).read()) {
            split->wasJoined = true;
            return split;
        }
    }
    return paste;
}

} // namespace scoreline::inline keys
