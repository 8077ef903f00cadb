#include "tests/support/program_runner.h"
#include "tests/support/sentinel_set.h"
#include "tests/support/ssh_server.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_paths.h"
#include "tests/support/tls_files.h"
#include "tests/ui/support/window_driver.h"
#include "ui/shell/connect/profile_colours.h"
#include "ui/shell/window/window_set.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QPushButton>

namespace scoreline {

using namespace shell;

namespace {

void startProfile(WindowDriver& user, const QString& url)
{
    user.choose("server", "Connections");
    QApplication::clipboard()->setText(url);
    QTest::keyClick(user.find("url"), Qt::Key_V, Qt::ControlModifier);
}

void chooseFile(WindowDriver& user, const QString& button, const QString& path)
{
    user.click(button);
    user.chooseFile(path);
}

QString urlOf(const QString& scheme, int port)
{
    return scheme + "://admin:secret-of-the-admin@127.0.0.1:" + QString::number(port);
}

} // namespace

class ConnectingTest : public QObject {
    Q_OBJECT

private slots:
    void mutualTlsWithAPassphrase()
    {
        const TlsFiles files;
        const int port = unusedPort();
        TestServer server(files.serverSettings(port, true));
        server.run("ZADD", "orders", 1, "a");
        WindowDriver user;
        startProfile(user, urlOf("rediss", port));
        QTest::keyClicks(user.find("colour"), "R");
        user.clickTab("connectionPages", "TLS: on");
        chooseFile(user, "certificateFileBrowse", files.path("ec.crt"));
        user.type("keyFile", files.path("locked.key"));
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "needs a passphrase");
        user.type("passphrase", TlsFiles::passphrase);
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "Give the certificate of the CA");
        user.type("caFile", files.path("ca.crt"));
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "certificate verified");
        const QSize size = QApplication::activeModalWidget()->size();
        QVERIFY(size.width() <= 1000 && size.height() <= 600);
        user.click("connect");
        AWAIT_TEXT(user.text("overviewContents"), " in db 0.");
        QCOMPARE(user.text("tlsBadge"), "TLS");
        QCOMPARE(user.window().centralWidget()->grab().toImage().pixelColor(2, 2),
                 colourOf(ProfileColour::Red));

        for (const char* weakening : {"useTls", "skipVerification"}) {
            user.click("tlsBadge");
            user.clickTab("connectionPages", "TLS: on");
            user.click(weakening);
            user.click("test");
            VERIFY_CONTAINS(user.text("notice"), "Type it again");
            user.click("cancel");
        }
        user.click("tlsBadge");
        user.type("password", "secret-of-the-admin");
        user.clickTab("connectionPages", "TLS: on");
        user.click("skipVerification");
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "was not verified");
        user.click("connect");
        AWAIT_EQUAL(user.text("tlsBadge"), QString("TLS not verified"));
    }

    void socket()
    {
        const QTemporaryDir folder;
        TestServer server({"unixsocket " + folder.filePath("s")});
        server.run("ZADD", "orders", 1, "a");
        WindowDriver user;
        startProfile(user, "unix://admin:secret-of-the-admin@" + folder.filePath("s"));
        QCOMPARE(user.text("socket"), folder.filePath("s"));
        QVERIFY(!user.shows("port"));
        user.click("connect");
        AWAIT_TEXT(user.text("overviewContents"), " in db 0.");
        QVERIFY(!user.shows("tlsBadge") && !user.shows("topologyBadge"));
    }

    void sentinelThroughSshAndItsReplica()
    {
        const SshServer ssh;
        SentinelSet set;
        const QString first = set.first().adminLogin().endpoint.address();
        WindowDriver user;
        user.window().resize(1024, 640);
        user.open(set.second().adminLogin(), {.readOnly = false}, "orders");
        AWAIT_EQUAL(user.text("replicaBadge"), QString("Replica"));
        QCOMPARE(user.text("mode"), "Writes locked in all keys");

        startProfile(user, urlOf("redis", set.login().endpoint.port));
        user.clickTab("connectionPages", "SSH");
        user.type("sshDestination", "bastion");
        user.clickTab("connectionPages", "Sentinel");
        user.type("primaryName", "shop");
        user.type("sentinelUser", "watcher");
        user.type("sentinelPassword", SentinelSet::sentinelPassword);
        user.clickTab("connectionPages", "Address map");
        user.type("addressMap", "nonsense");
        user.clickTab("connectionPages", "Server");
        user.click("test");
        VERIFY_CONTAINS(user.text("notice"), "not an address mapping");
        user.type("addressMap", "10.0.0.5=localhost");
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "current primary is " + first + ". Through SSH to bastion.");
        user.click("connect");
        AWAIT_EQUAL(user.text("topologyBadge"), "Sentinel shop is at " + first);
        QCOMPARE(user.text("sshBadge"), "SSH bastion");
        QVERIFY(!user.shows("replicaBadge"));
        AWAIT(user.find("topologyBadge")->width() >= user.find("topologyBadge")->sizeHint().width());
        set.startFailover();
        AWAIT_TEXT(user.text("topologyBadge"), set.second().adminLogin().endpoint.address());
    }

    void cluster()
    {
        TestCluster cluster;
        WindowDriver user;
        user.open(cluster.adminLogin(), {}, "orders");
        AWAIT_EQUAL(user.text("topologyBadge"), QString("Cluster, 3 primaries"));
        user.click("topologyBadge");
        user.type("password", cluster.adminLogin().password);
        user.click("test");
        AWAIT_TEXT(user.text("notice"), "Cluster, 3 primaries.");
        user.click("cancel");
        user.open(cluster.addUser("narrow", "~* +@read +@connection -@dangerous"), {}, "orders");
        AWAIT_TEXT(user.text("topologyBadge"), "incomplete without +cluster|slots");
    }

    void importsWhatStaysTickedAndExportsIt()
    {
        WindowDriver user;
        user.choose("server", "Connections");
        chooseFile(user, "importProfiles", sourcePath("tests/fixtures/connections/tiny.zip"));
        AWAIT_TEXT(user.text("banner"), "2 of 2 connections from Tiny RDM");
        AWAIT_TEXT(user.text("notes2"), "is not imported");
        QVERIFY(must(ProfileStore().load()).profiles.isEmpty());
        user.click("newcomer1");
        user.click("importChosen");
        AWAIT_TEXT(user.text("notice"), "stay in memory");
        QCOMPARE(user.text("name"), "Sessions");
        const QList<Profile> saved = must(ProfileStore().load()).profiles;
        QCOMPARE(saved.size(), 1);
        const Login login = must(user.connections().passwords().loginFor(saved.first(), {}));
        QCOMPARE(login.password + login.sentinelPassword, "secret-of-the-primarysecret-of-the-sentinel");

        chooseFile(user, "exportProfiles", user.home() + "/out.json");
        AWAIT_TEXT(user.text("notice"), "Exported");
        VERIFY_CONTAINS(contentOf(user.home() + "/out.json"), "Sessions");
        QVERIFY(!allFileContents(user.home()).contains("secret-of"));
    }

    void eachWindowHasItsOwnConnection()
    {
        TestServer server;
        const WindowDriver home;
        PatternStore patterns({});
        WindowSet windows(patterns, home.connections().passwords());
        WindowSet::Member& first = windows.add();
        first.window.show();
        first.window.findChild<QPushButton*>("tlsBadge")->click();
        first.window.findChild<QLineEdit*>("url")->setText(urlOf("redis", server.process().port()));
        first.window.findChild<QLineEdit*>("name")->setText("Shop");
        first.window.findChild<QPushButton*>("openInNewWindow")->click();
        AWAIT(windows.members().size() == 2);
        WindowSet::Member& second = windows.members().back();
        // There is no keychain, so the password came from the first window's memory.
        AWAIT(second.connections.session() &&
              second.connections.session()->client.state() == Client::State::Connected);
        QCOMPARE(second.window.windowTitle(), "Shop – Scoreline");
        QVERIFY(!first.connections.session());

        first.window.close();
        AWAIT(windows.members().size() == 1);
        QVERIFY(second.window.isVisible());
        QCOMPARE(must(second.connections.session()->client.call(Command("PING"))).bytes, "PONG");
        second.window.close();
        AWAIT(server.run("CLIENT", "LIST").bytes.count('\n') == 1);
    }
};

SCORELINE_TEST(ConnectingTest);

} // namespace scoreline

#include "connecting_test.moc"
