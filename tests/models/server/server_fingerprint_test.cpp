#include "models/server/session/server_fingerprint.h"
#include "tests/support/checks.h"
#include "tests/support/test_cluster.h"

namespace scoreline {

class ServerFingerprintTest : public QObject {
    Q_OBJECT

private:
    static ServerFingerprint of(const Login& login)
    {
        TestSession session(login);
        return ServerFingerprint::fromText(must(readFingerprint(*session)).text());
    }

private slots:
    void twoServersAreToldApart()
    {
        TestServer one;
        TestServer other;
        const ServerFingerprint first = of(one.adminLogin());
        QVERIFY(isSurelySameServer(first, of(one.adminLogin())));
        QVERIFY(!isAnotherServer(first, of(one.adminLogin())));
        QVERIFY(isAnotherServer(first, of(other.adminLogin())));

        Login secondDatabase = one.adminLogin();
        secondDatabase.endpoint.database = 1;
        QVERIFY(isAnotherServer(first, of(secondDatabase)));
    }

    void serversThatAreSetUpAlikeDifferOnlyIfTheyRanAtOnce()
    {
        const ServerFingerprint earlier = ServerFingerprint::fromText("1 0 a/6379/1000/5000");
        const ServerFingerprint restarted = ServerFingerprint::fromText("1 0 b/6379/6000/9000");
        QVERIFY(isAnotherServer(earlier, ServerFingerprint::fromText("1 0 b/6379/4000/9000")));
        QVERIFY(isAnotherServer(earlier, ServerFingerprint::fromText("1 0 b/6380/6000/9000")));
        QVERIFY(!isAnotherServer(earlier, restarted));
        QVERIFY(!isAnotherServer(restarted, earlier));
        QVERIFY(ServerFingerprint::fromText("2 0 a/6379/1000/5000").isEmpty());
    }

    void restartedServerIsNotAnother()
    {
        TestServer server;
        const ServerFingerprint before = of(server.adminLogin());
        server.process().stop();
        must(server.process().start());
        const ServerFingerprint after = of(server.adminLogin());
        QVERIFY(!isSurelySameServer(before, after));
        QVERIFY(!isAnotherServer(before, after));
    }

    void promotedReplicaIsTheSame()
    {
        TestServer primary({"repl-diskless-sync-delay 0"});
        const Login login = primary.adminLogin();
        TestServer replica({"masteruser " + login.endpoint.user, "masterauth " + QString(login.password)});
        replica.run("REPLICAOF", "127.0.0.1", login.endpoint.port);
        QTRY_VERIFY_WITH_TIMEOUT(replica.run("INFO", "replication").bytes.contains("master_link_status:up"),
                                 20'000);
        const ServerFingerprint before = of(login);
        replica.run("REPLICAOF", "NO", "ONE");
        QVERIFY(isSurelySameServer(before, of(replica.adminLogin())));
    }

    void clusterIsTheSameThroughAnyNode()
    {
        const TestCluster cluster;
        QCOMPARE(of(cluster.adminLogin(0)).nodes.size(), 3);
        QVERIFY(isSurelySameServer(of(cluster.adminLogin(0)), of(cluster.adminLogin(2))));
    }

    void serverThatDoesNotTellIsNeverAnother()
    {
        TestServer server;
        TestSession app(server.addUser("app", QString("~* ") + typicalAppRules));
        server.run("ACL", "LOG", "RESET");
        for (int look = 0; look < 3; ++look) {
            QCOMPARE(must(readFingerprint(*app)).text(), "");
        }
        QCOMPARE(server.run("ACL", "LOG").size(), 1);
        QCOMPARE(server.run("ACL", "LOG").at(0).field("count").integer, 1);
        QVERIFY(!isAnotherServer(of(server.adminLogin()), {}));
        QVERIFY(!isSurelySameServer({}, {}));

        const TestServer withoutInfo({"rename-command INFO \"\""});
        QVERIFY(of(withoutInfo.adminLogin()).isEmpty());
    }
};

SCORELINE_TEST(ServerFingerprintTest);

} // namespace scoreline

#include "server_fingerprint_test.moc"
