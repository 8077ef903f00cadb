#include "models/server/profiles/endpoint_text.h"
#include "models/server/profiles/profile.h"
#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/sentinel_set.h"
#include "tests/support/tls_files.h"

#include <QScopeGuard>

namespace scoreline {
namespace {

const char* const onlyKey = R"(["orders"])";
const char* const password = "secret-of-the-admin";

CliRun jsonCli(const QStringList& words, const Secrets& secrets = {})
{
    return runWithSecrets("scoreline-cli", QStringList{"--json"} + words, secrets);
}

QString keysWith(const QStringList& words, const Secrets& secrets = {})
{
    const CliRun run = jsonCli(QStringList{"keys"} + words, secrets);
    return run.column("keys", "key") + run.errors;
}

[[nodiscard]] auto setVariable(const char* name, const QString& value)
{
    const QByteArray before = qgetenv(name);
    qputenv(name, value.toUtf8());
    return qScopeGuard([name, before] { before.isEmpty() ? qunsetenv(name) : qputenv(name, before); });
}

} // namespace

class LoginFormsTest : public QObject {
    Q_OBJECT

    TlsFiles m_files;
    int m_tlsPort = unusedPort();
    TestServer m_server{m_files.serverSettings(m_tlsPort) + QStringList{"unixsocket " + m_files.path("s")}};

    QStringList address() { return optionsFor(m_server.adminLogin().endpoint); }
    static QString place(int port) { return QStringLiteral("admin:%1@127.0.0.1:%2").arg(password).arg(port); }

private slots:
    void initTestCase()
    {
        m_server.run("ZADD", "orders", 1, "a");
        Login third = m_server.adminLogin();
        third.endpoint.database = 3;
        must(TestSession(third)->client.call(Command("ZADD", "third", 1, "a")));
    }

    void urlsAreTakenAsApplicationsWriteThem()
    {
        const QString plain = "redis://" + place(m_server.process().port());
        QCOMPARE(keysWith({"-u", "REDIS_URL=\"" + plain + "?family=0\""}), onlyKey);
        QCOMPARE(keysWith({"-u", plain + "?db=3"}), R"(["third"])");
        QCOMPARE(keysWith({"-u", "redis+socket://admin:secret-of-the-admin@" + m_files.path("s")}), onlyKey);
        const QString authority = m_files.path("ca.crt");
        QCOMPARE(keysWith({"-u", "tls://" + place(m_tlsPort), "--cacert", authority}), onlyKey);
        QCOMPARE(keysWith({"-u", "redis://" + place(m_tlsPort) + "?ssl=true&ssl_ca_certs=" + authority,
                           "--sni", "redis.test"}),
                 onlyKey);
        VERIFY_CONTAINS(keysWith({"-u", "rediss://" + place(m_tlsPort) + "?ssl_cert_reqs=required"}),
                        "certificate of the CA");
        QCOMPARE(jsonCli({"keys", "-u", plain + "?starttls=1"}).failure(), "2 bad-input");
    }

    void aSentinelsUrlLeadsToThePrimary()
    {
        SentinelSet set;
        set.first().run("ZADD", "orders", 1, "a");
        const QString sentinel = place(set.login().endpoint.port);
        QCOMPARE(keysWith({"-u", "redis+sentinel://" + sentinel + "/shop?sentinel_username=watcher" +
                                     "&sentinel_password=" + SentinelSet::sentinelPassword}),
                 onlyKey);
        QCOMPARE(
            keysWith({"-u", "sentinel://" + sentinel, "--sentinel", "shop", "--sentinel-user", "watcher"},
                     {{Secret::SentinelPassword, SentinelSet::sentinelPassword}}),
            onlyKey);
    }

    void redisClisOptionsWork()
    {
        const Secrets wrong{{Secret::Password, "wrong"}};
        QCOMPARE(keysWith(address() << "-c"
                                    << "-a" << password << "--no-auth-warning",
                          wrong),
                 onlyKey);
        VERIFY_CONTAINS(keysWith(address() << "--pass" << password),
                        onlyKey + QString("scoreline-cli: A password on the command line"));
        const auto variable = setVariable("VALKEYCLI_AUTH", password);
        QCOMPARE(keysWith(address()), onlyKey);
        VERIFY_CONTAINS(jsonCli(address() << "job"
                                          << "work"
                                          << "q"
                                          << "--until-empty"
                                          << "sh"
                                          << "-c"
                                          << "true")
                            .errors,
                        "Put -- before the program.");
    }

    void authoritiesComeFromAFolderOrTheEnvironment()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("notes.txt"), "no certificate");
        const QStringList url{"-u", "rediss://" + place(m_tlsPort)};
        const QStringList withFolder = url + QStringList{"--cacertdir", folder.path()};
        VERIFY_CONTAINS(keysWith(withFolder), "holds no certificate");
        QFile::copy(m_files.path("ca.crt"), folder.filePath("ca.pem"));
        QCOMPARE(keysWith(withFolder), onlyKey);
        for (const auto& [name, value] :
             {std::pair{"SSL_CERT_FILE", m_files.path("ca.crt")}, std::pair{"SSL_CERT_DIR", folder.path()}}) {
            const auto variable = setVariable(name, value);
            QCOMPARE(keysWith(url), onlyKey);
            VERIFY_CONTAINS(keysWith(url + QStringList{"--cacert", m_files.path("stranger.crt")}),
                            "was refused");
        }
    }

    void anEnvFileGivesTlsAndItsDatabase()
    {
        const QString file = writeFile(m_files.path(".env"),
                                       "REDIS_URL=redis://admin:@127.0.0.1:" + QByteArray::number(m_tlsPort) +
                                           "\nREDIS_TLS=true\nREDIS_DB=3\nREDIS_CA_CERT=ca.crt\n"
                                           "REDIS_PASSWORD=secret-of-the-admin\n");
        const CliRun imported = jsonCli({"profile", "import", file});
        QCOMPARE(imported.column("profiles", "tls_verified") + imported.column("profiles", "database"),
                 "[true][3]");
        QCOMPARE(keysWith({"--profile", must(ProfileStore().load()).profiles.first().name},
                          {{Secret::Password, password}}),
                 R"(["third"])");
    }
};

SCORELINE_TEST(LoginFormsTest);

} // namespace scoreline

#include "login_forms_test.moc"
