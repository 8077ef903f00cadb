#include "tests/integration/retention_kit.h"

#include <QTcpServer>

namespace scoreline {

using namespace retention;

/// One node that owns every slot refuses scripts across slots as any cluster does.
class ClusterSweepTest : public QObject {
    Q_OBJECT

private:
    void fill(int count, const QByteArray& index = "shop:expiry", const QByteArray& prefix = "shop:")
    {
        QList<Command> writes;
        for (int number = 1; number <= count; ++number) {
            const QByteArray member = "c:" + QByteArray::number(number);
            writes << Command("ZADD", index, deadline - count + number, member)
                   << Command("SET", QByteArray(prefix + member), number, "EX", 3600);
        }
        must(m_server->admin().callAll(writes));
    }

    qint64 keyCount() { return m_server->run("DBSIZE").integer; }

    std::optional<TestServer> m_server;

private slots:
    void initTestCase()
    {
        if (allowingDebug().isEmpty()) {
            QSKIP("Redis 6.2 cannot be given a free port for its cluster bus.");
        }
        QTcpServer probe;
        QVERIFY(probe.listen(QHostAddress::LocalHost));
        const QString busPort = QStringLiteral("cluster-port %1").arg(probe.serverPort());
        probe.close();
        m_server.emplace(allowingDebug() + QStringList{busPort, "cluster-enabled yes"});
        Command own("CLUSTER", "ADDSLOTS");
        for (int slot = 0; slot < 16384; ++slot) {
            own.add(slot);
        }
        must(m_server->admin().call(own));
        QTRY_VERIFY_WITH_TIMEOUT(m_server->run("CLUSTER", "INFO").bytes.contains("cluster_state:ok"), 20'000);
    }

    void init() { m_server->run("FLUSHALL"); }

    void archivesAndRestoresAcrossSlots()
    {
        fill(250);
        const QByteArray before = digestOf(*m_server);
        Archivist user(m_server->addUser("app", QString("~shop:* ") + usualAppRules));
        VERIFY_CONTAINS(user.preview().slotsText(), "within one round trip of up to 100 deletions");
        QCOMPARE(user.sweep().summary(), "250 of 250 unlisted, 250 records archived and deleted.");
        QCOMPARE(keyCount(), 0);
        QCOMPARE(user.restore().restored, 250);
        QCOMPARE(digestOf(*m_server), before);
    }

    void recordsInTheSlotOfTheIndexAreSweptAtomically()
    {
        fill(3, "{shop}:expiry", "{shop}:");
        Archivist user(m_server->adminLogin());
        user.index = "{shop}:expiry";
        user.mapTo("{shop}:c:*");
        QCOMPARE(user.preview().slotsText(), "");
        const SweepReport report = user.sweepDisturbed(SweepAction::Delete, "ZRANGE",
                                                       {Command("ZADD", user.index, deadline + 60, "c:2")});
        QCOMPARE(report.recordsDeleted, 2);
        QCOMPARE(m_server->run("GET", "{shop}:c:2").bytes, "2");
    }

    void scoreIsCheckedAgainJustBeforeActing()
    {
        fill(3);
        Archivist user(m_server->adminLogin());
        const SweepReport report = user.sweepDisturbed(SweepAction::Delete, "ZRANGE",
                                                       {Command("ZADD", user.index, deadline + 60, "c:2")});
        QCOMPARE(report.recordsDeleted, 2);
        QCOMPARE(report.raced, 0);
        QCOMPARE(m_server->run("GET", "shop:c:2").bytes, "2");
    }

    void expiryThatMovesInTheWindowIsReportedAndRestorable()
    {
        fill(3);
        Archivist user(m_server->adminLogin());
        const SweepReport report = user.sweepDisturbed(
            SweepAction::Archive, "ZSCORE",
            {Command("ZADD", user.index, deadline + 60, "c:2"), Command("SET", "shop:c:3", "newer")});
        QCOMPARE(report.raced, 1);
        QCOMPARE(report.changed, 1);
        QCOMPARE(m_server->members(user.index), (Names{"c:3", "c:2"}));
        QCOMPARE(user.restore().restored, 2);
        QCOMPARE(m_server->run("GET", "shop:c:2").bytes, "2");
        QCOMPARE(m_server->run("ZSCORE", user.index, "c:2").score(), deadline + 60);
    }

    void deniedCommandLosesNothing()
    {
        fill(3);
        for (const QString command : {"zrem", "unlink", "type"}) {
            Archivist user(m_server->addUser("app", "~* +@all -" + command));
            QCOMPARE(errorOf(runSweep(*user.session, user.preview(SweepAction::Delete), Force::Yes)).remedy,
                     "Ask for the ACL rule +" + command + u'.');
            QCOMPARE(keyCount(), 4);
        }
    }
};

SCORELINE_TEST(ClusterSweepTest);

} // namespace scoreline

#include "cluster_sweep_test.moc"
