#include "models/indexes/retention/sweep_repeat.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"

#include <QJsonObject>

namespace scoreline {

using namespace indexes;

/// A write that takes, prunes or deletes needs a key that is known to be for that use.
class KnownUseTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    qint64 m_now = 0;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }
    qint64 changes()
    {
        const QString info = m_server.run("INFO", "persistence").bytes;
        return QRegularExpression(R"(rdb_changes_since_last_save:(\d+))")
            .match(info)
            .captured(1)
            .toLongLong();
    }
    QString libraryOf(const QString& key) { return cli("show " + key).json()["library"].toString(); }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_now = QDateTime::currentSecsSinceEpoch();
        for (const char* key : {"users:signup", "users:last_login", "orders:by-time", "shop:expiry",
                                "shop:scheduler", "shop:ratelimit:ann"}) {
            m_server.run("ZADD", key, m_now - 90'000, "1", m_now - 7200, "2");
        }
        m_server.run("ZADD", "shop:expiry", m_now + 86'400, "3");
        m_server.run("ZADD", "logins", m_now - 7200, "1", m_now + 7200, "2");
        m_server.run("ZADD", "clicks", (m_now - 60) * 1000, "1");
        m_server.run("ZADD", "balances", 10, "1", 500, "2");
        m_server.run("MSET", "user:1", "a", "user:2", "b", "user:3", "c");
        m_server.run("GEOADD", "stores", -122.27, 37.80, "a", -74.0, 40.7, "b");
        m_server.run("GEOADD", "vans", -122.27, 37.80, "a", -122.26, 37.81, "b");
    }

    void stops_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(line) << line << cause; };
        row("window hit users:signup --limit 5 --window 60s", "--role window");
        row("window hit clicks --limit 5 --window 1h", "--role window");
        row("window traffic users:signup --limit 5 --window 60s --requests 2 --over 10ms --apply",
            "--role window");
        row("window reset users:signup --apply", "--role window");
        row("job claim users:signup", "--role queue");
        row("job work users:signup --until-empty -- true", "--role queue");
        row("job add orders:by-time 3", "Time index");
        row("job promote logins 2", "--role queue");
        row("sweep users:last_login --record user:* --action delete --apply", "--role expiry");
        row("sweep users:last_login --record user:* --action delete --cutoff now --apply", "--role expiry");
        row("sweep logins --role index --record user:* --action delete --apply",
            "has the role \"Time index\"");
        row("sweep stores --action unlist --cutoff 1.7e15 --apply", "may be geohashes");
        row("sweep vans --action unlist --apply", "may be geohashes");
        row("sweep vans --action unlist --cutoff now-1d --apply", "may be geohashes");
        row("sweep shop:expiry --record user:* --action delete --cutoff now+2d --apply", "is in the future");
        row("sweep shop:expiry --record user:* --action delete --cutoff inf --apply", "removes every member");
        row("sweep balances --cutoff 20270101 --record user:* --action delete --apply", "--role expiry");
        row("sweep shop:scheduler --role queue --cutoff now-1s --action unlist --apply",
            "has the role \"Job queue\"");
        row("ttl users:signup 1s", "Undo cannot bring them back");
        row("member add logins m 20270101", "write 2027-01-01");
        row("member add clicks m 202701011200", "write 2027-01-01T12:00:00");
        row("member add logins m 3600", "write now+3600s");
        row("remove logins --from 20261231 --apply", "write 2026-12-31");
        row("job add new a --at 20270101", "write 2027-01-01");
        row("combine union both logins users:signup --apply", "would get their sum");
        row("combine union both logins clicks --aggregate max --apply", "different units");
    }

    void stops()
    {
        QFETCH(QString, line);
        QFETCH(QString, cause);
        const qint64 before = changes();
        const CliRun run = cli(line);
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, cause);
        QCOMPARE(changes(), before);
        QCOMPARE(cli("--force " + line).status, 0);
        QVERIFY(changes() > before);
    }

    void goesAhead_data()
    {
        QTest::addColumn<QString>("line");
        for (const char* line : {
                 "window hit users:signup --limit 5 --window 60s --role window",
                 "window hit shop:ratelimit:ann --limit 5 --window 60s",
                 "window hit new --limit 5 --window 60s",
                 "window reset shop:ratelimit:ann --apply",
                 "job claim users:signup --role queue",
                 "job claim shop:scheduler",
                 "job add new a",
                 "sweep shop:expiry --record user:* --action delete --apply",
                 "sweep users:last_login --record user:* --action delete --role expiry --apply",
                 "sweep users:last_login --record user:* --action delete --cutoff now-1d --apply",
                 "sweep vans --action unlist --cutoff now-1d --unit us --apply",
                 "sweep balances --action unlist --cutoff 100 --apply",
                 "combine union both logins users:signup --aggregate max --apply",
                 "combine union both logins clicks --weights 1000,1 --aggregate max --apply",
                 "combine intersect both logins clicks --weights 1,0 --apply",
             }) {
            QTest::newRow(line) << line;
        }
    }

    void goesAhead()
    {
        QFETCH(QString, line);
        const qint64 before = changes();
        QCOMPARE(cli(line).status, 0);
        QVERIFY(changes() > before);
    }

    void anImportedLengthIsNoTime()
    {
        const QTemporaryDir folder;
        const CliRun run =
            cli("import logins --apply " + writeFile(folder.filePath("rows.csv"), "member,score\nu1,3600\n"));
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, "write now+3600s");
        QCOMPARE(m_server.members("logins"), (Names{"1", "2"}));
    }

    void anImportIntoAKeyThatIsAboutToExpireStops()
    {
        const QTemporaryDir folder;
        m_server.run("EXPIRE", "logins", 300);
        const QString rows = writeFile(folder.filePath("rows.csv"), "member,score\nu1,1700000000\n");
        VERIFY_CONTAINS(cli("import logins --apply " + rows).errors,
                        "the imported members will expire with it");
        QCOMPARE(m_server.members("logins"), (Names{"1", "2"}));
    }

    void aCutoffOfADatesDigitsIsNoEmptySweep()
    {
        VERIFY_CONTAINS(cli("sweep shop:expiry --action unlist --cutoff 20261231 --apply").errors,
                        "write 2026-12-31");
    }

    void anExportUpToADatesDigitsIsNoEmptyFile()
    {
        const QTemporaryDir folder;
        const QString good = writeFile(folder.filePath("good.csv"), "good");
        QCOMPARE(cli("export logins --format csv --to 20270101 --output " + good).failure(), "3 safety-stop");
        QCOMPARE(contentOf(good), "good");
    }

    void undoAfterASweepTakesBackNothingElse()
    {
        const qint64 id = cli("member add logins x now").json()["undo_id"].toInteger();
        QCOMPARE(cli("sweep shop:expiry --action unlist --apply").fields({"unlisted"}), "[2]");
        VERIFY_CONTAINS(cli("undo --apply").errors, "\"Sweep\" in shop:expiry, is not in the undo journal");
        QVERIFY(m_server.members("logins").contains("x"));
        QCOMPARE(cli(QStringLiteral("undo %1 --apply").arg(id)).fields({"removed"}), "[1]");
    }

    void anOutdatedRecordStaysInItsArchive()
    {
        const QTemporaryDir folder;
        const QString archive = folder.filePath("users.jsonl");
        QCOMPARE(
            cli("sweep shop:expiry --record user:* --action archive --apply --archive " + archive).status, 0);
        m_server.run("SET", "user:1", "newer");
        QCOMPARE(cli("restore --apply " + archive).fields({"restored", "newer"}), "[1,1]");
        m_server.run("DEL", "user:1");
        QCOMPARE(cli("restore --apply " + archive).fields({"restored", "restored_before"}), "[0,2]");
    }

    void aRepeatingSweepEndsAtAnotherServer()
    {
        TestServer other;
        other.run("ZADD", "shop:expiry", m_now - 60, "1");
        PortForwarder port(m_server.addUser("app", "~* +@all"));
        TestSession session(port.login());
        const SweepPlan agreed = must(previewSweep(*session, must(describeKey(*session, "shop:expiry")),
                                                   SweepAction::RemoveFromIndex, FromNow()));
        QCOMPARE(must(previewRepeat(*session, agreed)).selected, 2);
        session->client.closeConnection();
        port.pointAt(other.addUser("app", "~* +@all"));
        session->client.retryNow();
        VERIFY_CONTAINS(errorOf(previewRepeat(*session, agreed)).cause, "a different server");
        VERIFY_CONTAINS(errorOf(checkStillCurrent(*session, agreed)).cause, "a different server");
    }

    void aKeyThatTheLimiterCouldHaveWrittenNeedsNoName()
    {
        QCOMPARE(cli("window hit ann --limit 5 --window 60s --id first").fields({"used"}), "[1]");
        QCOMPARE(cli("window hit ann --limit 5 --window 60s --id second").fields({"used"}), "[2]");
        QCOMPARE(cli("window hit ann --limit 5 --window 1s").failure(), "3 safety-stop");
        QCOMPARE(cli("window reset ann --apply").fields({"removed"}), "[2]");

        QCOMPARE(cli("window hit bob --limit 5 --window 1h").fields({"used"}), "[1]");
        QCOMPARE(cli("window hit bob --limit 5 --window 60s").fields({"used"}), "[2]");
    }

    void geohashesAreNeverPlainDates()
    {
        const CliRun far = cli("show stores");
        QCOMPARE(far.fields({"unit"}), R"(["plain"])");
        QCOMPARE(far.column("rows", "time"), "[null,null]");
        VERIFY_CONTAINS(far.json()["unit_reason"].toString(), "may be geohashes");
        VERIFY_CONTAINS(cli("show vans").json()["unit_reason"].toString(), "may be geohashes");
        QCOMPARE(cli("sweep stores --action unlist --apply").failure(), "3 safety-stop");
        VERIFY_CONTAINS(cli("job claim stores").errors, "may be geohashes");
        QCOMPARE(m_server.members("stores"), (Names{"a", "b"}));
    }

    void eachFactHasItsSource()
    {
        m_server.loadFixture("bullmq.resp");
        QCOMPARE(cli("show shop:expiry --record user:*").fields({"sources"}),
                 R"([{"library":null,"records":"declared","role":"guessed","unit":"guessed"}])");
        QCOMPARE(
            cli("show bull:emails:failed --role index").fields({"sources"}),
            R"([{"library":"recognised","records":"recognised","role":"declared","unit":"recognised"}])");
    }

    void everyKeyOfALibraryIsItsOwn_data()
    {
        QTest::addColumn<QString>("beside");
        QTest::addColumn<QString>("key");
        QTest::addColumn<QByteArray>("member");
        QTest::addColumn<double>("score");
        QTest::addColumn<QString>("library");
        const QByteArray id(32, 'a');
        const auto row = [](const char* beside, const char* key, const QByteArray& member, double score,
                            const char* library) {
            QTest::newRow(key) << beside << key << member << score << library;
        };
        const double s = 1.7e9;
        const double ms = 1.7e12;
        row("HSET bull:Q:meta version 6", "bull:Q:waiting-children", "7", ms, "bullmq");
        row("HSET bull:Q:meta version 6", "bull:Q:unheard-of", "7", ms, "bullmq");
        row("HSET {shop}:a:b:meta version 6;SET {shop}:a:b:id 7", "{shop}:a:b:7:unsuccessful", "8", ms,
            "bullmq");
        row("SET bull:Q:id 7", "bull:Q:failed", "7", ms, "bull");
        row("SET app:Q:id 7;HSET app:Q:7 opts {}", "app:Q:failed", "7", ms, "bull");
        row("SET app:Q:id 7;HSET app:Q:7 opts {};ZADD app:Q:completed 1.7e12 7", "app:Q:priority", "7", 3,
            "bull");
        row("SET bq:Q:id 7", "bq:Q:other", "7", ms, "bee-queue");
        for (const char* key :
             {"rq:deferred:Q", "rq:canceled:Q", "rq:ready:Q", "rq:executions:7", "rq:rl:a:rate_limited"}) {
            row("SADD rq:queues rq:queue:Q", key, "7", s, "rq");
        }
        row("PING", "rq:scheduler:scheduled_jobs", "7", s, "rq-scheduler");
        row("PING", "asynq:{Q}:g:digest", "7", s, "asynq");
        row("PING", "asynq:servers", "7", s, "asynq");
        row("SADD {shop}:queues default", "{shop}:schedule", id, s, "hangfire");
        row("SADD {shop}:queues default", "{shop}:failed", id, s, "hangfire");
        row("SADD {shop}:queues default", "{shop}:recurring-jobs", "nightly", s, "hangfire");
        row("PING", "myapp:recent_jobs", "7", -s, "horizon");
        row("PING", "laravel_horizon:supervisors", "7", s, "horizon");
        row("SET arq:job:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa x", "mail:queue", id, ms, "arq");
        row("SADD beat:statics a", "beat:schedule", "a", s, "redbeat");
        row("SET api{7}:value 3", "api{7}:permits", "a", ms, "redisson");
        row("SET {api}:value:client 3", "{api}:permits:client", "a", ms, "redisson");
        row("PING", "dramatiq:__heartbeats__", "a", ms, "dramatiq");
    }

    void everyKeyOfALibraryIsItsOwn()
    {
        QFETCH(QString, beside);
        QFETCH(QString, key);
        QFETCH(QByteArray, member);
        QFETCH(double, score);
        QFETCH(QString, library);
        for (const QString& command : beside.split(u';')) {
            must(m_server.admin().call(Command(command.toUtf8().split(' '))));
        }
        m_server.run("ZADD", key.toUtf8(), score, member);
        QCOMPARE(libraryOf(key), library);
        const qint64 before = changes();
        for (const char* form : {"job claim %1 --role queue", "remove %1 --from=-inf --to inf --apply",
                                 "sweep %1 --action unlist --cutoff inf --apply"}) {
            QVERIFY(cli(QString(form).arg(key)).status >= 2);
        }
        VERIFY_CONTAINS(cli("member rename " + key + ' ' + member + " new").errors, "belongs to " + library);
        QCOMPARE(changes(), before);
        const CliRun status = cli("job status " + key);
        VERIFY_CONTAINS(status.status == 0 ? status.json()["queue"].toString().toLower() : status.errors,
                        library);
    }

    void anApplicationsOwnKeysAreNoLibrarys()
    {
        m_server.run("SET", "shop:orders:id", 7);
        m_server.run("HSET", "shop:orders:7", "total", 12);
        m_server.run("HSET", "user:1:meta", "name", "Ann");
        for (const char* key : {"shop:orders:failed", "shop:orders:by-time", "user:1:followers", "mail:queue",
                                "forecast_horizon:7d"}) {
            m_server.run("ZADD", key, 1.7e12, "7");
            QCOMPARE(libraryOf(key), "");
        }
    }

    void horizonsRecordsKeepItsWholePrefix()
    {
        for (const QString prefix : {"{laravel_horizon:}", "{laravel_horizon}:", "myapp:"}) {
            m_server.run("ZADD", (prefix + "recent_failed_jobs").toUtf8(), -1.7e9, "7");
            QCOMPARE(cli("show " + prefix + "recent_failed_jobs").column("rows", "record_key"),
                     "[\"" + prefix + "7\"]");
        }
    }

    void aQueuesCompanionWithItsHashTagIsProtected()
    {
        QCOMPARE(cli("job add {shop}:mail a").status, 0);
        QCOMPARE(cli("job claim {shop}:mail").status, 0);
        VERIFY_CONTAINS(cli("remove {shop}:mail:leases a --apply").errors,
                        "part of the job queue {shop}:mail");
    }
};

SCORELINE_TEST(KnownUseTest);

} // namespace scoreline

#include "known_use_test.moc"
