#include "models/traces/file/recording_writer.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_recording.h"

#include <QBuffer>

namespace scoreline {

class RecordingFileTest : public QObject {
    Q_OBJECT

private slots:
    void aFileCanRunOnlyCommandsThatChangeItsKeys()
    {
        const QList<Words> commands{{"ZADD", "k", "1", "a"},
                                    {"EVAL", "redis.call('zadd', 'k', 2, 'script')", "1", "k"},
                                    {"FCALL", "f", "1", "k"},
                                    {"RESTORE", "k", "0", "payload", "REPLACE"},
                                    {"SETRANGE", "k", "500000000", "x"},
                                    {"ZRANDMEMBER", "k", "-999999999999"},
                                    {"DEL", "k"},
                                    {"BZPOPMIN", "k", "0"}};
        const std::shared_ptr<Replay> replay = must(open(fileOf(commands)));
        QCOMPARE(replay->trace().footer.ending, Ending::TimeLimit);
        QCOMPARE(
            mapped(stepLines(replay->trace()), [](const QString& line) { return line.section(" → ", 1); }),
            (QList<QString>{"added a; now 1", "unknown", "unknown", "unknown", "unknown",
                            "read; the reply is unknown", "unknown", "found nothing, and waits"}));
        for (qint64 position = 2; position <= commands.size(); ++position) {
            replay->moveTo(position);
            must(replay->waitForServer());
            QCOMPARE(must(replay->session().client.call(Command("DBSIZE"))).integer, 0);
        }
        QCOMPARE(errorKindOf(replay->session().client.call(Command("ZADD", "k", 1, "a"))),
                 ErrorKind::ReadOnly);
        // The server refuses too.
        Client unguarded(replay->login(), {.readOnly = false});
        QCOMPARE(errorKindOf(unguarded.call(Command("ZADD", "k", 1, "a"))), ErrorKind::CommandDenied);
    }

    void aCommandOnAnythingElseIsDamage_data()
    {
        QTest::addColumn<Words>("command");
        QTest::newRow("config") << Words{"CONFIG", "SET", "dir", "/tmp"};
        QTest::newRow("shutdown") << Words{"SHUTDOWN"};
        QTest::newRow("another key") << Words{"RENAME", "k", "other"};
        QTest::newRow("another database") << Words{"COPY", "k", "k", "DB", "1"};
        QTest::newRow("no words") << Words();
    }

    void aCommandOnAnythingElseIsDamage()
    {
        QFETCH(Words, command);
        const std::shared_ptr<Replay> replay =
            must(open(fileOf({{"ZADD", "k", "1", "a"}, command, {"ZADD", "k", "2", "b"}})));
        QCOMPARE(stepLines(replay->trace()), QStringList{"ZADD k 1 a → added a; now 1"});
        VERIFY_CONTAINS(replay->trace().notes().first(), "damaged or cut short");
    }

    void anEffectNamesALongMemberOnlyIfItsCommandDoesNot()
    {
        const QByteArray member = "41f86cbca6db4eaca8e3ea79bf1ae5c8";
        const std::shared_ptr<Replay> replay =
            must(open(fileOf({{"ZADD", "k", "1", member}, {"ZPOPMIN", "k"}})));
        QCOMPARE(stepLines(replay->trace()), (QStringList{"ZADD k 1 " + member + " → added it; now 1",
                                                          "ZPOPMIN k → removed " + member + "; now 0"}));
    }

    void aCutOrDamagedFileOpensAsFarAsItIsWhole()
    {
        QList<Words> commands;
        for (int number = 0; number < 8000; ++number) {
            commands.append({"ZADD", "k", "1", QByteArray::number(number * 7919).repeated(15)});
        }
        const QByteArray whole = fileOf(commands);
        QByteArray flipped = whole;
        flipped[whole.size() * 2 / 3] ^= 1;
        for (const QByteArray& bytes : {whole.first(whole.size() * 2 / 3), flipped, whole.chopped(1)}) {
            const std::shared_ptr<Replay> replay = must(open(bytes));
            const qint64 count = replay->trace().commandCount;
            QVERIFY(!replay->trace().isComplete() && count > 2000);
            QCOMPARE(count == 8000, bytes.size() == whole.size() - 1);
            QCOMPARE(must(replay->session().client.call(Command("ZCARD", "k"))).integer, count);
        }
    }

    void otherFilesGetAClearError()
    {
        const QByteArray good = fileOf({});
        VERIFY_CONTAINS(errorOf(open("")).message(), "is not a Scoreline recording");
        VERIFY_CONTAINS(errorOf(open("1700000000.1 [0 lua] \"zadd\"\n")).message(),
                        "is not a Scoreline recording");
        VERIFY_CONTAINS(errorOf(open(good.first(30))).message(), "damaged or cut short at its start");
        VERIFY_CONTAINS(errorOf(open(QByteArray(good).replace("trace 1", "trace 2"))).message(),
                        "has format 2");
        VERIFY_CONTAINS(errorOf(Replay::open(m_folder.path())).message(), "not a regular file");
        QVERIFY(QFile::resize(writeFile(m_folder.filePath("huge"), good), qint64{2} << 30U));
        VERIFY_CONTAINS(errorOf(Replay::open(m_folder.filePath("huge"))).message(),
                        "larger than a recording can be");
    }

    void formatOneStillOpens()
    {
        const std::shared_ptr<Replay> replay =
            must(Replay::open(sourcePath("tests/fixtures/racy-limiter.trace")));
        QVERIFY(replay->trace().isComplete());
        VERIFY_CONTAINS(replay->findings().first().message(replay->trace()),
                        "so 6 were allowed at a limit of 5");
    }

private:
    static QByteArray fileOf(const QList<Words>& commands)
    {
        const Instant start(1'800'000'000s);
        QBuffer file;
        file.open(QIODevice::WriteOnly);
        RecordingWriter writer(file, {.choice = {.keys = {"k"}}});
        writer.add(0, {.kind = Event::Kind::Absent, .time = start, .words = {"k"}});
        for (const Words& words : commands) {
            writer.add(0, {.time = start, .words = words});
        }
        must(writer.finish({.ending = Ending::TimeLimit, .start = start, .end = start + 1s}));
        return file.data();
    }

    Task<std::shared_ptr<Replay>> open(const QByteArray& bytes)
    {
        return Replay::open(writeFile(m_folder.filePath("file.trace"), bytes));
    }

    QTemporaryDir m_folder;
};

SCORELINE_TEST(RecordingFileTest);

} // namespace scoreline

#include "recording_file_test.moc"
