#include "tests/models/indexes/migration_kit.h"
#include "tests/support/fake_server.h"

#include <QRandomGenerator>
#include <QTimer>

namespace scoreline {

using namespace indexes;
using namespace orders;

class BackfillTest : public QObject, protected OrdersServer {
    Q_OBJECT

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void backfillYieldsToTheApplication()
    {
        addRecords(m_server, 1, 2000);
        m_server.run("HSET", "shop:o:x", "cents", 1);
        Migrator user(appUser());
        const BackfillPlan plan =
            must(planBackfill(*user.session, user.store, user.journal, recordsOf(*user.session, newKey)));
        QCOMPARE(must(previewBackfill(*user.session, user.store, plan, {})).added, 2000);
        QCOMPARE(size(newKey), 0);

        // The application's writes land between the backfill's looks and its scripts.
        QRandomGenerator random(6);
        QMap<int, int> fates;
        QTimer application;
        application.callOnTimeout([&] {
            const int number = random.bounded(1, 2001);
            const int fate = fates.size() % 3;
            if (!fates.contains(number)) {
                fates[number] = fate;
                application.stop();
                m_server.run(
                    "EVAL",
                    "if ARGV[1] == '0' then redis.call('DEL', KEYS[1]) redis.call('ZREM', KEYS[2], ARGV[2]) "
                    "elseif ARGV[1] == '1' then redis.call('ZADD', KEYS[2], 7, ARGV[2]) "
                    "else redis.call('HSET', KEYS[1], 'at', ARGV[3]) redis.call('ZADD', KEYS[2], 'XX', "
                    "ARGV[3], ARGV[2]) end",
                    2, QByteArray("shop:" + member(number)), newKey, fate, member(number), noon);
                application.start(0);
            }
        });
        application.start(0);
        const BackfillReport report =
            must(runBackfill(*user.session, user.store, user.journal, plan, Force::No, {}));
        application.stop();
        QCOMPARE(report.noScore, 1);
        QVERIFY(fates.size() > 10);
        const QList<std::optional<double>> scoreByFate{std::nullopt, 7, noon};
        for (int number = 1; number <= 2000; ++number) {
            QCOMPARE(m_server.run("ZSCORE", newKey, member(number)).score(),
                     scoreByFate.value(fates.value(number, -1), placed(number)));
        }
        QCOMPARE(must(user.backfill()).added, 0);
    }

    void backfillGoesOnWhereItStopped()
    {
        addRecords(m_server, 1, 3000);
        Migrator user(appUser());
        const BackfillReport first = user.backfillSomeSteps();
        QVERIFY(first.ending.stopped && !must(user.store.find(newKey)).filledAt);
        const BackfillReport rest = must(user.backfill());
        QVERIFY(rest.resumedAfter > 900);
        QCOMPARE(rest.records + *rest.resumedAfter, 3000);
        QCOMPARE(first.added + rest.added, 3000);
        const Migration done = must(user.store.find(newKey));
        QVERIFY(done.filledAt && !done.position);
        QCOMPARE(done.key, indexKey);
    }

    void backfillStartsOverWhenItsCursorMeansNothing()
    {
        addRecords(m_server, 1, 3000);
        Migrator user(appUser());
        user.backfillSomeSteps();
        m_server.run("UNLINK", newKey);
        QCOMPARE(must(user.backfill()).added, 3000);

        m_server.run("UNLINK", newKey);
        user.backfillSomeSteps();
        m_server.run("SAVE");
        m_server.process().stop();
        must(m_server.process().start());
        QTRY_VERIFY(runToEnd(m_server.admin().call(Command("DBSIZE"))));
        appUser();
        QTRY_VERIFY((user.session->client.retryNow(), runToEnd(user.session->client.call(Command("PING")))));
        VERIFY_CONTAINS(must(user.backfill()).summary(), "starts from the beginning");
        QCOMPARE(size(newKey), 3000);
    }

    void backfillSurvivesARevokedRuleAndALostReply()
    {
        addRecords(m_server, 1, 3000);
        LossyProxy proxy(appUser());
        Migrator user(proxy.login());
        const auto revoking = [&](const char* rule) {
            return ProgressControl{.onProgress = [this, rule](const Progress& progress) {
                m_server.run("ACL", "SETUSER", "app", progress.done > 900 ? rule : "on");
            }};
        };
        QCOMPARE(must(user.backfill(revoking("-zadd"))).ending.interruption->kind, ErrorKind::CommandDenied);
        appUser();
        proxy.loseReplyTo("EVAL");
        QCOMPARE(errorKindOf(user.backfill()), ErrorKind::UnknownOutcome);
        QVERIFY(must(user.backfill(revoking("-hget"))).unknown > 0);
        QVERIFY(!must(user.store.find(newKey)).filledAt);
        appUser();
        QVERIFY(must(user.backfill()).ending.isComplete());
        QCOMPARE(size(newKey), 3000);
    }

    void backfillStopsAtASmallKeyOfSomethingElse()
    {
        addRecords(m_server, 1, 50);
        m_server.run("ZADD", newKey, 5, "ann", 7, "bob");
        Migrator user(appUser());
        VERIFY_CONTAINS(errorOf(user.backfill()).cause, "0 of 2 members have a record");
        m_server.run("UNLINK", newKey);
        addMembers(m_server, 46, 50, newKey, 5000);
        QCOMPARE(must(user.backfill()).added, 45);
    }

    void backfillStopsAtANeverAmongDates()
    {
        addRecords(m_server, 1, 50);
        m_server.run("HSET", "shop:o:7", "at", 0);
        Migrator user(appUser());
        VERIFY_CONTAINS(errorOf(user.backfill()).cause, "scores such as 0");
    }

    void aDamagedProgressFileIsNamedAndKept()
    {
        addRecords(m_server, 1, 5);
        Migrator user(appUser());
        const QString path = user.folder.filePath("migrations.json");
        for (const auto& [content, cause] :
             {std::pair{R"({"format":2})", "newer Scoreline"},
              {R"({"format":1,"migrations":{}})", "must be a list"},
              {R"({"format":1,"migrations":[{"server":"x","new_key":"k","cursor":"abc"}]})",
               "migration 1, \"cursor\""}}) {
            writeFile(path, content);
            VERIFY_CONTAINS(errorOf(user.backfill()).cause, cause);
            QCOMPARE(contentOf(path), content);
        }
        QCOMPARE(size(newKey), 0);
    }
};

SCORELINE_TEST(BackfillTest);

} // namespace scoreline

#include "backfill_test.moc"
