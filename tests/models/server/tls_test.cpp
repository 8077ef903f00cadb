#include "tests/support/checks.h"
#include "tests/support/tls_files.h"

#include <QSslConfiguration>
#include <QTcpServer>
#include <QTcpSocket>

namespace scoreline {

class TlsTest : public QObject {
    Q_OBJECT

private:
    static Result<Reply> ping(const Login& login)
    {
        Client client(login, {});
        return runToEnd(client.call(Command("PING")));
    }

    [[nodiscard]] Login login() const { return m_files.withTls(m_server.adminLogin(), m_port); }
    [[nodiscard]] Login mutualLogin(const QString& client) const
    {
        return m_files.withTls(m_mutualServer.adminLogin(), m_mutualPort, client);
    }

    TlsFiles m_files;
    int m_port = unusedPort();
    TestServer m_server{m_files.serverSettings(m_port)};
    int m_mutualPort = unusedPort();
    TestServer m_mutualServer{m_files.serverSettings(m_mutualPort, true)};

private slots:
    void carriesLargeValuesBothWays()
    {
        Client client(login(), {.readOnly = false});
        const QByteArray value = QByteArray("\x00\xff\r\n", 4).repeated(1'000'000);
        must(client.call(Command("SET", "large", value)));
        QVERIFY(must(client.call(Command("GET", "large"))).bytes == value);
    }

    void withNoFilesTheSystemsStoreDecides()
    {
        Login bare = login();
        bare.endpoint.tls = TlsSettings();
        VERIFY_CONTAINS(errorOf(ping(bare)).message(), "was refused");
        VERIFY_CONTAINS(errorOf(ping(bare)).message(), "Give the certificate of the CA");

        // Qt keeps the system's authorities in its default configuration.
        const QSslConfiguration usual = QSslConfiguration::defaultConfiguration();
        QSslConfiguration trusting = usual;
        QVERIFY(trusting.addCaCertificates(m_files.path("ca.crt")));
        QSslConfiguration::setDefaultConfiguration(trusting);
        const Result<Reply> reply = ping(bare);
        QSslConfiguration::setDefaultConfiguration(usual);
        QCOMPARE(must(reply).bytes, "PONG");
    }

    void refusedCertificateNeverHearsThePassword()
    {
        m_server.run("CONFIG", "RESETSTAT");
        Login doubting = login();
        doubting.endpoint.tls->caFile = m_files.path("stranger.crt");
        QCOMPARE(errorOf(ping(doubting)).kind, ErrorKind::Unreachable);
        QVERIFY(!m_server.run("INFO", "commandstats").bytes.contains("hello"));

        doubting.endpoint.tls->verifies = false;
        QCOMPARE(must(ping(doubting)).bytes, "PONG");
        QVERIFY(m_server.run("INFO", "commandstats").bytes.contains("hello"));
    }

    void nameMustMatch()
    {
        Login named = login();
        named.endpoint.tls->serverName = "other.test";
        VERIFY_CONTAINS(errorOf(ping(named)).cause, "redis.test");
        VERIFY_CONTAINS(errorOf(ping(named)).cause, "not for other.test");
        named.endpoint.tls->serverName = "redis.test";
        QCOMPARE(must(ping(named)).bytes, "PONG");
    }

    void expiredCertificateIsNamed()
    {
        const int port = unusedPort();
        const TestServer server(m_files.serverSettings(port, false, "expired"));
        QTRY_VERIFY(!ping(m_files.withTls(server.adminLogin(), port)));
        VERIFY_CONTAINS(errorOf(ping(m_files.withTls(server.adminLogin(), port))).cause, "has expired");
    }

    void serverNameIsSent_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<QByteArray>("sent");
        QTest::newRow("the host") << QString() << QByteArray("localhost");
        QTest::newRow("another") << "redis.test" << QByteArray("redis.test");
    }

    void serverNameIsSent()
    {
        QFETCH(QString, given);
        QFETCH(QByteArray, sent);
        QTcpServer listener;
        QVERIFY(listener.listen(QHostAddress::LocalHost));
        Login named = m_files.withTls(m_server.adminLogin(), listener.serverPort());
        named.endpoint.host = "localhost";
        named.endpoint.tls->serverName = given;
        Client client(named, {});
        TaskSlot opening;
        opening.start(client.open(), [](const Result<Done>&) {});
        QTRY_VERIFY(listener.hasPendingConnections());
        QTcpSocket* caller = listener.nextPendingConnection();
        QByteArray greeting;
        QTRY_VERIFY((greeting += caller->readAll()).contains(sent));
    }

    void clientCertificatesOfBothKinds()
    {
        QCOMPARE(must(ping(mutualLogin("rsa"))).bytes, "PONG");
        QCOMPARE(must(ping(mutualLogin("ec"))).bytes, "PONG");

        Login joined = mutualLogin("ec");
        joined.endpoint.tls->certificateFile = writeFile(
            m_files.path("both.pem"), contentOf(m_files.path("ec.key")) + contentOf(m_files.path("ec.crt")));
        joined.endpoint.tls->keyFile.clear();
        QCOMPARE(must(ping(joined)).bytes, "PONG");
    }

    void missingOrForeignClientCertificateIsNamed()
    {
        VERIFY_CONTAINS(errorOf(ping(mutualLogin({}))).message(), "may need a client certificate");
        VERIFY_CONTAINS(errorOf(ping(mutualLogin("stranger"))).message(), "trusts the CA");
    }

    void lockedKeyNeedsItsPassphrase()
    {
        Login locked = mutualLogin("ec");
        locked.endpoint.tls->keyFile = m_files.path("locked.key");
        VERIFY_CONTAINS(errorOf(ping(locked)).cause, "needs a passphrase");
        locked.keyPassphrase = "wrong";
        VERIFY_CONTAINS(errorOf(ping(locked)).cause, "The passphrase does not decrypt");
        locked.keyPassphrase = TlsFiles::passphrase;
        QCOMPARE(must(ping(locked)).bytes, "PONG");
    }

    void wrongFilesAreNamed()
    {
        Login wrong = mutualLogin("ec");
        wrong.endpoint.tls->keyFile = m_files.path("rsa.key");
        VERIFY_CONTAINS(errorOf(ping(wrong)).cause, "rsa.key holds no key for the client certificate");
        wrong.endpoint.tls->keyFile = m_files.path("server.key");
        VERIFY_CONTAINS(errorOf(ping(wrong)).remedy, "the key belongs to the client certificate");
        wrong.endpoint.tls->caFile = m_files.path("ca.key");
        VERIFY_CONTAINS(errorOf(ping(wrong)).cause, "ca.key holds no certificate");
        wrong.endpoint.tls->caFile = m_files.path("none.crt");
        QCOMPARE(errorOf(ping(wrong)).kind, ErrorKind::BadInput);
    }

    void eachKindOfPortSuggestsTheOther()
    {
        // With this patience, only a real answer ends the wait before the test's own limit.
        Login secure = m_files.withTls(m_server.adminLogin(), m_server.process().port());
        secure.timeout = std::chrono::hours(1);
        VERIFY_CONTAINS(errorOf(ping(secure)).remedy.toLower(), "switch tls off");

        Login plain = m_server.adminLogin();
        plain.endpoint.port = m_port;
        plain.timeout = std::chrono::hours(1);
        VERIFY_CONTAINS(errorOf(ping(plain)).remedy, "need TLS");
    }
};

SCORELINE_TEST(TlsTest);

} // namespace scoreline

#include "tls_test.moc"
