#include "models/keys/catalog/opened_keys.h"
#include "models/keys/session/acl_actions.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/cli_runner.h"
#include "tests/ui/support/access_kit.h"

#include <QApplication>
#include <QClipboard>
#include <QMenu>

namespace scoreline {

using namespace views;
using namespace access;

class AccessWindowTest : public QObject {
    Q_OBJECT

    static inline const Policy writable{.readOnly = false};
    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    bool canAsk() { return !m_server->admin().server().version.startsWith("6."); }
    bool isEnabled(const QString& name) { return m_user->find(name)->isEnabled(); }
    void addJob() { QCOMPARE(runCli(m_server->adminLogin(), "job add shop:mail first").status, 0); }

    void walkThroughEveryView()
    {
        for (const ViewKind& kind : viewKinds()) {
            QVERIFY2(visit(*m_user, kind.name), qPrintable(kind.name));
            const QString answer = m_user->text("banner");
            QVERIFY2(!answer.isEmpty() && !answer.contains("is not allowed to run") &&
                         !m_user->shows("statePanel"),
                     qPrintable(kind.name + ": " + answer));
        }
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        orders::fill(*m_server, 5);
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void everyViewWorksForAReader()
    {
        addJob();
        m_user->open(m_server->addUser("reader", QString("~shop:* ") + readerRules), {}, orders::indexKey);
        AWAIT_EQUAL(m_user->keyRows().filter("orders"), QStringList{"orders 5"});
        m_user->clickRow("members", 0);
        AWAIT_TEXT(m_user->text("inspector"), "Rank: 0");
        walkThroughEveryView();
        QVERIFY(visit(*m_user, "timeline"));
        m_user->clickKey("mail");
        QVERIFY(visit(*m_user, "jobs"));
        AWAIT_EQUAL(m_user->column("jobs", 0), QStringList{"first"});
        QVERIFY(!aclDenialsOn(*m_server).contains("evalsha"));
        m_user->choose("login", "Minimal ACL rules");
        AWAIT_TEXT(m_user->find("rules")->property("plainText").toString(), "-@all +scan");
    }

    void connectsWithoutInfoConfigOrCluster_data()
    {
        QTest::addColumn<QStringList>("settings");
        QTest::addColumn<QString>("rules");
        QTest::addColumn<QString>("missing");
        QTest::newRow("denied") << QStringList() << "-info -config -cluster"
                                << "Ask for the ACL rule +";
        QTest::newRow("renamed") << QStringList{R"(rename-command CONFIG "")", R"(rename-command INFO "")",
                                                R"(rename-command CLUSTER "")"}
                                 << ""
                                 << "does not have the command";
    }

    void connectsWithoutInfoConfigOrCluster()
    {
        QFETCH(QStringList, settings);
        QFETCH(QString, rules);
        QFETCH(QString, missing);
        m_server = std::make_unique<TestServer>(settings);
        addJob();
        orders::fill(*m_server, 5);
        m_user->open(m_server->addUser("app", "~* &* +@all " + rules), writable, orders::indexKey);
        AWAIT_TEXT(m_user->text("banner"), "5 members");
        walkThroughEveryView();
        QVERIFY(visit(*m_user, "findings"));
        m_user->click("check-no-persistence");
        AWAIT_TEXT(m_user->text("inspector"), missing);
        m_user->clickTab("bottomTabs", "Expiry events");
        AWAIT_TEXT(m_user->text("eventsAnswer"), "cannot tell whether notifications are on");
    }

    void aClusterOpensKeysWithoutTheClusterCommand()
    {
        m_server = orders::startCluster();
        m_server->run("ZADD", "shop:a", 1, "one");
        m_user->open(m_server->addUser("app", "~* +@all -cluster"), {}, "shop:a");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"one"});
        AWAIT_TEXT(m_user->text("topologyBadge"), "+cluster|slots");
    }

    void withoutScanKeysOpenByNameAndAreRemembered()
    {
        m_server->run("ZADD", "odd\xfe", 1, "one");
        const Login login = m_server->addUser("app", "~* +@all -scan");
        m_user->open(login, {}, "odd\xfe");
        AWAIT_TEXT(m_user->text("keyNote"), "+scan");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"one"});
        m_user->enter("keyFilter", orders::indexKey);
        AWAIT_TEXT(m_user->text("banner"), "5 members");
        const QString path = OpenedKeys::pathFor(login.endpoint);
        const auto stored = [&] {
            QFile file(path);
            return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        };
        AWAIT(stored().contains(QByteArray(orders::indexKey).toHex()));
        const QByteArray content = stored();

        // A new window has only the file.
        m_user.reset();
        m_user = std::make_unique<WindowDriver>();
        QVERIFY(QDir().mkpath(QFileInfo(OpenedKeys::pathFor(login.endpoint)).path()));
        QFile copy(OpenedKeys::pathFor(login.endpoint));
        QVERIFY(copy.open(QIODevice::WriteOnly) && copy.write(content) > 0 && copy.flush());
        m_user->open(login, {}, "absent");
        AWAIT_TEXT(m_user->keyRows().join(u'|'), "orders 5");
        AWAIT_TEXT(m_user->keyRows().join(u'|'), "odd\\xfe 1");
    }

    void aDamagedListOfKeysIsReportedAndKept()
    {
        const Login login = m_server->addUser("app", "~* +@all -scan");
        QFile file(OpenedKeys::pathFor(login.endpoint));
        QVERIFY(QDir().mkpath(QFileInfo(file).path()) && file.open(QIODevice::ReadWrite));
        const QByteArray content = R"({"format": 1, "keys_hex": ["xyz"]})";
        QVERIFY(file.write(content) > 0 && file.flush());
        m_user->open(login, {}, orders::indexKey);
        AWAIT_TEXT(m_user->text("banner"), "5 members");
        const auto isReported = [](const Banner* banner) {
            return banner->accessibleName().contains("keys_hex");
        };
        AWAIT(std::ranges::any_of(m_user->window().findChildren<Banner*>(), isReported));
        QCOMPARE(QFileInfo(file.fileName()).size(), content.size());
    }

    void theServerIsAskedAndAGrantIsPickedUp()
    {
        if (!canAsk()) {
            QSKIP("Redis 6.2 cannot be asked.");
        }
        addJob();
        m_user->window().resize(1024, 640);
        m_user->open(m_server->addUser("app", "~* +@all -zadd -hdel"), writable, "shop:mail", "jobs");
        AWAIT_TEXT(m_user->text("refusal"), "app lacks the ACL rules +zadd +hdel.");
        QVERIFY(!isEnabled("enqueue") && !isEnabled("claim"));
        VERIFY_CONTAINS(m_user->find("claim")->toolTip(), "+zadd +hdel");
        VERIFY_CONTAINS(m_user->find("claim")->accessibleDescription(), "+zadd +hdel");
        m_user->clickRow("jobs", 0);
        AWAIT(m_user->shows("cancelJob") && !isEnabled("cancelJob"));
        QCOMPARE(aclDenialsOn(*m_server).keys(), QStringList());

        m_server->run("ACL", "SETUSER", "app", "+zadd", "+hdel");
        m_user->click("askAgain");
        m_user->click("claim");
        AWAIT_EQUAL(m_server->run("ZCARD", "shop:mail").integer, 0);
        QVERIFY(!m_user->shows("refusal"));
    }

    void aMissingKeyPatternIsNamed()
    {
        if (!canAsk()) {
            QSKIP("Redis 6.2 cannot be asked.");
        }
        m_user->open(m_server->addUser("app", "%R~shop:* +@all"), writable, orders::indexKey, "sweep");
        AWAIT_TEXT(m_user->text("refusal"), "app lacks the ACL rule ~shop:orders.");
        QVERIFY(!isEnabled("restore"));
    }

    void aRevokedRuleIsLearnedFromItsRefusalUntilAReconnect()
    {
        addJob();
        m_user->open(m_server->addUser("app", "~* +@all"), writable, "shop:mail", "jobs");
        AWAIT(m_user->shows("claim") && m_user->window().isSettled());
        m_server->run("ACL", "SETUSER", "app", "-evalsha");
        m_user->click("claim");
        AWAIT_TEXT(m_user->text("refusal"), "+eval +evalsha");
        QVERIFY(!isEnabled("enqueue"));
        m_server->run("ACL", "SETUSER", "app", "+evalsha");
        m_server->run("CLIENT", "KILL", "USER", "app");
        AWAIT(isEnabled("enqueue"));
    }

    void aRefusalOnAnotherConnectionCounts()
    {
        TestSession session(m_server->addUser("app", "~* +@all -zrem"));
        const Permissions& permissions = session->permissions;
        QVERIFY(!runToEnd(session->openAnother()->client.call(Command("ZREM", "a", "b"))));
        QVERIFY(!checkActions(permissions, {AclAction::RemoveMembers}, "a"));
        QVERIFY(checkActions(permissions, {AclAction::AddMembers}, "a"));
    }

    void aReaderWhoAllowsWritesFindsEveryWriteOff()
    {
        m_user->open(m_server->addUser("reader", QString("~* ") + readerRules), writable, orders::indexKey);
        m_user->clickRow("members", 0);
        AWAIT(m_user->shows("removeMember") && !isEnabled("removeMember"));
        QMenu* menu = m_user->find<QPushButton>("edit")->menu();
        emit menu->aboutToShow();
        VERIFY_CONTAINS(menu->actions().first()->text(), "reader lacks the ACL rules +eval +evalsha");
        QCOMPARE(menu->actions().at(2)->text(), "Add a member…");
        QVERIFY(!menu->actions().at(2)->isEnabled());
        const QList<std::pair<QString, QString>> buttons{
            {"window", "send"}, {"jobs", "enqueue"}, {"sweep", "restore"}, {"migrate", "backfill"}};
        for (const auto& [view, name] : buttons) {
            QVERIFY(visit(*m_user, view));
            AWAIT_TEXT(m_user->text("refusal"), "+evalsha");
            QVERIFY(!isEnabled(name));
        }
        m_user->click("showRules");
        AWAIT(m_user->shows("copyRules"));
        m_user->click("copyRules");
        QCOMPARE(QApplication::clipboard()->text(),
                 "ACL SETUSER scoreline " +
                     runCli(m_server->adminLogin(), "acl --for operate --json").json()["rules"].toString());
    }

    void aReplicaTurnsWritesOff()
    {
        const TestServer primary;
        m_server->run("REPLICAOF", "127.0.0.1", primary.adminLogin().endpoint.port);
        m_user->open(m_server->adminLogin(), {}, orders::indexKey, "jobs");
        AWAIT_TEXT(m_user->text("refusal"), "replica");
        QVERIFY(!isEnabled("enqueue") && !m_user->shows("showRules"));
    }

    void aRefusedPollIsNotRepeated()
    {
        m_user->open(m_server->addUser("app", "~* +@all -zcount"), {}, orders::indexKey);
        AWAIT_TEXT(m_user->text("banner"), "app is not allowed to run ZCOUNT.");
        const auto awaitPolls = [this](int rounds) {
            OpenKey key(*m_user->connections().session());
            int reads = 0;
            connect(&key, &OpenKey::changed, &key, [&] { ++reads; });
            key.open(orders::indexKey);
            AWAIT(reads > rounds);
        };
        awaitPolls(2);
        const qint64 refused = aclDenialsOn(*m_server).value("zcount");
        QVERIFY(refused > 0);
        awaitPolls(4);
        QCOMPARE(aclDenialsOn(*m_server).value("zcount"), refused);
        m_user->click("bannerAction");
        m_user->click("copyRules");

        m_server->run("ACL", "SETUSER", "app", "+zcount");
        m_user->click("secondAction");
        AWAIT_TEXT(m_user->text("banner"), " members from ");
        AWAIT(!m_user->shows("secondAction"));
    }
};

SCORELINE_TEST(AccessWindowTest);

} // namespace scoreline

#include "access_window_test.moc"
