#include "tests/support/sentinel_set.h"
#include "tests/support/test_cluster.h"
#include "tests/ui/support/window_driver.h"

namespace scoreline {

/// The window goes on by itself when the deployment changes under it.
class DeploymentsTest : public QObject {
    Q_OBJECT

    static inline const Policy writable{.readOnly = false};
    static constexpr qint64 morning = 1'797'757'200'000;

private slots:
    void listsAClusterAndFollowsAKeyThatMoves()
    {
        TestCluster cluster({"cluster-require-full-coverage no"});
        for (const char* key : {"a", "b", "c"}) {
            cluster.run(0, Command("ZADD", key, morning, "before"));
        }
        QCOMPARE(QSet({cluster.ownerOf("a"), cluster.ownerOf("b"), cluster.ownerOf("c")}).size(), 3);
        WindowDriver user;
        user.open(cluster.adminLogin(), {}, "a");
        AWAIT_EQUAL(user.keyRows(), QStringList{"a 1", "b 1", "c 1"});
        cluster.beginMove("a");
        cluster.finishMove();
        cluster.run(0, Command("ZADD", "a", morning + 1, "after"));
        AWAIT_EQUAL(user.column("members", 1), QStringList{"before", "after"});
        QVERIFY(!user.shows("caveat"));

        cluster.process(cluster.ownerOf("c")).stop();
        AWAIT_TEXT(user.text("keyNote"), "This list may be partial. Nothing is listening at");
        QVERIFY(!user.shows("caveat"));
        cluster.process(0).stop();
        AWAIT_TEXT(user.text("caveat"), "the data shown is");
    }

    void savedPasswordGoesOnlyToTheProfilesPresentAddress()
    {
        TestServer earlier;
        TestServer present;
        WindowDriver user;
        Profile profile = Profile::blank();
        profile.name = "shop";
        profile.endpoint = earlier.adminLogin().endpoint;
        profile.needs = {Secret::Password};
        must(user.connections().profiles().save(profile));
        user.connections().openProfile(profile, {});
        AWAIT(user.connections().problem().has_value());

        profile.endpoint = present.adminLogin().endpoint;
        must(user.connections().profiles().save(profile));
        user.connections().passwords().keepInMemory(profile.id, secretsOf(present.adminLogin()));
        user.connections().retry();
        AWAIT(user.connections().session() != nullptr);
        QCOMPARE(user.connections().session()->client.endpoint().port, present.process().port());

        // A URL of another server starts a profile of its own.
        QTest::keyClick(&user.window(), Qt::Key_O, Qt::ControlModifier);
        user.enter("url", "redis://admin:secret-of-the-admin@" + earlier.adminLogin().endpoint.address());
        AWAIT_EQUAL(must(user.connections().profiles().load()).profiles.size(), 2);
        QVERIFY(must(user.connections().profiles().load()).named("shop")->endpoint == profile.endpoint);
    }

    void writesToTheNewPrimaryAfterAFailover()
    {
        SentinelSet set;
        WindowDriver user;
        user.open(set.login(), writable, "mail", "jobs");
        user.find("enqueue");
        set.startFailover();
        const Client& client = user.connections().session()->client;
        AWAIT(client.server().primaries.first().port == set.second().process().port());
        user.click("enqueue");
        user.click("submitJob");
        AWAIT_TEXT(user.text("notice"), "Enqueued job:");
        QCOMPARE(set.second().run("ZCARD", "mail").integer, 1);
    }

    void keepsThePictureWhileTheServerIsBusyOrSilent()
    {
        TestServer server({"lua-time-limit 10"});
        server.run("ZADD", "times", morning, "a");
        WindowDriver user;
        Login login = server.adminLogin();
        login.timeout = std::chrono::seconds(2);
        user.open(login, {}, "times");
        AWAIT_EQUAL(user.column("members", 1), QStringList{"a"});

        Client looping(server.adminLogin(), writable);
        looping.setTimeout(std::chrono::minutes(1));
        TaskSlot loop;
        loop.start(looping.call(Command("EVAL", "while true do end", 0)), [](const Result<Reply>&) {});
        AWAIT_TEXT(user.text("caveat"), "busy running a script");
        VERIFY_CONTAINS(user.text("caveat"), "the data shown is");
        QCOMPARE(user.column("members", 1), QStringList{"a"});
        server.run("SCRIPT", "KILL");
        AWAIT(!user.shows("caveat"));

        {
            const Freeze freeze(server);
            AWAIT(user.shows("caveat"));
            VERIFY_CONTAINS(user.text("caveat"), "did not answer within 2 s");
        }
        server.run("ZADD", "times", morning + 1, "b");
        AWAIT_EQUAL(user.column("members", 1), QStringList{"a", "b"});
    }

    void keepsThePictureWhenThePasswordHasChanged()
    {
        TestServer server;
        server.run("ZADD", "times", morning, "a");
        WindowDriver user;
        user.open(server.addUser("app", "~* +@all"), {}, "times");
        AWAIT_EQUAL(user.column("members", 1), QStringList{"a"});
        server.addUser("app", "~* +@all", "another");
        server.run("CLIENT", "KILL", "USER", "app");
        AWAIT_TEXT(user.text("caveat") + user.text("statePanel"), "refused the password for app");
        AWAIT_TEXT(user.text("caveat"), "the data shown is");
        QCOMPARE(user.column("members", 1), QStringList{"a"});
    }
};

SCORELINE_TEST(DeploymentsTest);

} // namespace scoreline

#include "deployments_test.moc"
