#include "tests/models/indexes/retention_kit.h"
#include "tests/support/fake_server.h"
#include "tests/support/tls_files.h"

#include <QSignalSpy>
#include <QTcpSocket>
#include <QTimer>

namespace scoreline {

using namespace std::chrono_literals;

/// What a server does to a client that is already connected.
class ServerFaultsTest : public QObject {
    Q_OBJECT

private:
    static inline const Policy writable{.readOnly = false};

    static bool answers(Client& client) { return runToEnd(client.call(Command("ZCARD", "k"))).has_value(); }

private slots:
    void replicaIsReadOnlyUntilItIsPromoted()
    {
        TestServer server(
            {QStringLiteral("replicaof 127.0.0.1 %1").arg(unusedPort()), "replica-read-only no"});
        Client client(server.adminLogin(), writable);
        VERIFY_CONTAINS(errorOf(client.call(Command("ZADD", "k", 1, "a"))).message(), "read-only replica");
        QVERIFY(client.server().isReplica);
        QVERIFY(answers(client));
        QCOMPARE(server.members("k"), Names());

        const Login admin = server.adminLogin();
        QTcpSocket promoter;
        promoter.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(admin.endpoint.port));
        promoter.write("AUTH admin " + admin.password + "\r\nREPLICAOF NO ONE\r\n");
        QTRY_VERIFY(runToEnd(client.checkHealth()) && client.policy().allowsWrites());
        QCOMPARE(must(client.call(Command("ZADD", "k", 1, "a"))).integer, 1);
    }

    void demotedPrimaryBecomesReadOnly()
    {
        TestServer server;
        Client client(server.adminLogin(), writable);
        must(client.open());
        server.run("REPLICAOF", "127.0.0.1", unusedPort());
        QCOMPARE(errorKindOf(client.call(Command("ZADD", "k", 1, "a"))), ErrorKind::ReadOnly);
        QTRY_VERIFY(client.policy().isReplica);
    }

    void busyServerIsAHindranceThatPasses()
    {
        TestServer server({"lua-time-limit 10"});
        Client client(server.adminLogin(), writable);
        Client looping(server.adminLogin(), writable);
        looping.setTimeout(1min);
        QVERIFY(answers(client) && answers(server.admin()));
        TaskSlot loop;
        loop.start(looping.call(Command("EVAL", "while true do end", 0)), [](const Result<Reply>&) {});
        QTRY_VERIFY(!answers(client));
        VERIFY_CONTAINS(client.failure()->message(), "busy running a script");
        QCOMPARE(errorKindOf(client.call(Command("ZADD", "k", 1, "a"))), ErrorKind::Unreachable);

        server.run("SCRIPT", "KILL");
        QTRY_VERIFY(answers(client));
        QVERIFY(!client.failure());
    }

    void loadingServerIsWaitedFor()
    {
        TestServer server({"key-load-delay 5000", "rdbcompression no"});
        server.run("EVAL", "for n = 1, 300 do redis.call('SET', n, string.rep('x', 50000)) end", 0);
        server.run("SAVE");
        Client client(server.adminLogin(), writable);
        must(client.open());
        server.process().stop();
        TaskSlot starting;
        starting.start(server.process().start(), [](const Result<Done>& outcome) { must(outcome); });
        QTRY_VERIFY(!answers(client) && client.failure()->cause.contains("is loading its data"));
        QTRY_VERIFY_WITH_TIMEOUT(answers(client), 20'000);
        QVERIFY(!client.failure());
    }

    void changedPasswordIsNotTriedAgainAndAgain()
    {
        TestServer server;
        Client client(server.addUser("app", "~* +@all"), writable);
        QVERIFY(answers(client));
        server.addUser("app", "~* +@all", "another");
        QVERIFY(answers(client));
        server.run("CLIENT", "KILL", "USER", "app");
        QTRY_COMPARE(client.state(), Client::State::Failed);
        for (int round = 0; round < 3; ++round) {
            QCOMPARE(errorKindOf(client.checkHealth()), ErrorKind::LoginRefused);
        }
        QCOMPARE(server.run("ACL", "LOG").at(0).field("count").integer, 1);
    }

    void revokedPermissionIsNamedAndComesBack()
    {
        TestServer server;
        Client client(server.addUser("app", "~* +@all"), writable);
        QVERIFY(answers(client));
        server.run("ACL", "SETUSER", "app", "-zcard");
        VERIFY_CONTAINS(errorOf(client.call(Command("ZCARD", "k"))).remedy, "+zcard");
        QCOMPARE(client.state(), Client::State::Connected);
        server.run("ACL", "SETUSER", "app", "+zcard");
        QVERIFY(answers(client));
    }

    void halfOpenConnectionIsFoundWithoutAnyPermission()
    {
        TestServer server;
        Login login = server.addUser("app", "~* +zcard");
        login.timeout = 1s;
        Client client(login, writable);
        QVERIFY(answers(client));
        {
            // As a peer is after this machine has slept.
            const Freeze freeze(server);
            VERIFY_CONTAINS(errorOf(client.checkHealth()).cause, "did not answer within 1 s");
        }
        QTRY_VERIFY(answers(client));
    }

    void attemptsAreSpacedOut()
    {
        const FakeServer other("nonsense\r\n");
        Client client(other.login(), writable);
        const QSignalSpy changes(&client, &Client::stateChanged);
        for (int round = 0; round < 200; ++round) {
            QVERIFY(!answers(client));
        }
        QVERIFY2(changes.size() < 40, "Each attempt changes the state twice.");
    }

    void lostTransactionNeverRunsPiecemeal()
    {
        TestServer server;
        Client client(server.addUser("app", "~* +@all"), writable);
        must(client.call(Command("MULTI")));
        server.run("CLIENT", "KILL", "USER", "app");
        QTRY_COMPARE(client.state(), Client::State::Failed);
        VERIFY_CONTAINS(errorOf(client.callAll({Command("ZADD", "k", 1, "a"), Command("EXEC")})).cause,
                        "inside MULTI");
        QCOMPARE(server.members("k"), Names());
        QVERIFY(answers(client));
    }

    void impossibleRepliesEndAtOnce_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("words");
        QTest::newRow("huge string") << QByteArray("$9999999999\r\nab") << "over the limit";
        QTest::newRow("huge string inside") << QByteArray("*2\r\n:1\r\n$300000000\r\n") << "over the limit";
        QTest::newRow("endless line") << '+' + QByteArray(2'000'000, 'a') << "over the limit";
        QTest::newRow("another server") << QByteArray("+OK\r\n") << "does not answer like a Redis server";
        QTest::newRow("ssh") << QByteArray("SSH-2.0-OpenSSH_9.2\r\n") << "does not speak Redis";
    }

    void impossibleRepliesEndAtOnce()
    {
        QFETCH(QByteArray, answer);
        QFETCH(QString, words);
        const FakeServer other(answer);
        Login login = other.login();
        login.timeout = 1h;
        VERIFY_CONTAINS(errorOf(Client(login, writable).open()).cause, words);
    }

    void truncatedAndTricklingRepliesEnd()
    {
        const FakeServer truncating("*14\r\n$6\r\nserv");
        Login login = truncating.login();
        login.timeout = 200ms;
        VERIFY_CONTAINS(errorOf(Client(login, writable).open()).cause, "did not answer within 200 ms");

        QTcpServer trickling;
        QVERIFY(trickling.listen(QHostAddress::LocalHost));
        connect(&trickling, &QTcpServer::newConnection, this, [&] {
            QTcpSocket* caller = trickling.nextPendingConnection();
            caller->write("$1000000\r\n");
            auto* drip = new QTimer(caller);
            drip->callOnTimeout(caller, [caller] { caller->write("x"); });
            connect(caller, &QTcpSocket::disconnected, drip, &QTimer::stop);
            drip->start(0);
        });
        login.endpoint.port = trickling.serverPort();
        VERIFY_CONTAINS(errorOf(Client(login, writable).open()).cause, "did not finish a reply within 2.4 s");
    }

    void errorTextCannotSteerATerminal()
    {
        const FakeServer hostile("-ERR \x1b[2J<b>wiped\r\n");
        const QString message = errorOf(Client(hostile.login(), writable).open()).message();
        VERIFY_CONTAINS(message, "wiped");
        QVERIFY(!message.contains(QChar(0x1b)));
    }
};

SCORELINE_TEST(ServerFaultsTest);

} // namespace scoreline

#include "server_faults_test.moc"
