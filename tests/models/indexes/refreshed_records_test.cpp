#include "tests/models/indexes/orders_fixture.h"
#include "tests/models/indexes/retention_kit.h"

namespace scoreline {

using namespace indexes;
using namespace retention;

/// A sweep across slots, with a client that refreshes records between its steps.
class RefreshedRecordsTest : public QObject {
    Q_OBJECT

private:
    static void addActions()
    {
        QTest::addColumn<bool>("archives");
        QTest::newRow("delete") << false;
        QTest::newRow("archive") << true;
    }

    static SweepAction action()
    {
        QFETCH(bool, archives);
        return archives ? SweepAction::Archive : SweepAction::Delete;
    }

    static Command refresh(const char* member)
    {
        return Command("ZADD", "shop:expiry", "XX", deadline + 60, member);
    }

    void fillExpired(int count)
    {
        for (int number = 1; number <= count; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            m_server->run("ZADD", "shop:expiry", deadline, member);
            m_server->run("SET", QByteArray("shop:" + member), "old");
        }
    }

    std::unique_ptr<TestServer> m_server = orders::startCluster();

private slots:
    void init() { m_server->run("FLUSHALL"); }

    void refreshAfterTheLastLookAtTheScore_data() { addActions(); }
    void refreshAfterTheLastLookAtTheScore()
    {
        fillExpired(4);
        m_server->run("EXPIRE", "shop:c:1", 3600);
        ArchiveKit user(m_server->addUser("app", QString("~shop:* ") + typicalAppRules));
        const SweepReport report =
            user.sweepWithConcurrentWrites(action(), "ZSCORE",
                                           {refresh("c:1"), refresh("c:2"), Command("SET", "shop:c:2", "old"),
                                            refresh("c:3"), Command("SET", "shop:c:3", "new")});
        QCOMPARE(report.putBack, 2);
        QCOMPARE(report.changed, 1);
        QCOMPARE(report.recordsDeleted, 1);
        QVERIFY(!report.needsAttention());
        QCOMPARE(m_server->members("shop:expiry"), (Names{"c:1", "c:2", "c:3"}));
        QCOMPARE(m_server->run("GET", "shop:c:1").bytes, "old");
        QVERIFY(m_server->run("TTL", "shop:c:1").integer > 3500);
        QCOMPARE(m_server->run("GET", "shop:c:2").bytes, "old");
        QCOMPARE(m_server->run("GET", "shop:c:3").bytes, "new");
        if (action() == SweepAction::Archive) {
            QCOMPARE(user.survey().entries, 1);
        }
    }

    void writeWhileTheRecordIsGone_data() { addActions(); }
    void writeWhileTheRecordIsGone()
    {
        fillExpired(1);
        m_server->run("ZADD", "shop:expiry", deadline, "c:hash", deadline, "c:zset", deadline, "c:list");
        m_server->run("HSET", "shop:c:hash", "name", "Ada", "seen", "then");
        m_server->run("ZADD", "shop:c:zset", 1, "a", 2, "b");
        m_server->run("RPUSH", "shop:c:list", "first");
        ArchiveKit user(m_server->adminLogin());
        const SweepReport report =
            user.sweepWithConcurrentWrites(action(), "retention/discard",
                                           {refresh("c:1"), Command("SET", "shop:c:1", "new"),
                                            refresh("c:hash"), Command("HSET", "shop:c:hash", "seen", "now"),
                                            refresh("c:zset"), Command("ZADD", "shop:c:zset", 3, "a"),
                                            refresh("c:list"), Command("RPUSH", "shop:c:list", "second")});
        QCOMPARE(report.putBack, 3);
        QCOMPARE(report.raced, 1);
        QVERIFY(report.needsAttention());
        QCOMPARE(m_server->run("GET", "shop:c:1").bytes, "new");
        QCOMPARE(m_server->run("HGET", "shop:c:hash", "name").bytes, "Ada");
        QCOMPARE(m_server->run("HGET", "shop:c:hash", "seen").bytes, "now");
        QCOMPARE(m_server->members("shop:c:zset"), (Names{"b", "a"}));
    }

    void fieldIsPutBack()
    {
        m_server->run("ZADD", "shop:expiry", deadline, "c:1", deadline, "c:2");
        m_server->run("HSET", "shop:all", "1", "one", "2", "two");
        ArchiveKit user(m_server->adminLogin());
        user.mapTo("*", "shop:all");
        QCOMPARE(user.sweepWithConcurrentWrites(SweepAction::Delete, "ZSCORE", {refresh("c:2")}).putBack, 1);
        QCOMPARE(m_server->run("HLEN", "shop:all").integer, 1);
        QCOMPARE(m_server->run("HGET", "shop:all", "2").bytes, "two");
    }

    void fullServerIsSweptAndTakesTheRecordBack()
    {
        fillExpired(2);
        ArchiveKit user(m_server->adminLogin());
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Delete, "ZSCORE", {refresh("c:1"), Command("CONFIG", "SET", "maxmemory", 1)});
        const SweepReport onFullServer = [&] {
            m_server->run("CONFIG", "SET", "maxmemory", 0);
            m_server->run("ZADD", "shop:expiry", deadline, "c:3");
            m_server->run("SET", "shop:c:3", "old");
            m_server->run("CONFIG", "SET", "maxmemory", 1);
            return must(runSweep(*user.session, user.preview(SweepAction::Delete), Force::Yes));
        }();
        m_server->run("CONFIG", "SET", "maxmemory", 0);
        QCOMPARE(report.summary(), "1 of 2 removed from the index, 1 record deleted. 1 restored, because the "
                                   "expiry changed while the record was being deleted.");
        QCOMPARE(onFullServer.recordsDeleted, 1);
        QCOMPARE(m_server->run("GET", "shop:c:1").bytes, "old");
    }

    void failureBeforeTheUnlistingLosesNoRefreshedRecord()
    {
        fillExpired(2);
        ArchiveKit user(m_server->addUser("app", "~* +@all"));
        const SweepReport report =
            user.sweepWithConcurrentWrites(SweepAction::Delete, "retention/discard",
                                           {refresh("c:1"), Command("ACL", "SETUSER", "app", "-zrem")});
        QCOMPARE(report.ending.interruption.value().remedy, "Ask for the ACL rule +zrem.");
        QCOMPARE(m_server->run("GET", "shop:c:1").bytes, "old");
    }

    void whatCouldNotBePutBackIsLeft()
    {
        fillExpired(1);
        m_server->run("ZADD", "shop:expiry", deadline, "c:hash", deadline, "c:stream");
        m_server->run("HSET", "shop:c:hash", "a", "b");
        m_server->run("XADD", "shop:c:stream", "*", "a", "b");
        ArchiveKit user(m_server->addUser("app", "~* +@all -set"));
        QCOMPARE(must(runSweep(*user.session, user.preview(SweepAction::Delete), Force::Yes)).summary(),
                 "1 of 3 removed from the index, 1 record deleted. 1 kept, because the record is in another "
                 "slot and its type cannot be copied (stream). 1 still in the index, because this user has "
                 "no permission for the record. A cross-slot sweep needs permission to restore a record. Ask "
                 "for the ACL rule +set.");
        QCOMPARE(m_server->members("shop:expiry"), (Names{"c:1", "c:stream"}));
        QCOMPARE(m_server->run("GET", "shop:c:1").bytes, "old");
    }
};

SCORELINE_TEST(RefreshedRecordsTest);

} // namespace scoreline

#include "refreshed_records_test.moc"
