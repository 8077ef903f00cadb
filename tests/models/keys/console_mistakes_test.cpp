#include "models/keys/console/command_spelling.h"
#include "models/keys/console/paste_reader.h"
#include "models/server/redis/command_log.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

QString commandTextIn(const QString& text)
{
    const Paste paste = must(readPaste(text));
    QStringList lines;
    for (const Command& command : paste.commands) {
        lines.append(commandForRedisCli(command));
    }
    return (paste.wasJoined ? "joined: " : "") + lines.join(" | ");
}

} // namespace

class ConsoleMistakesTest : public QObject {
    Q_OBJECT

private slots:
    void joinedLinesAreSplit()
    {
        for (const QString call :
             {"docker exec -e REDISCLI_AUTH=hunter2 box redis-cli --user app ", "redis-cli -a hunter2 ",
              "$ sudo docker exec -e REDISCLI_AUTH=<password> box \\\n redis-cli ", "valkey-cli ",
              "REDISCLI_AUTH=hunter2 redis-cli "}) {
            for (const char* gap : {"", " "}) {
                QCOMPARE(
                    commandTextIn(call + "DEL k" + gap + call + "ZADD k 1 'a b'" + gap + call + "ZCARD k"),
                    "joined: DEL k | ZADD k 1 \"a b\" | ZCARD k");
                QCOMPARE(commandTextIn("DEL k" + (gap + call) + "ZCARD k"), "joined: DEL k | ZCARD k");
            }
        }
        QCOMPARE(commandTextIn("redis-cli DEL kexport REDISCLI_AUTH=hunter2"), "joined: DEL k");
    }

    void whatCannotBeSplitIsRefused()
    {
        for (const char* text :
             {"redis-cli DEL kdocker restart hunter2", "DEL kdocker exec -it hunter2 sh"}) {
            const QString message = errorOf(readPaste(text)).message();
            VERIFY_CONTAINS(message, "as if two lines were joined");
            QVERIFY(!message.contains("hunter2"));
        }
    }

    void valuesThatNameAProgramStillRun()
    {
        QCOMPARE(commandTextIn("ZADD tools 1 redis-cli -5 docker -inf x"),
                 "ZADD tools 1 redis-cli -5 docker -inf x");
        QCOMPARE(commandTextIn("SADD words 'docker' exec \"redis-cli\" get"),
                 "SADD words docker exec redis-cli get");
        QCOMPARE(commandTextIn("SET note 'docker exec box redis-cli PING'"),
                 "SET note \"docker exec box redis-cli PING\"");
    }

    void aLineMayBeMeantForAnotherServer()
    {
        const Endpoint here{.port = 7000, .database = 2};
        for (const QString options : {"", "-h localhost -p 7000 -n 2", "-u redis://:pw@127.0.0.1:7000/2"}) {
            QVERIFY(!must(readPaste("redis-cli " + options + " DEL k")).targetsAnotherServer(here));
        }
        for (const QString options : {"-n 0", "-h db.example.test", "-p 7001", "-s /s", "-u $REDIS_URL"}) {
            QVERIFY(must(readPaste("redis-cli " + options + " DEL k")).targetsAnotherServer(here));
        }
        QVERIFY(!must(readPaste("docker exec box redis-cli -p 6379 DEL k")).targetsAnotherServer(here));
        QVERIFY(must(readPaste("docker exec box redis-cli -n 3 DEL k")).targetsAnotherServer(here));
    }

    void aSlipFindsItsCommand()
    {
        for (const char* typed : {"ZADDD", "ZAD", "ZDAD", "ZSDD"}) {
            QCOMPARE(commandMeantBy(typed).value_or("none"), "ZADD");
        }
        QCOMPARE(commandMeantBy("CONFIG GETT").value_or("none"), "CONFIG GET");
        QVERIFY(!commandMeantBy("ZADD") && !commandMeantBy("FT.SEARCH"));
    }
};

SCORELINE_TEST(ConsoleMistakesTest);

} // namespace scoreline

#include "console_mistakes_test.moc"
