#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

namespace scoreline {

/// Keys that real libraries wrote, read with no settings.
class LibrariesTest : public QObject {
    Q_OBJECT

    enum Column { LibraryName, Version, Key, MemberHex, Score, MeaningName, Instant, RecordKey };

    std::unique_ptr<TestServer> m_server;

    CliRun cli(const QString& line) { return runCli(m_server->adminLogin(), "--json " + line); }

    static QList<QStringList> expectedRows(const QString& library)
    {
        QList<QStringList> rows;
        for (const QString& line :
             QString(contentOf(sourcePath("tests/fixtures/expected.tsv"))).split(u'\n')) {
            if (line.startsWith(library + u'\t')) {
                rows.append(line.split(u'\t'));
            }
        }
        return rows;
    }

    static QJsonObject rowOf(const QJsonObject& shown, const QString& memberHex)
    {
        const QJsonArray rows = shown["rows"].toArray();
        const auto found = std::find_if(
            rows.begin(), rows.end(), [&](const QJsonValue& row) { return row["member_hex"] == memberHex; });
        return found == rows.end() ? QJsonObject() : found->toObject();
    }

private slots:
    void init() { m_server = std::make_unique<TestServer>(); }

    void everyMemberReadsRightly_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("prefix");
        for (const char* library : {"bullmq", "bull", "bee-queue", "sidekiq", "rq", "celery",
                                    "rolling-rate-limiter", "ratelimiter", "async-ratelimiter"}) {
            QTest::addRow("%s", library) << library << "";
            QTest::addRow("%s under a prefix", library) << library << "{shop}:my app:";
        }
    }

    void everyMemberReadsRightly()
    {
        QFETCH(QString, library);
        QFETCH(QString, prefix);
        m_server->loadFixture(library + ".resp");
        for (const Reply& key : m_server->run("KEYS", "*").items) {
            m_server->run("RENAME", key.bytes, QByteArray(prefix.toUtf8() + key.bytes));
        }
        const QList<QStringList> rows = expectedRows(library);
        QVERIFY(rows.size() >= 6);
        QHash<QString, QJsonObject> shown;
        for (const QStringList& expected : rows) {
            if (!shown.contains(expected[Key])) {
                shown[expected[Key]] = cli("show \"" + prefix + expected[Key] + '"').json();
            }
            const QJsonObject row = rowOf(shown[expected[Key]], expected[MemberHex]);
            QCOMPARE(shown[expected[Key]]["library"].toString(), library);
            QCOMPARE(parseScore(row["score"].toString().toUtf8()), parseScore(expected[Score].toUtf8()));
            QCOMPARE(row["time"].toString(), expected[Instant]);
            QCOMPARE(row["record_key"].toString("-"),
                     expected[RecordKey] == "-" ? "-" : prefix + expected[RecordKey]);
        }
    }

    void otherLibrariesAreKnownByTheirKeys_data()
    {
        QTest::addColumn<QByteArray>("key");
        QTest::addColumn<QString>("expected");
        QTest::addColumn<double>("score");
        const auto row = [](const char* key, double score, const char* expected) {
            QTest::newRow(key) << QByteArray(key) << expected << score;
        };
        const double seconds = 1'797'757'200;
        row("asynq:{mail}:lease", seconds, "asynq lease-deadline asynq:{mail}:t:{id");
        row("app_queues:high:reserved", seconds, "laravel lease-deadline -");
        row("app_horizon:failed_jobs", -seconds, "horizon recorded app_horizon:{id");
        row("resque:delayed_queue_schedule", seconds, "resque-scheduler due resque:delayed:{id");
        row("redbeat::schedule", seconds, "redbeat due {id");
        row("redisson__timeout__set:{carts}", seconds * 1000, "redisson expiry carts");
        row("dramatiq:default.XQ", seconds * 1000, "dramatiq finished dramatiq:default.XQ.msgs");
        row("arq:queue", seconds * 1000, "arq due arq:job:{id");
        row("{hangfire}:schedule", seconds, "hangfire due {hangfire}:job:{id");
        row("spring:session:sessions:expirations", seconds * 1000, "spring-session expiry -");
    }

    void otherLibrariesAreKnownByTheirKeys()
    {
        QFETCH(QByteArray, key);
        QFETCH(QString, expected);
        QFETCH(double, score);
        m_server->run("ZADD", key, score, "{id");
        const QJsonObject shown =
            cli("show " + key + " --from 2026-12-20T08:00Z --to 2026-12-20T10:00Z").json();
        const QJsonObject row = shown["rows"][0].toObject();
        QCOMPARE(shown["library"].toString() + u' ' + shown["meaning"].toString() + u' ' +
                     row["record_key"].toString("-"),
                 expected);
        QCOMPARE(row["time"].toString(), "2026-12-20T09:00:00.000Z");
    }

    void lookalikesAreLeftAlone()
    {
        m_server->loadFixture("limits.resp");
        m_server->run("ZADD", "mine:delayed", 1'797'757'200'000, "a");
        m_server->run("ZADD", "schedule", 1'797'757'200, "job:a");
        m_server->run("ZADD", "game:leaderboard", 1'797'757'200, "ann");
        m_server->run("ZADD", "totals", 12, "bob", 1'797'757'200, "ann");
        m_server->run("ZADD", "orders:completed", 1'797'757'200'000, "1");
        m_server->run("MSET", "orders:id", 1, "orders:meta", "x");
        QCOMPARE(cli("show orders:completed").fields({"library"}), "[null]");
        m_server->run("DEL", "orders:completed");
        const CliRun keys = cli("keys");
        QCOMPARE(keys.column("keys", "key"), R"(["game:leaderboard","mine:delayed","schedule","totals"])");
        QCOMPARE(keys.column("keys", "library"), "[null,null,null,null]");
        QCOMPARE(keys.column("keys", "unit"), R"(["plain","ms","s","plain"])");
    }

    void aRangeTakesInBullsSequenceNumbers()
    {
        m_server->loadFixture("bullmq.resp");
        QCOMPARE(cli("show bull:emails:delayed --from 2026-12-20T09:01Z --to 2026-12-20T09:01Z")
                     .column("rows", "member"),
                 R"(["15","16","17"])");
        const Login narrow = m_server->addUser("narrow", "~bull:emails:delayed +@read");
        QCOMPARE(runCli(narrow, "--json show bull:emails:delayed --count 1").column("rows", "time"),
                 R"(["2026-12-20T09:00:05.000Z"])");
    }

    void aKeyWhoseEvidenceIsHiddenStaysProtectedUntilAllowed()
    {
        m_server->loadFixture("bullmq.resp");
        const QString line = "--scope bull:emails:completed remove bull:emails:completed 1 --apply";
        VERIFY_CONTAINS(cli(line).errors, "may belong to bull or bullmq");
        const QTemporaryDir folder;
        const QString file =
            writeFile(folder.filePath("p.json"),
                      "{\"format\":1,\"patterns\":[{\"key\":\"bull:*\",\"writes\":\"allowed\"}]}");
        QCOMPARE(cli(line + " --patterns " + file).fields({"removed"}), "[1]");
    }

    void aMappingOfOnesOwnGetsTheWholeMember()
    {
        m_server->run("ZADD", "hangfire:schedule", 1'797'757'200, "critical:7");
        const auto recordKey = [this](const QString& options) {
            return cli("show hangfire:schedule" + options)
                .json()["rows"]
                .toArray()
                .at(0)["record_key"]
                .toString();
        };
        QCOMPARE(recordKey({}), "hangfire:job:7");
        QCOMPARE(recordKey(" --record notes:*"), "notes:critical:7");
    }

    void genericWritesStop()
    {
        m_server->loadFixture("sidekiq.resp");
        for (const char* line : {"job claim schedule", "member add schedule x now", "ttl schedule 1h",
                                 "remove schedule --to now+9999d --apply",
                                 "sweep dead --action unlist --cutoff 2027-01-01 --apply"}) {
            const CliRun run = cli(line);
            QCOMPARE(run.failure(), "3 safety-stop");
            VERIFY_CONTAINS(run.errors, "belongs to sidekiq");
        }
        QCOMPARE(m_server->run("ZCARD", "schedule").integer, 7);
        QCOMPARE(cli("member add schedule x now --force").fields({"changed"}), "[true]");
    }
};

SCORELINE_TEST(LibrariesTest);

} // namespace scoreline

#include "libraries_test.moc"
