#include "tests/support/checks.h"
#include "tests/support/sentinel_set.h"

namespace scoreline {

class SentinelTest : public QObject {
    Q_OBJECT

private:
    static Error refusalOf(const Login& login)
    {
        Client client(login, {});
        return errorOf(client.open());
    }

    static int portOfPrimary(const Client& client) { return client.server().primaries.value(0).port; }

private slots:
    void saysWhichSideRefused()
    {
        const SentinelSet set;
        Login login = set.login();
        login.sentinelPassword = "wrong";
        QCOMPARE(refusalOf(login).kind, ErrorKind::LoginRefused);
        VERIFY_CONTAINS(refusalOf(login).cause, "The Sentinel refused the login");
        VERIFY_CONTAINS(refusalOf(login).cause, "password for watcher");

        login = set.login();
        login.password = "wrong";
        VERIFY_CONTAINS(refusalOf(login).cause, "the primary refused the login");
        VERIFY_CONTAINS(refusalOf(login).cause, "password for admin");

        login = set.login();
        login.endpoint.sentinel->primaryName = "other";
        VERIFY_CONTAINS(refusalOf(login).cause, "knows no primary named other");

        VERIFY_CONTAINS(refusalOf(set.sentinelLogin()).cause, "is a Sentinel, which holds no keys");
    }

    void serverThatIsNoSentinelIsNamed()
    {
        const TestServer server;
        Login login = server.adminLogin();
        login.endpoint.sentinel = SentinelSettings{"shop", login.endpoint.user};
        login.sentinelPassword = login.password;
        VERIFY_CONTAINS(refusalOf(login).cause, "is not a Sentinel");
    }

    void leavesTheOldPrimaryWhileItStillTakesWrites()
    {
        SentinelSet set;
        Client client(set.login(), {.readOnly = false});
        must(client.call(Command("ZADD", "k", 1, "before")));
        QCOMPARE(portOfPrimary(client), set.first().process().port());
        QTRY_COMPARE(set.second().members("k"), Names{"before"});
        const QString address = client.endpoint().address();

        // The client sends nothing meanwhile, so only the Sentinel's announcement can move it.
        set.startFailover();
        QTRY_COMPARE_WITH_TIMEOUT(client.state(), Client::State::Failed, 20'000);
        VERIFY_CONTAINS(client.failure()->cause, "The primary has changed");
        QCOMPARE(set.first().run("ROLE").at(0).bytes, "master");

        must(client.call(Command("ZADD", "k", 2, "after")));
        QCOMPARE(portOfPrimary(client), set.second().process().port());
        QCOMPARE(set.second().members("k"), (Names{"before", "after"}));
        QCOMPARE(set.first().members("k"), Names{"before"});
        QCOMPARE(client.endpoint().address(), address);
    }

    void turnsToAnotherSentinel()
    {
        SentinelSet set(2);
        Client client(set.login(), {});
        must(client.open());
        set.killSentinel(0);
        must(client.checkHealth());
        client.closeConnection();
        QCOMPARE(must(client.call(Command("PING"))).bytes, "PONG");

        // A primary that is connected stays of use without any Sentinel.
        set.killSentinel(1);
        must(client.checkHealth());
        client.closeConnection();
        VERIFY_CONTAINS(errorOf(client.open()).cause, "could not be queried");
    }
};

SCORELINE_TEST(SentinelTest);

} // namespace scoreline

#include "sentinel_test.moc"
