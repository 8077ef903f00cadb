#include "models/keys/console/command_splitting.h"
#include "models/server/redis/command_secrets.h"
#include "models/server/redis/command_table.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

Command typed(const QString& line)
{
    return Command(must(splitCommandLine(line)));
}

Names namesIn(const Reply& list)
{
    Names names;
    for (const Reply& item : list.items) {
        names.append(item.bytes);
    }
    return names;
}

/// What COMMAND says of each command, with subcommands in place of their family.
QList<Reply> describedCommands(TestServer& server)
{
    QList<Reply> all;
    const Reply commands = server.run("COMMAND");
    for (const Reply& command : commands.items) {
        const std::vector<Reply>& subcommands = command.at(9).items;
        all += subcommands.empty() ? QList<Reply>{command}
                                   : QList<Reply>(subcommands.begin(), subcommands.end());
    }
    return all;
}

/// The command with six arguments, all different.
Command sampleOf(const Reply& described)
{
    return Command(described.at(0).bytes.split('|') + Names{"a", "b", "c", "d", "e", "f"});
}

} // namespace

class CommandTableTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithTheServerOnEveryCommand()
    {
        // Names that the server only uses to notice a web browser, and channels that it counts as keys.
        const Names exempt{"POST", "HOST:", "SPUBLISH", "SSUBSCRIBE", "SUNSUBSCRIBE"};
        qsizetype compared = 0;
        for (const Reply& described : describedCommands(m_server)) {
            const QByteArray name = described.at(0).bytes.toUpper().replace('|', ' ');
            const Names flags = namesIn(described.at(2));
            if (exempt.contains(name) || (flags.contains("module") && !commandTable().contains(name))) {
                continue;
            }
            QVERIFY2(commandTable().contains(name), name);
            if (commandTable().value(name).keys == KeyPosition::Family) {
                continue;
            }
            const Command sample = sampleOf(described);
            QCOMPARE(sample.name(), name);
            QVERIFY2(!flags.contains("write") || sample.isWrite(), name);
            QVERIFY2(!flags.contains("readonly") || !sample.isWrite(), name);
            if (flags.contains("movablekeys") || !sample.keys()) {
                continue;
            }
            const Names& words = sample.arguments();
            const qint64 last = described.at(4).integer + (described.at(4).integer < 0 ? words.size() : 0);
            Names expected;
            for (qint64 at = described.at(3).integer; at > 0 && at <= last; at += described.at(5).integer) {
                expected.append(words[at]);
            }
            QVERIFY2(sample.keys() == expected, name);
            ++compared;
        }
        QVERIFY(compared > 150);
    }

    void findsMovableKeysWhereTheServerDoes()
    {
        qsizetype compared = 0;
        for (const char* line : {"EVAL s 2 a b c",
                                 "evalsha s 1 a b",
                                 "EVAL_RO s 1 a b",
                                 "FCALL f 2 a b c",
                                 "FCALL_RO f 1 a b",
                                 "ZUNION 2 a b WITHSCORES",
                                 "ZINTERCARD 2 a b LIMIT 1",
                                 "SINTERCARD 2 a b",
                                 "ZDIFF 1 a",
                                 "ZUNIONSTORE d 2 a b WEIGHTS 1 2",
                                 "LMPOP 2 a b LEFT",
                                 "BZMPOP 0 2 a b MIN",
                                 "BLMPOP 0 1 a LEFT",
                                 "ZMPOP 1 a MIN",
                                 "XREAD COUNT 2 BLOCK 5 STREAMS a b 0 0",
                                 "MSETEX 2 a 1 b 2 EX 5",
                                 "XREADGROUP GROUP g c NOACK streams a >",
                                 "SORT a LIMIT 0 5 ALPHA",
                                 "SORT_RO a",
                                 "GEORADIUS a 1 2 3 km",
                                 "COPY a b REPLACE"}) {
            const Command command = typed(line);
            if (m_server.run("COMMAND", "INFO", command.name()).at(0).isNil()) {
                continue;
            }
            Names expected = namesIn(
                must(m_server.admin().call(Command(Names{"COMMAND", "GETKEYS"} + command.arguments()))));
            Names found = command.keys().value_or(Names());
            std::sort(expected.begin(), expected.end());
            std::sort(found.begin(), found.end());
            QVERIFY2(found == expected, line);
            ++compared;
        }
        QVERIFY(compared >= 10);
        QCOMPARE(typed("XREADGROUP GROUP streams streams STREAMS a >").keys(), Names{"a"});
    }

    void whatReachesUnnamedKeysNeverPassesAScope()
    {
        const Policy scoped{.readOnly = false, .scope = {"a*"}};
        for (const char* line : {"FLUSHALL",
                                 "flushdb async",
                                 "SWAPDB 0 1",
                                 "MOVE a 1",
                                 "COPY a ab db 1",
                                 "SORT a BY w*",
                                 "SORT a get w*",
                                 "SORT a STORE b",
                                 "SORT a \"STORE\\x00x\" b",
                                 "SORT_RO a GET w*",
                                 "RANDOMKEY",
                                 "GEORADIUS a 1 2 3 km STOREDIST b",
                                 "MIGRATE h 1 a 0 5",
                                 "DEBUG RELOAD",
                                 "SHUTDOWN",
                                 "MONITOR",
                                 "REPLICAOF h 1",
                                 "SLOWLOG GET",
                                 "CLUSTER RESET",
                                 "MODULE LOAD x",
                                 "NO.SUCH a",
                                 "CLIENT NOSUCH",
                                 "MSET a 1 b 2",
                                 "BLPOP a b 0",
                                 "BITOP AND a b",
                                 "XREAD STREAMS a b 0 0",
                                 "XREAD NEW 1 STREAMS a 0"}) {
            const Result<Done> verdict = scoped.check(typed(line));
            QVERIFY2(!verdict && verdict.error().kind == ErrorKind::OutOfScope, line);
        }
    }

    void whatChangesTheServerIsAWrite()
    {
        for (const char* line :
             {"CONFIG SET a b", "config rewrite", "ACL SETUSER u", "ACL LOG RESET", "BGSAVE",
              "CLIENT KILL ID 1", "CLIENT PAUSE 1", "SCRIPT FLUSH", "SLOWLOG RESET", "PUBLISH c m",
              "FUNCTION FLUSH", "SHUTDOWN", "NO.SUCH", "CONFIG NOSUCH"}) {
            QVERIFY2(typed(line).isWrite(), line);
        }
    }

    void passwordsStayOutOfTheLog()
    {
        CommandLog log;
        QString written;
        connect(&log, &CommandLog::recorded, this, [&](const LoggedBatch& batch) {
            written = commandForRedisCli(batch.commands.first().command) + batch.commands.first().outcome;
        });
        const Reply echo{.type = Reply::Type::Error, .bytes = "ERR unknown command, with '>hunter2'"};
        for (const char* line :
             {"auth hunter2", "AUTH me hunter2", "hello 3 auth me hunter2", "HELLO 2 AUTH hunter2",
              "acl setuser me on >hunter2", "CONFIG SET maxmemory 1 RequirePass hunter2",
              "config set masterauth hunter2", "MIGRATE h 1 k 0 5 AUTH hunter2",
              "MIGRATE h 1 k 0 5 auth2 me hunter2"}) {
            log.record({}, {typed(line)}, {echo});
            VERIFY_CONTAINS(written, redactedText);
            QVERIFY2(!written.contains("hunter2"), qPrintable(written));
        }
        m_server.run("CONFIG", "SET", "masterauth", "hunter2");
        const Command question("CONFIG", "GET", "masterauth");
        log.record({}, {question}, {must(m_server.admin().call(question))});
        QCOMPARE(written, "CONFIG GET masterauth[masterauth, (redacted)]");
    }

private:
    TestServer m_server;
};

SCORELINE_TEST(CommandTableTest);

} // namespace scoreline

#include "command_table_test.moc"
