#include "models/indexes/key_versions.h"
#include "models/server/redis/key_slots.h"
#include "tests/models/indexes/migration_kit.h"
#include "tests/support/fake_server.h"
#include "tests/support/test_cluster.h"

namespace scoreline {

using namespace indexes;
using namespace orders;

class MigrationTest : public QObject, protected OrdersServer {
    Q_OBJECT

    /// The new key is the old one and one more.
    void fillBoth()
    {
        addMembers(m_server, 1, 200);
        addMembers(m_server, 1, 201, newKey);
    }

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void namesKeepTheSlotAndThePrefix()
    {
        for (const QByteArray& key :
             Names{"shop:orders", "{shop}:orders", "shop:}odd{", "orders:v1", QByteArray("a\xfe\0b", 4)}) {
            for (const QByteArray& name :
                 {versionedKey(key, 2), keptKey(key, 12), rolledBackKey(key, 1), swapMarkerKey(key)}) {
                QCOMPARE(slotOf(name), slotOf(key));
                QVERIFY(name.startsWith(key));
                QCOMPARE(originalOf(name), key);
            }
        }
    }

    void comparesMembersAndScores()
    {
        addMembers(m_server, 1, 1500);
        addMembers(m_server, 11, 1520, newKey);
        addMembers(m_server, 1496, 1500, newKey, 1);
        Migrator user(appUser());
        const auto compared = [&] {
            return must(compareKeys(*user.session, user.facts(indexKey), user.facts(newKey), {}));
        };
        QCOMPARE(compared().summary("A", "B"),
                 "1,485 the same, 10 only in A, 20 only in B, 5 with a different score.");
        QCOMPARE(must(sampleDrift(*user.session, user.facts(indexKey), user.facts(newKey))).summary("A", "B"),
                 "95 the same, 20 only in B, 5 with a different score.");
        m_server.run("ZUNIONSTORE", newKey, 1, indexKey, "WEIGHTS", 1000);
        QCOMPARE(compared().summary("A", "B"), "1,500 the same.");
        VERIFY_CONTAINS(compared().rule(), "as times, to within 1 ms");
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).cause, "the new key's are microseconds");
    }

    void cutoverKeepsTheOldSetAndRollbackTheNew()
    {
        fillBoth();
        m_server.run("SET", kept, "someone else's");
        m_server.run("PEXPIRE", indexKey, 500'000);
        m_server.run("PEXPIRE", newKey, 60'000);
        const QList<Member> old = contentsOf(m_server);
        Migrator user(appUser());
        QCOMPARE(must(user.run(user.cutover())), keptKey(indexKey, 2));
        QCOMPARE(contentsOf(m_server, keptKey(indexKey, 2)), old);
        QCOMPARE(size(indexKey), 201);
        QVERIFY(m_server.run("PTTL", indexKey).integer > 400'000);
        QCOMPARE(m_server.run("PTTL", keptKey(indexKey, 2)).integer, -1);
        QCOMPARE(m_server.run("GET", kept).bytes, "someone else's");
        QCOMPARE(must(suggestNewKey(*user.session, indexKey)), versionedKey(indexKey, 3));

        addMembers(m_server, 300, 302);
        Migrator colleague(appUser());
        VERIFY_CONTAINS(colleague.rollback().remarks.first(),
                        "from 201 to 204 members. The kept set lacks 4 members");
        QCOMPARE(must(colleague.run(colleague.rollback())), rolledBackKey(indexKey, 1));
        QVERIFY(colleague.rollback().isDone);
        QCOMPARE(must(colleague.run(colleague.rollback())), rolledBackKey(indexKey, 1));
        QCOMPARE(contentsOf(m_server), old);
        QCOMPARE(size(rolledBackKey(indexKey, 1)), 204);
        QVERIFY(m_server.run("PTTL", indexKey).integer > 400'000);
    }

    void aTemporaryKeysTtlDoesNotGoLive()
    {
        fillBoth();
        m_server.run("PEXPIRE", newKey, 60'000);
        Migrator user(appUser());
        must(user.run(user.cutover()));
        QCOMPARE(m_server.run("PTTL", indexKey).integer, -1);
        m_server.run("UNLINK", indexKey);
        QCOMPARE(must(user.run(user.rollback())), std::nullopt);
        QCOMPARE(size(indexKey), 200);
    }

    void aRepeatAfterALostReplyNeverSwapsAgain()
    {
        fillBoth();
        LossyProxy proxy(appUser());
        Migrator user(proxy.login());
        const SwapPlan plan = user.cutover();
        proxy.loseReplyTo("EVAL");
        QCOMPARE(errorKindOf(user.run(plan)), ErrorKind::UnknownOutcome);
        QCOMPARE(must(user.run(plan)), kept);
        QCOMPARE(must(user.run(user.cutover())), kept);
        // The application still dual-writes.
        addMembers(m_server, 500, 500, newKey);
        QCOMPARE(must(user.run(user.cutover(), Force::Yes)), kept);
        QCOMPARE(size(indexKey), 201);
        QCOMPARE(size(kept), 200);
    }

    void cutoverWritesNothingUnlessItCanWriteAll_data()
    {
        QTest::addColumn<QString>("rule");
        for (const char* rule : {"-rename", "-hset", "-persist", "-pexpire"}) {
            QTest::newRow(rule) << rule;
        }
    }

    void cutoverWritesNothingUnlessItCanWriteAll()
    {
        QFETCH(QString, rule);
        fillBoth();
        m_server.run("PEXPIRE", indexKey, 500'000);
        Migrator user(appUser(u' ' + rule));
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).remedy, rule.replace(u'-', u'+'));
        QCOMPARE(m_server.run("DBSIZE").integer, 2);
        QCOMPARE(size(indexKey), 200);
    }

    void cutoverMeetsWhatChangedSinceThePreview()
    {
        fillBoth();
        Migrator user(appUser());
        const SwapPlan plan = user.cutover();
        m_server.run("SET", kept, "x");
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "has been taken");
        m_server.run("UNLINK", kept);
        addMembers(m_server, 300, 330);
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "further behind");
        VERIFY_CONTAINS(errorOf(user.run(user.cutover())).cause, "lacks 31 of the old key's 231");
        m_server.run("SET", newKey, "x");
        QCOMPARE(errorKindOf(user.run(plan)), ErrorKind::WrongType);
        m_server.run("UNLINK", newKey);
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "no longer exists");
        QCOMPARE(m_server.run("DBSIZE").integer, 1);

        addMembers(m_server, 1, 9, "shop:other");
        VERIFY_CONTAINS(user.cutover("shop:other").remarks.join(u' '), "different slots");
        must(user.run(user.cutover("shop:other"), Force::Yes));
        VERIFY_CONTAINS(errorOf(user.run(plan)).cause, "Someone else");
    }

    void cutoverRefusesKeysTheWrongWayRound()
    {
        fillBoth();
        Migrator user(appUser());
        VERIFY_CONTAINS(
            errorOf(planCutover(*user.session, user.facts(newKey), user.facts(indexKey), {})).cause,
            "wrong way round");
    }

    void migratesOnACluster()
    {
        TestCluster cluster;
        for (int number = 1; number <= 20; ++number) {
            cluster.run(0, Command("HSET", QByteArray("shop:" + member(number)), "at", placed(number)));
            for (const char* key : {indexKey, "shop:other"}) {
                cluster.run(0, Command("ZADD", key, placed(number), member(number)));
            }
        }
        Migrator user(cluster.adminLogin());
        QCOMPARE(must(user.backfill()).added, 20);
        VERIFY_CONTAINS(
            errorOf(planCutover(*user.session, user.facts(indexKey), user.facts("shop:other"), {})).cause,
            "different slots");
        QCOMPARE(must(user.run(user.cutover())), kept);
        QCOMPARE(must(user.run(user.rollback())), rolledBackKey(indexKey, 1));
    }
};

SCORELINE_TEST(MigrationTest);

} // namespace scoreline

#include "migration_test.moc"
