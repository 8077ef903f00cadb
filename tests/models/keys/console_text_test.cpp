#include "models/keys/console/command_help.h"
#include "models/keys/console/command_splitting.h"
#include "models/keys/console/paste_reader.h"
#include "models/keys/console/reply_text.h"
#include "tests/support/checks.h"

#include <QRandomGenerator>

namespace scoreline {
namespace {

constexpr int rounds = 500;

QByteArray anyOf(QRandomGenerator& random, const QByteArray& alphabet, int longest)
{
    QByteArray bytes("");
    for (int left = random.bounded(longest); left > 0; --left) {
        bytes += alphabet[random.bounded(static_cast<int>(alphabet.size()))];
    }
    return bytes;
}

QStringList commandsIn(const QString& text)
{
    QStringList lines;
    const Paste paste = must(readPaste(text));
    for (const Command& command : paste.commands) {
        lines.append(commandForRedisCli(command));
    }
    return lines;
}

Reply bulk(const QByteArray& bytes)
{
    return {.type = Reply::Type::Bytes, .bytes = bytes};
}

} // namespace

class ConsoleTextTest : public QObject {
    Q_OBJECT

private slots:
    void splitsAsRedisCliDoes()
    {
        QCOMPARE(must(splitCommandLine(" a \"b\\x41\\n\\q\" 'c\\'\\n' \"\" d\"e f\" g\\x41")),
                 (Names{"a", "bA\nq", "c'\\n", "", "de f", "g\\x41"}));
        VERIFY_CONTAINS(errorOf(splitCommandLine("GET \"a")).cause, "never closed");
        VERIFY_CONTAINS(errorOf(splitCommandLine("GET 'a'b")).cause, "must end its word");
    }

    void anyBytesSurviveQuoting()
    {
        QRandomGenerator random(1);
        const QByteArray alphabet("\0\\x41\"' \n\r\t$#>|\xc3\xa9\xff", 18);
        for (int round = 0; round < rounds; ++round) {
            const Command command("SET", anyOf(random, alphabet, 9), anyOf(random, alphabet, 9));
            const QString line = commandForRedisCli(command);
            QCOMPARE(must(splitCommandLine(line)), command.arguments());
            QCOMPARE(commandsIn(line + "\r\n127.0.0.1:1> " + line), (QStringList{line, line}));
        }
    }

    void anyTextSurvivesShellQuoting()
    {
        QRandomGenerator random(2);
        for (int round = 0; round < rounds; ++round) {
            const QByteArray value = anyOf(random, "a\\\"' \n$(`|;&<>#-", 12);
            const QByteArray quoted = '\'' + QByteArray(value).replace('\'', "'\\''") + '\'';
            QCOMPARE(commandsIn("$ docker exec -it -e A=b box \\\n redis-cli -a pw SET k " + quoted),
                     QStringList{commandForRedisCli(Command("SET", "k", value))});
        }
    }

    void noDamageAfterAPasswordRevealsIt()
    {
        QRandomGenerator random(3);
        for (int round = 0; round < rounds; ++round) {
            const Result<Paste> paste =
                readPaste("redis-cli -a hunter2" + anyOf(random, "a\\\"' \n$(`|;<>#-", 12));
            QString shown = paste ? paste->ignored.join(u' ') : paste.error().message();
            for (const Command& command : paste ? paste->commands : QList<Command>()) {
                shown += commandForRedisCli(command);
            }
            QVERIFY2(!shown.contains("hunter2"), qPrintable(shown));
        }
    }

    void takesOnlyTheRedisCommands()
    {
        const QString lines = "# count\nexport REDISCLI_AUTH=pw\n"
                              "$ docker exec -e REDISCLI_AUTH=<password> box redis-cli --user app ZCARD k\n"
                              "(integer) 3\nredis-cli -u redis://me:pw@host ZCOUNT k \"(5\" +inf # open\n"
                              "EVAL \"return\n1\" 0\nSET tool redis-cli";
        QCOMPARE(commandsIn(lines), (QStringList{"ZCARD k", "ZCOUNT k (5 +inf", "EVAL \"return\\x0a1\" 0",
                                                 "SET tool redis-cli"}));
        QCOMPARE(must(readPaste(lines)).ignored,
                 (QStringList{"REDISCLI_AUTH", "docker exec", "--user", "-u"}));
        VERIFY_CONTAINS(errorOf(readPaste("PING\necho x | redis-cli")).cause, "Line 2: A pipe");
        VERIFY_CONTAINS(errorOf(readPaste("redis-cli GET \"$(date)\"")).cause, "substitution");
        VERIFY_CONTAINS(errorOf(readPaste("redis-cli GET $KEY")).cause, "$VARIABLE");
        VERIFY_CONTAINS(errorOf(readPaste("redis-cli --scan")).cause, "option --scan");
        VERIFY_CONTAINS(errorOf(readPaste("docker run redis")).cause, "a shell command");
        VERIFY_CONTAINS(errorOf(readPaste(QString("PING\n").repeated(1001))).cause, "at most 1,000");
    }

    void printsAsRedisCliDoes()
    {
        const Reply inner{.type = Reply::Type::Array, .items = {bulk("a\"\n\x1b"), Reply()}};
        QCOMPARE(replyText({.type = Reply::Type::Array, .items = {inner, {.type = Reply::Type::Array}}}),
                 "1) 1) \"a\\\"\\n\\x1b\"\n   2) (nil)\n2) (empty array)");
        const QString many = replyText({.type = Reply::Type::Array, .items = std::vector(5000, bulk("m"))});
        QVERIFY(many.startsWith("   1) \"m\"\n"));
        QVERIFY(many.endsWith("1000) \"m\"\n… (truncated: first 1,000 of 5,000 lines)"));
        VERIFY_CONTAINS(replyText(bulk(QByteArray(100'000, 'x'))), "(truncated: first 8");
        QCOMPARE(replyText(Command("info"), bulk("# A\r\nb:1\r\n")), "# A\nb:1");
    }

    void hintShrinksWithTheArguments()
    {
        const QString syntax = builtInHelp("ZRANGE").syntax;
        QCOMPARE(remainingSyntax(syntax, {"k", "0", "9", "byscore", "LIMIT", "0"}),
                 "count [REV] [WITHSCORES]");
        QCOMPARE(remainingSyntax(builtInHelp("ZADD").syntax, {"k", "NX", "5"}), "member [score member ...]");
    }
};

SCORELINE_TEST(ConsoleTextTest);

} // namespace scoreline

#include "console_text_test.moc"
