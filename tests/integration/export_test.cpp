#include "models/transfer/member_export.h"
#include "models/transfer/member_file.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

#include <QDir>

namespace scoreline {
namespace {

Task<Done> collect(QByteArray& content, QByteArray chunk, Client& other, std::optional<Command> meanwhile)
{
    content += chunk;
    if (meanwhile) {
        co_await other.call(*meanwhile);
    }
    co_return Done{};
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private:
    TestServer m_server;
    QTemporaryDir m_folder;

    QList<Member> stored(const QByteArray& key)
    {
        return membersOf(m_server.run("ZRANGE", key, 0, -1, "WITHSCORES"));
    }

    void fill(const QByteArray& key, int count)
    {
        m_server.run("EVAL", "for n = 1, tonumber(ARGV[1]) do redis.call('ZADD', KEYS[1], 7, 'm' .. n) end",
                     1, key, count);
    }

    /// Another client sends `meanwhile` after each chunk.
    QList<Member> exported(const QByteArray& key, const std::optional<Command>& meanwhile = {})
    {
        TestSession session(m_server.adminLogin());
        QByteArray content;
        must(exportMembers(*session, {must(describeKey(*session, key))}, [&](const QByteArray& chunk) {
            return collect(content, chunk, m_server.admin(), content.isEmpty() ? std::nullopt : meanwhile);
        }));
        return must(readMemberFile(writeFile(m_folder.filePath("walk"), content), {})).members;
    }

private slots:
    void filesComeBackByteForByte()
    {
        const QByteArray key("a\xfe\0b", 4);
        m_server.run("ZADD", key, "-inf", "\x80\x01", "inf", "", -1.234, " a ", 1e300, "=1\r\n\"", 0.1, "007",
                     5, "'", 250000000070000.0, QByteArray(5'000'000, 'x'));
        TestSession session(m_server.adminLogin());
        const QString path = m_folder.filePath("exact");
        for (const ExportFormat format : {ExportFormat::Csv, ExportFormat::JsonLines}) {
            QCOMPARE(must(exportToFile(*session, {must(describeKey(*session, key)), {}, format}, path)), 7);
            QVERIFY(must(readMemberFile(path, {})).members == stored(key));
        }
    }

    void equalScoresAreNeitherRepeatedNorSkipped()
    {
        fill("equal", 50'000);
        QVERIFY(exported("equal") == stored("equal"));
        QCOMPARE(contentOf(m_folder.filePath("walk")).count('\n'), 50'001);
    }

    void removalsInFrontSkipNothing()
    {
        fill("draining", 5'000);
        const QList<Member> before = stored("draining");
        QVERIFY(exported("draining", Command("ZPOPMIN", "draining", 16)) == before);
    }

    void arrivalsInFrontRepeatNothing()
    {
        fill("growing", 5'000);
        const QList<Member> before = stored("growing");
        QVERIFY(exported("growing", Command("ZADD", "growing", 1, "a", 2, "b", 3, "c")) == before);
        QCOMPARE(contentOf(m_folder.filePath("walk")).count('\n'), 5'001);
    }

    void aDroppedExportLeavesTheOldFile()
    {
        fill("dropped", 100);
        TestSession session(m_server.adminLogin());
        const QTemporaryDir folder;
        const QString path = writeFile(folder.filePath("out"), "old");
        TaskSlot slot;
        slot.start(exportToFile(*session, {must(describeKey(*session, "dropped"))}, path,
                                {.onProgress = [&](const Progress&) { slot.cancel(); }}),
                   [](const Result<qint64>&) {});
        QTRY_VERIFY(!slot.isBusy());
        QCOMPARE(contentOf(path), "old");
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), QStringList{"out"});
    }

    void aStoppedExportLeavesTheOldFile()
    {
        fill("stopped", 50'000);
        TestSession session(m_server.adminLogin());
        const QString path = writeFile(m_folder.filePath("stopped"), "old");
        const std::stop_source stop;
        Progress last;
        const Steering steering{stop.get_token(), [&](const Progress& progress) {
                                    last = progress;
                                    stop.request_stop();
                                }};
        QCOMPARE(
            errorKindOf(exportToFile(*session, {must(describeKey(*session, "stopped"))}, path, steering)),
            ErrorKind::Stopped);
        QCOMPARE(last.total, 50'000);
        QVERIFY(last.done > 0 && last.done < 50'000);
        QCOMPARE(contentOf(path), "old");
    }

    void standardOutputHoldsOnlyData()
    {
        m_server.run("ZADD", "due", 1804150800000, "a", 1804150860000, "b", 1804150920000, "c");
        const Login login = m_server.adminLogin();
        QCOMPARE(runCli(login, "export due --format csv --json --from 2027-03-04T09:01Z --to 1804150860000")
                     .output,
                 "member,score,time,member_hex\nb,1804150860000,2027-03-04T09:01:00.000Z,\n");
        const CliRun refused = runCli(login, "export due --format xml --json");
        QCOMPARE(refused.output, "");
        VERIFY_CONTAINS(refused.errors, "Use csv or jsonl.");
        QCOMPARE(refused.status, 2);

        const QString path = m_folder.filePath("due.jsonl");
        QCOMPARE(runCli(login, "export due --format jsonl --json --to 1804150800000 --output " + path)
                     .fields({"exported"}),
                 "[1]");
        QCOMPARE(contentOf(path), "{\"member\":\"a\",\"score\":\"1804150800000\",\"time\":\"2027-03-04T09:00:"
                                  "00.000Z\",\"member_hex\":\"61\"}\n");
    }
};

SCORELINE_TEST(ExportTest);

} // namespace scoreline

#include "export_test.moc"
