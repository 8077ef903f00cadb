#include "models/server/redis/redis_url.h"
#include "tests/support/checks.h"
#include "tests/support/ssh_server.h"
#include "tests/support/tls_files.h"

#include <QTcpServer>

namespace scoreline {

/// Unix sockets, IPv6 and SSH.
class TransportsTest : public QObject {
    Q_OBJECT

private:
    static Result<Reply> ping(const Login& login)
    {
        Client client(login, {});
        return runToEnd(client.call(Command("PING")));
    }

    static Login through(Login login, const QString& destination)
    {
        login.endpoint.sshDestination = destination;
        login.timeout = std::chrono::seconds(30);
        return login;
    }

    SshServer m_ssh;

private slots:
    void unixSocket()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath("a@b.sock");
        TestServer server({"unixsocket " + path});
        const Login login = must(
            parseRedisUrl("unix://admin:secret-of-the-admin@" + QString(path).replace("@", "%40") + "?db=2"));
        QCOMPARE(login.endpoint.address(), path + "?db=2");
        QCOMPARE(must(parseRedisUrl("unix://" + path)).endpoint.socketPath, path);
        Client client(login, {.readOnly = false});
        must(client.call(Command("ZADD", "k", 1, "a")));
        server.run("SELECT", 2);
        QCOMPARE(server.members("k"), Names{"a"});

        server.process().stop();
        QTRY_COMPARE(client.state(), Client::State::Failed);
        VERIFY_CONTAINS(errorOf(ping(login)).cause, "Nothing is listening at " + path);
        must(server.process().start());
        QCOMPARE(must(client.call(Command("PING"))).bytes, "PONG");
    }

    void ipv6()
    {
        if (!QTcpServer().listen(QHostAddress::LocalHostIPv6)) {
            QSKIP("This machine has no ::1.");
        }
        TestServer server({"bind 127.0.0.1 ::1"});
        const QString place = QStringLiteral("[::1]:%1").arg(server.process().port());
        Client client(must(parseRedisUrl("redis://admin:secret-of-the-admin@" + place)), {.readOnly = false});
        QCOMPARE(client.endpoint().address(), place);
        VERIFY_CONTAINS(must(client.call(Command("CLIENT", "INFO"))).bytes, "addr=[::1]:");
    }

    void sshCarriesPlainAndTls()
    {
        const TlsFiles files;
        const int tlsPort = unusedPort();
        TestServer server(files.serverSettings(tlsPort, true));
        const QByteArray value = QByteArray("\x00\xff\r\n~.", 6).repeated(500'000);
        for (const Login& direct : {server.adminLogin(), files.withTls(server.adminLogin(), tlsPort, "ec")}) {
            Client client(through(direct, "bastion"), {.readOnly = false});
            must(client.call(Command("SET", "large", value)));
            QVERIFY(must(client.call(Command("GET", "large"))).bytes == value);
            VERIFY_CONTAINS(m_ssh.invocations(),
                            QStringLiteral("-W 127.0.0.1:%1 -- bastion").arg(direct.endpoint.port));
        }
    }

    void sshIsToldNoSecret()
    {
        TestServer server;
        qputenv("REDISCLI_AUTH", server.adminLogin().password);
        must(ping(through(server.adminLogin(), "bastion")));
        qunsetenv("REDISCLI_AUTH");
        QVERIFY(m_ssh.invocations().contains("PATH="));
        QVERIFY(!m_ssh.invocations().contains(server.adminLogin().password));
    }

    void sshSaysWhatWentWrong()
    {
        TestServer server;
        const Error unknown = errorOf(ping(through(server.adminLogin(), "unknown")));
        QCOMPARE(unknown.kind, ErrorKind::LoginRefused);
        VERIFY_CONTAINS(unknown.message(), "host key of unknown is not known. Run \"ssh unknown\"");
        VERIFY_CONTAINS(errorOf(ping(through(server.adminLogin(), "locked"))).cause,
                        "locked refused the SSH login");

        server.process().stop();
        const Error closed = errorOf(ping(through(server.adminLogin(), "bastion")));
        QCOMPARE(closed.kind, ErrorKind::Unreachable);
        VERIFY_CONTAINS(closed.cause, "bastion could not reach 127.0.0.1:");
    }

    void sshConnectsAgainAfterARestart()
    {
        TestServer server;
        Client client(through(server.adminLogin(), "bastion"), {});
        must(client.open());
        server.process().stop();
        QTRY_COMPARE(client.state(), Client::State::Failed);
        must(server.process().start());
        QCOMPARE(must(client.call(Command("PING"))).bytes, "PONG");
    }

    void sshDestinationCannotBeAnOption()
    {
        QCOMPARE(errorOf(Endpoint{.sshDestination = "-oProxyCommand=true"}.validate()).kind,
                 ErrorKind::BadInput);
        QCOMPARE(errorOf(Endpoint{.sshDestination = "host -v"}.validate()).kind, ErrorKind::BadInput);
        QVERIFY(Endpoint{.sshDestination = "ssh://ann@host:2222"}.validate().has_value());
    }

    void missingSshIsNamed()
    {
        const TestServer server;
        const QByteArray usual = qgetenv("SCORELINE_SSH");
        qputenv("SCORELINE_SSH", usual + "-missing");
        const Result<Reply> reply = ping(through(server.adminLogin(), "bastion"));
        qputenv("SCORELINE_SSH", usual);
        VERIFY_CONTAINS(errorOf(reply).message(), "Install the OpenSSH client");
    }
};

SCORELINE_TEST(TransportsTest);

} // namespace scoreline

#include "transports_test.moc"
