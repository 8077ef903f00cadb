#include "tests/models/indexes/orders_fixture.h"
#include "tests/models/indexes/retention_kit.h"
#include "tests/support/port_forwarder.h"
#include "tests/ui/support/window_driver.h"
#include "ui/kit/charts/history_chart.h"

namespace scoreline {

using namespace indexes;
using namespace retention;

/// What the window does when an address is not simply one server.
class ServerBehindAddressTest : public QObject {
    Q_OBJECT

private:
    void openSweep(const Login& login)
    {
        m_user->open(login, {.readOnly = false}, "shop:expiry", "sweep");
        m_user->type("member", "c:*");
        m_user->enter("record", "shop:c:*");
    }

    void previewRestore(const QString& path)
    {
        m_user->click("restore");
        m_user->enter("archiveFile", path);
        AWAIT_TEXT(m_user->text("archiveContent"), "The archive holds");
    }

    QSet<double> chartedMembers()
    {
        QSet<double> values;
        for (const auto& line : m_user->find<HistoryChart>("membersChart")->chartData().lines) {
            for (const auto& stretch : line.stretches) {
                for (const auto& point : stretch) {
                    values.insert(static_cast<double>(point.value));
                }
            }
        }
        return values;
    }

    TestServer m_one;
    TestServer m_other;
    std::optional<WindowDriver> m_user;

private slots:
    void init()
    {
        m_one.run("FLUSHALL");
        m_other.run("FLUSHALL");
        m_user.emplace();
    }

    void cleanup() { m_user.reset(); }

    void historyFollowsTheServer()
    {
        fillExpired(m_one, 3);
        fillExpired(m_other, 8);
        PortForwarder port(m_one.addUser("app", "~* +@all"));
        m_user->open(port.login(), {}, "shop:expiry", "history");
        AWAIT_EQUAL(chartedMembers(), QSet<double>{3});
        port.pointAt(m_other.addUser("app", "~* +@all"));
        AWAIT_EQUAL(chartedMembers(), QSet<double>{8});
    }

    void secondRestoreNeedsTheTick()
    {
        fillExpired(m_one, 3);
        ArchiveKit archivist(m_one.adminLogin());
        archivist.sweep();
        archivist.restore();
        m_one.run("DEL", "shop:c:1");
        openSweep(m_one.adminLogin());
        previewRestore(archivist.path);
        VERIFY_CONTAINS(m_user->text("archiveContent"), "3 entries were restored before, and are skipped.");
        QCOMPARE(m_user->column("restorePreview", 2).value(0), "skip: restored before");
        QVERIFY(!m_user->find("confirmRestore")->isEnabled());
        m_user->click("restoreAgain");
        AWAIT_EQUAL(m_user->column("restorePreview", 2).value(0), "restore, keeping the score");
        m_user->click("confirmRestore");
        AWAIT_TEXT(m_user->text("notice"), "1 of 3 restored");
    }

    void archiveOfAnotherServerNeedsTheTick()
    {
        fillExpired(m_one, 3);
        fillExpired(m_other, 1);
        PortForwarder port(m_one.adminLogin());
        ArchiveKit archivist(port.login());
        archivist.sweep();
        port.pointAt(m_other.adminLogin());
        openSweep(port.login());
        previewRestore(archivist.path);
        VERIFY_CONTAINS(m_user->text("archiveWarnings"), "That address pointed to a different server");
        QVERIFY(!m_user->find("confirmRestore")->isEnabled());
        m_user->click("sure");
        QVERIFY(m_user->find("confirmRestore")->isEnabled());
    }

    void shardedServiceIsSwept()
    {
        const std::unique_ptr<TestServer> shards = orders::startCluster();
        for (const QByteArray member : {"c:1", "c:2", "c:3"}) {
            shards->run("ZADD", "shop:expiry", deadline, member);
            shards->run("SET", QByteArray("shop:" + member), "value");
        }
        const PortForwarder port(shards->adminLogin());
        openSweep(port.login());
        AWAIT_TEXT(m_user->column("preview", 3).value(0), "delete");
        m_user->click("sweep");
        m_user->click("confirmSweep");
        AWAIT_TEXT(m_user->text("notice"), "3 of 3 removed from the index, 3 records");
        QCOMPARE(shards->run("DBSIZE").integer, 0);
    }
};

SCORELINE_TEST(ServerBehindAddressTest);

} // namespace scoreline

#include "server_behind_address_test.moc"
