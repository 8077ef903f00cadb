#include "models/keys/import_export/member_export.h"
#include "models/keys/import_export/member_sorter.h"
#include "models/keys/session/full_scan.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/whole_file.h"

#include <QDir>

#include <filesystem>

namespace scoreline {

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

    [[nodiscard]] QString path() const { return m_folder.filePath("walk"); }

    /// Another client runs `meanwhile` after each step, counted from 1. The old file holds "old".
    Result<qint64> exportWhile(const QByteArray& key, const std::function<void(int step)>& meanwhile,
                               ScoreRange range = {})
    {
        TestSession session(m_server.adminLogin());
        int step = 0;
        const ProgressControl control{.onProgress = [&](const Progress&) { meanwhile(++step); }};
        return runToEnd(exportToFile(*session, {must(describeKey(*session, key)), range},
                                     writeFile(path(), "old"), control));
    }

    /// As the file has them, which must be plain names.
    QList<Member> rows()
    {
        QList<Member> members;
        for (const QByteArray& line : contentOf(path()).trimmed().split('\n').mid(1)) {
            members.append({line.split(',').at(0), line.split(',').at(1).toDouble()});
        }
        return members;
    }

    QList<Member> exported(const QByteArray& key, const std::optional<Command>& meanwhile = {})
    {
        must(exportWhile(key, [&](int) {
            if (meanwhile) {
                must(m_server.admin().call(*meanwhile));
            }
        }));
        return rows();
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
            QVERIFY(must(readWholeFile(path, {})).members == stored(key));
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
        const QList<Member> rows = exported("draining", Command("ZPOPMIN", "draining", 16));
        const QList<Member> left = stored("draining");
        QVERIFY(left.size() < 5'000);
        QVERIFY(rows.last(left.size()) == left);
    }

    void arrivalsInFrontRepeatNothing()
    {
        fill("growing", 5'000);
        const QList<Member> before = stored("growing");
        const QList<Member> rows = exported("growing", Command("ZADD", "growing", 1, "a", 2, "b", 3, "c"));
        QVERIFY(rows.last(5'000) == before);
        QVERIFY(rows.size() <= 5'003);
    }

    void rescoredMembersAreWrittenOnce_data()
    {
        QTest::addColumn<int>("others");
        QTest::newRow("the whole set") << 0;
        QTest::newRow("a narrow range") << 200'000;
    }

    void rescoredMembersAreWrittenOnce()
    {
        QFETCH(int, others);
        m_server.run("DEL", "moving");
        fill("moving", 20'000);
        m_server.run("EVAL", "for n = 1, tonumber(ARGV[1]) do redis.call('ZADD', KEYS[1], -n, 'o' .. n) end",
                     1, "moving", others);
        const auto rescore = [&](int step) {
            m_server.run("EVAL",
                         "for n = 1, 100 do local id = (n * 7919 + ARGV[1] * 104729) % 20000 + 1 "
                         "redis.call('ZADD', KEYS[1], (id * ARGV[1]) % 15, 'm' .. id) end",
                         1, "moving", step);
        };
        QCOMPARE(must(exportWhile("moving", rescore, {0, 100})), 20'000);
        const QList<Member> written = rows();
        const Names names = namesOf(written);
        QCOMPARE(QSet<QByteArray>(names.begin(), names.end()).size(), 20'000);
        QVERIFY(std::ranges::is_sorted(written, {}, &Member::score));
    }

    void aNarrowRangeDoesNotScanTheSet()
    {
        fill("wide", 20'000);
        m_server.run("ZADD", "wide", 8, "a", 9, "b");
        m_server.run("CONFIG", "RESETSTAT");
        QCOMPARE(must(exportWhile("wide", [](int) {}, {8, 9})), 2);
        QVERIFY(!m_server.run("INFO", "commandstats").bytes.contains("zscan"));
    }

    void aKeyThatGoesLeavesTheOldFile_data()
    {
        QTest::addColumn<QByteArray>("script");
        QTest::newRow("renamed") << QByteArray("redis.call('RENAME', 'going', 'gone')");
        QTest::newRow("flushed") << QByteArray("redis.call('FLUSHALL')");
        QTest::newRow("begun anew") << QByteArray(
            "redis.call('DEL', 'going') redis.call('ZADD', 'going', 1, 'x')");
        QTest::newRow("replaced") << QByteArray(
            "redis.call('DEL', 'going') for n = 1, 20000 do redis.call('ZADD', 'going', n, n) end");
    }

    void aKeyThatGoesLeavesTheOldFile()
    {
        QFETCH(QByteArray, script);
        m_server.run("DEL", "going");
        fill("going", 20'000);
        const auto lose = [&](int step) { m_server.run("EVAL", step == 6 ? script : "", 0); };
        QCOMPARE(errorOf(exportWhile("going", lose)).kind, ErrorKind::Conflict);
        QCOMPARE(contentOf(path()), "old");
    }

    void aMistypedKeyLeavesTheOldFile()
    {
        writeFile(path(), "old");
        const CliRun run =
            runCli(m_server.adminLogin(), "--json export odrers --format csv --output " + path());
        QCOMPARE(run.failure(), "2 bad-input");
        QCOMPARE(contentOf(path()), "old");
    }

    void outputsArePrivateAndNeverReplaceAnArchive_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("name");
        QTest::newRow("export") << "export kept --format jsonl"
                                << "out.jsonl";
        QTest::newRow("report") << "report kept"
                                << "out.md";
    }

    void outputsArePrivateAndNeverReplaceAnArchive()
    {
        QFETCH(QString, line);
        QFETCH(QString, name);
        const QTemporaryDir folder;
        const auto cli = [&](const QString& words) {
            return runCli(m_server.adminLogin(), "--json " + words);
        };
        const QString archive = folder.filePath("archive-" + name);
        m_server.run("ZADD", "kept", 1, "a");
        m_server.run("ZADD", "old:expiry", 1'700'000'000, "a");
        m_server.run("SET", "record:a", "the only copy");
        QCOMPARE(
            cli("sweep old:expiry --record record:* --action archive --apply --archive " + archive).status,
            0);
        const QByteArray archived = contentOf(archive);
        QCOMPARE(cli(line + " --output " + archive).failure(), "2 bad-input");
        QCOMPARE(contentOf(archive), archived);

        const QString output = writeFile(folder.filePath(name), "old");
        QFile::setPermissions(output, QFile::permissions(output) | QFile::ReadOther);
        QCOMPARE(cli(line + " --output " + output).status, 0);
        QCOMPARE(std::filesystem::status(output.toStdString()).permissions(), std::filesystem::perms{0600});
    }

    void membersThatDoNotFitInMemoryAreSortedToo()
    {
        MemberSorter sorter(1000);
        QList<Member> members;
        for (int number = 0; number < 500; ++number) {
            members.append({QByteArray::number(number * 37 % 500), number % 7 - 3.0});
            sorter.add({members.last()});
            if (sorter.isFull()) {
                must(sorter.spill());
            }
        }
        std::ranges::sort(members, {},
                          [](const Member& member) { return std::pair(member.score, member.name); });
        QVERIFY(must(sorter.next()) == members);
        QVERIFY(must(sorter.next()).isEmpty());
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
        const ProgressControl control{stop.get_token(), [&](const Progress& progress) {
                                          last = progress;
                                          stop.request_stop();
                                      }};
        QCOMPARE(errorKindOf(exportToFile(*session, {must(describeKey(*session, "stopped"))}, path, control)),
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
