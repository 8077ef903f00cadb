#include "tests/models/indexes/retention_kit.h"
#include "tests/support/test_cluster.h"

namespace scoreline {

using namespace indexes;
using namespace training;
using namespace retention;

class ClusterSweepTest : public QObject {
    Q_OBJECT

private:
    void fillExpired(int count, const QByteArray& index = "shop:expiry", const QByteArray& prefix = "shop:")
    {
        for (int number = 1; number <= count; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            m_cluster.run(0, Command("ZADD", index, deadline - count + number, member));
            m_cluster.run(0, Command("SET", QByteArray(prefix + member), number, "EX", 3600));
        }
    }

    qint64 keyCount()
    {
        qint64 count = 0;
        for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
            count += m_cluster.run(node, Command("DBSIZE")).integer;
        }
        return count;
    }

    Names digests()
    {
        Names each;
        for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
            each.append(m_cluster.run(node, Command("DEBUG", "DIGEST")).bytes);
        }
        return each;
    }

    TestCluster m_cluster{allowingDebug()};

private slots:
    void init() { m_cluster.removeAllKeys(); }

    void archivesAndRestoresAcrossSlots()
    {
        fillExpired(250);
        const Names before = digests();
        ArchiveKit user(m_cluster.addUser("app", QString("~shop:* ") + typicalAppRules));
        VERIFY_CONTAINS(user.preview().slotsText(), "is then restored from the copy");
        QCOMPARE(user.preview(SweepAction::Delete).rulesNeeded(),
                 "+eval +evalsha +zcount +zrange +zscore +zrem +type +unlink +pttl +pexpire +get +set");
        QCOMPARE(user.sweep().summary(),
                 "250 of 250 removed from the index, 250 records archived and deleted.");
        QCOMPARE(keyCount(), 0);
        QCOMPARE(user.restore().restored, 250);
        QCOMPARE(digests(), before);
    }

    void recordsInTheSlotOfTheIndexAreSweptAtomically()
    {
        fillExpired(3, "{shop}:expiry", "{shop}:");
        ArchiveKit user(m_cluster.adminLogin());
        user.index = "{shop}:expiry";
        user.mapTo("{shop}:c:*");
        QCOMPARE(user.preview().slotsText(), "");
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Delete, "ZRANGE", {Command("ZADD", user.index, deadline + 60, "c:2")});
        QCOMPARE(report.recordsDeleted, 2);
        QCOMPARE(m_cluster.run(0, Command("GET", "{shop}:c:2")).bytes, "2");
    }

    void scoreIsCheckedAgainJustBeforeActing()
    {
        fillExpired(3);
        ArchiveKit user(m_cluster.adminLogin());
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Delete, "ZRANGE", {Command("ZADD", user.index, deadline + 60, "c:2")});
        QCOMPARE(report.recordsDeleted, 2);
        QCOMPARE(report.raced, 0);
        QCOMPARE(m_cluster.run(0, Command("GET", "shop:c:2")).bytes, "2");
    }

    void expiryThatMovesInTheWindowGetsItsRecordBack()
    {
        fillExpired(3);
        ArchiveKit user(m_cluster.adminLogin());
        const SweepReport report = user.sweepWithConcurrentWrites(
            SweepAction::Archive, "ZSCORE",
            {Command("ZADD", user.index, deadline + 60, "c:2"), Command("SET", "shop:c:3", "newer")});
        QCOMPARE(report.putBack, 1);
        QCOMPARE(report.changed, 1);
        QCOMPARE(m_cluster.run(0, Command("ZCARD", user.index)).integer, 2);
        QCOMPARE(m_cluster.run(0, Command("ZRANK", user.index, "c:2")).integer, 1);
        QCOMPARE(m_cluster.run(0, Command("ZSCORE", user.index, "c:3")).score(), deadline);
        QCOMPARE(m_cluster.run(0, Command("GET", "shop:c:2")).bytes, "2");
        QCOMPARE(user.restore().restored, 1);
        QCOMPARE(m_cluster.run(0, Command("ZSCORE", user.index, "c:2")).score(), deadline + 60);
    }

    void deniedCommandLosesNothing()
    {
        fillExpired(3);
        for (const QString command : {"zrem", "unlink", "type"}) {
            ArchiveKit user(m_cluster.addUser("app", "~* +@all -" + command));
            QCOMPARE(errorOf(runSweep(*user.session, user.preview(SweepAction::Delete), Force::Yes)).remedy,
                     "Ask for the ACL rule +" + command + u'.');
            QCOMPARE(keyCount(), 4);
        }
    }
};

SCORELINE_TEST(ClusterSweepTest);

} // namespace scoreline

#include "cluster_sweep_test.moc"
