#include "tests/support/checks.h"
#include "tests/support/fake_server.h"

#include <QRegularExpression>
#include <QTcpSocket>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

const Policy writable{.readOnly = false};

/// Collects what a client logs.
struct LogListener {
    explicit LogListener(Client& client)
    {
        QObject::connect(&client.log(), &CommandLog::recorded, &context,
                         [this](const LoggedBatch& batch) { entries += batch.commands; });
    }

    [[nodiscard]] QString everything() const
    {
        QStringList lines;
        for (const LoggedCommand& entry : entries) {
            lines << commandSummary(entry.command) << commandForRedisCli(entry.command) << entry.outcome;
        }
        return lines.join(u'\n');
    }

    QList<LoggedCommand> entries;
    QObject context;
};

Command admit(const QByteArray& id)
{
    static const Script script("window/admit");
    return {script, {"window"}, {"5", "60000", id}};
}

} // namespace

class ClientTest : public QObject {
    Q_OBJECT

private:
    std::optional<TestServer> m_server;

private slots:
    void init() { m_server.emplace(); }

    void logsInWithAnAwkwardPasswordAndSelectsTheDatabase()
    {
        Login login = m_server->addUser("app", "~* +select +zadd", "a/b:c@d#e%f g");
        login.endpoint.database = 3;
        Client client(login, writable);
        const LogListener log(client);
        must(client.call(Command("ZADD", "k", 1, "a")));
        QVERIFY(client.server().text().contains(QRegularExpression(R"(^(Redis|Valkey) \d+\.\d+)")));
        QVERIFY(!log.everything().contains("c@d"));
        QCOMPARE(m_server->members("k"), Names());
        m_server->run("SELECT", 3);
        QCOMPARE(m_server->members("k"), Names{"a"});
    }

    void wrongPasswordIsTriedOnceAndNeverShown()
    {
        Login login = m_server->addUser("app", "+ping");
        login.password = "hunter2";
        Client client(login, writable);
        const LogListener log(client);
        const Error error = errorOf(client.open());
        QCOMPARE(error.kind, ErrorKind::LoginRefused);
        VERIFY_CONTAINS(error.cause, "refused the password for app");
        QCOMPARE(errorKindOf(client.open()), ErrorKind::LoginRefused);
        QCOMPARE(log.entries.size(), 1);
        QVERIFY(!(log.everything() + error.message()).contains("hunter2"));

        m_server->addUser("app", "+ping", "hunter2");
        client.retryNow();
        QCOMPARE(must(client.call(Command("PING"))).bytes, "PONG");
    }

    void missingLoginIsNamed()
    {
        Client client({.endpoint = {.port = m_server->process().port()}}, writable);
        VERIFY_CONTAINS(errorOf(client.open()).cause, "needs a login");
    }

    void echoedPasswordIsNeverShown()
    {
        // A server older than 6.0 repeats the arguments of HELLO.
        const FakeServer old(
            "-ERR unknown command `HELLO`, with args: `2`, `AUTH`, `default`, `hunter2`\r\n");
        Login login = old.login();
        login.password = "hunter2";
        Client client(login, writable);
        const LogListener log(client);
        const QString message = errorOf(client.open()).message();
        VERIFY_CONTAINS(message, "Redis 6.2 or newer");
        QVERIFY(!(log.everything() + message).contains("hunter2"));
    }

    void refusalsNameTheirRemedy()
    {
        m_server->run("SET", "shop:text", "x");
        Client client(m_server->addUser("app", "~shop:* +zcard"), writable);
        const QList<Result<Reply>> replies =
            must(client.callEach({Command("MEMORY", "USAGE", "shop:a"), Command("ZCARD", "other"),
                                  Command("ZCARD", "shop:text"), Command("ZCARD", "shop:a")}));
        QCOMPARE(errorOf(replies[0]).message(),
                 "app is not allowed to run MEMORY USAGE. Ask for the ACL rule +memory|usage.");
        QCOMPARE(errorOf(replies[1]).message(),
                 "app is not allowed to access the key other. Ask for the ACL rule ~other.");
        QCOMPARE(errorOf(replies[2]).kind, ErrorKind::WrongType);
        QCOMPARE(must(replies[3]).integer, 0);
    }

    void aRefusalOfSeveralKeysBlamesNoneAlone()
    {
        Client client(m_server->addUser("app", "~shop:a resetchannels +@all"), writable);
        QCOMPARE(errorOf(client.call(Command("EXISTS", "shop:a", "other"))).message(),
                 "app is not allowed to access at least one of the keys shop:a and other. Ask for ACL key "
                 "patterns that cover them all.");
        QCOMPARE(errorOf(client.call(Command("EXISTS", "shop:a", "shop:b", "shop:c", "shop:d", "shop:e")))
                     .message(),
                 "app is not allowed to access at least one of the keys shop:a, shop:b, shop:c and 2 more. "
                 "Ask for an ACL key pattern that covers them all, such as ~shop:*.");
        VERIFY_CONTAINS(errorOf(client.call(Command("EXISTS", "shop:a:leases", "shop:a"))).remedy,
                        "~shop:a*.");
        QCOMPARE(errorOf(client.call(Command("PUBLISH", "news", "x"))).cause,
                 "app is not allowed to access a key or a channel that PUBLISH needs.");
    }

    void aReceiverMayDestroyTheClient_data()
    {
        QTest::addColumn<bool>("atRefusal");
        QTest::newRow("as it connects") << false;
        QTest::newRow("at a refusal") << true;
    }

    void aReceiverMayDestroyTheClient()
    {
        QFETCH(bool, atRefusal);
        auto client = std::make_unique<Client>(m_server->addUser("app", "~shop:* +zcard"), writable);
        const auto destroy = [&] { client.reset(); };
        if (atRefusal) {
            connect(client.get(), &Client::denied, this, destroy);
        } else {
            connect(client.get(), &Client::stateChanged, this, destroy);
        }
        TaskSlot slot;
        bool wentOn = false;
        slot.start(client->callEach({Command("ZCARD", "a"), Command("ZCARD", "b")}),
                   [&](const auto&) { wentOn = true; });
        QTRY_VERIFY(!client);
        QVERIFY(!wentOn);
    }

    void aReceiverMayHangUpAsTheClientConnects()
    {
        Client client(m_server->adminLogin(), writable);
        connect(&client, &Client::stateChanged, &client, &Client::closeConnection, Qt::SingleShotConnection);
        QCOMPARE(errorKindOf(client.open()), ErrorKind::Stopped);
        QCOMPARE(client.state(), Client::State::Idle);
        QCOMPARE(must(client.call(Command("PING"))).bytes, "PONG");
    }

    void fullServerIsNamed()
    {
        m_server->run("CONFIG", "SET", "maxmemory", 1);
        QCOMPARE(errorKindOf(m_server->admin().call(admit("a"))), ErrorKind::OutOfMemory);
    }

    void readOnlyRefusesBeforeConnecting()
    {
        Client client(m_server->adminLogin(), {});
        for (const Command& write : {Command("FLUSHDB"), Command("zpopmin", "k"), admit("a")}) {
            QCOMPARE(errorKindOf(client.callAll({Command("PING"), write})), ErrorKind::ReadOnly);
        }
        QCOMPARE(client.state(), Client::State::Idle);
    }

    void scopeRefusesBeforeConnecting()
    {
        Client client(m_server->adminLogin(), {.readOnly = false, .scope = {"shop:*"}});
        for (const Command& outside :
             {Command("FLUSHDB"), Command("ZCARD", "k"), Command("UNLINK", "shop:a", "k"),
              Command("MEMORY", "USAGE", "k"), admit("a")}) {
            QCOMPARE(errorKindOf(client.call(outside)), ErrorKind::OutOfScope);
        }
        QCOMPARE(client.state(), Client::State::Idle);
        QCOMPARE(must(client.call(Command("ZADD", "shop:a", 1, "a"))).integer, 1);
    }

    void serverThatIsDownLeavesNoWriteInDoubt()
    {
        m_server->process().stop();
        Client client(m_server->adminLogin(), writable);
        const Error error = errorOf(client.call(Command("ZADD", "k", 1, "a")));
        QCOMPARE(error.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(error.cause, "Nothing is listening at 127.0.0.1:");
    }

    void otherEndsAreNamed_data()
    {
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("words");
        QTest::newRow("silent") << QByteArray() << "did not answer within 300 ms";
        QTest::newRow("web server") << QByteArray("HTTP/1.1 400 Bad Request\r\n\r\n")
                                    << "does not speak Redis";
        QTest::newRow("huge array") << QByteArray("*2147483647\r\n") << "over the limit";
        QTest::newRow("deep array") << QByteArray("*1\r\n").repeated(100)
                                    << "Ask for fewer|does not speak Redis";
    }

    void otherEndsAreNamed()
    {
        QFETCH(QByteArray, answer);
        QFETCH(QString, words);
        const FakeServer other(answer);
        Login login = other.login();
        login.timeout = answer.isEmpty() ? 300ms : login.timeout;
        Client client(login, writable);
        const Error error = errorOf(client.open());
        QCOMPARE(error.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(error.message(), QRegularExpression(words));
    }

    void reconnectsAndReloadsScriptsAfterARestart()
    {
        Client& client = m_server->admin();
        must(client.call(admit("before")));
        m_server->process().stop();
        QTRY_COMPARE(client.state(), Client::State::Failed);
        must(m_server->process().start());
        must(client.callAll({admit("a"), admit("b")}));
        QCOMPARE(m_server->members("window"), (Names{"a", "b"}));
    }

    void lostWriteIsUnknownAndNotRepeated()
    {
        LossyProxy proxy(m_server->adminLogin());
        Client client(proxy.login(), writable);
        const LogListener log(client);
        proxy.loseReplyTo("INCR");
        QCOMPARE(errorKindOf(client.call(Command("INCR", "count"))), ErrorKind::UnknownOutcome);
        QCOMPARE(log.entries.last().outcome, "no reply");
        QCOMPARE(must(client.call(Command("GET", "count"))).bytes, "1");

        proxy.loseReplyTo("GET");
        QCOMPARE(errorKindOf(client.call(Command("GET", "count"))), ErrorKind::Unreachable);
    }

    void clientMayDieWhileAReplyIsOwed()
    {
        auto client = std::make_unique<Client>(m_server->adminLogin(), writable);
        must(client->open());
        bool delivered = false;
        TaskSlot slot;
        slot.start(client->call(Command("PING")), [&](const Result<Reply>&) { delivered = true; });
        client.reset();
        m_server->run("PING");
        QVERIFY(!delivered);
    }

    void logAgreesWithMonitor()
    {
        Client client(m_server->adminLogin(), writable);
        must(client.open());
        QTcpSocket monitor;
        monitor.connectToHost(QHostAddress::LocalHost, static_cast<quint16>(m_server->process().port()));
        monitor.write("AUTH admin " + m_server->adminLogin().password + "\r\nMONITOR\r\n");
        QByteArray seen;
        QTRY_VERIFY((seen += monitor.readAll()).startsWith("+OK\r\n+OK\r\n"));

        const LogListener log(client);
        must(client.callAll({Command("ZADD", "k", 1.5, "a"), Command("ZCOUNT", "k", "-inf", 2)}));
        must(client.call(admit("first")));
        must(client.call(admit("second")));
        must(client.call(Command("PING", "the-end")));
        QTRY_VERIFY((seen += monitor.readAll()).contains("the-end"));

        // What a script runs comes from `lua`, not from an address. EVAL's source is left out of both sides.
        QStringList monitored;
        static const QRegularExpression sent(R"(\[0 127[^\]]*\] ([^\r]*))");
        static const QRegularExpression source("^(\"EVAL\") \".*\"( \"1\" \"window\")");
        for (const QRegularExpressionMatch& line : sent.globalMatch(QString::fromUtf8(seen))) {
            monitored.append(line.captured(1).replace(source, R"(\1\2)"));
        }
        QStringList logged;
        for (const LoggedCommand& entry : log.entries) {
            Names words = entry.command.arguments();
            words.removeOne(admit("").script()->source());
            logged.append(QString::fromUtf8('"' + words.join("\" \"") + '"'));
        }
        QCOMPARE(logged.size(), 6);
        QCOMPARE(monitored, logged);
    }
};

SCORELINE_TEST(ClientTest);

} // namespace scoreline

#include "client_test.moc"
