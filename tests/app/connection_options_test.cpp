#include "models/base/store/locations.h"
#include "models/indexes/migration/shell_line.h"
#include "models/server/profiles/endpoint_text.h"
#include "models/server/profiles/profile.h"
#include "tests/support/checks.h"
#include "tests/support/program_runner.h"
#include "tests/support/sentinel_set.h"
#include "tests/support/ssh_server.h"
#include "tests/support/test_paths.h"
#include "tests/support/tls_files.h"

namespace scoreline {

using namespace indexes;

namespace {

CliRun cli(const QStringList& words, const Secrets& secrets = {})
{
    return runWithSecrets("scoreline-cli", QStringList{"--json"} + words, secrets);
}

CliRun keysAt(const Login& login)
{
    return cli(optionsFor(login.endpoint) + QStringList{"keys"}, secretsOf(login));
}

QString keysIn(const CliRun& run)
{
    return run.column("keys", "key") + run.errors;
}

const char* const theKey = R"(["orders"])";

} // namespace

class ConnectionOptionsTest : public QObject {
    Q_OBJECT

private slots:
    void init() { QFile::remove(ProfileStore::defaultPath()); }

    void reachesASocketAndTls()
    {
        const TlsFiles files;
        const int port = unusedPort();
        const QString socket = files.path("redis.sock");
        TestServer server(files.serverSettings(port, true) + QStringList{"unixsocket " + socket});
        server.run("ZADD", "orders", 1, "a");
        QCOMPARE(keysIn(cli({"keys", "-s", socket, "--user", "admin"}, secretsOf(server.adminLogin()))),
                 theKey);
        QCOMPARE(keysIn(cli({"keys", "-u", "unix://admin:secret-of-the-admin@" + socket})), theKey);

        const QStringList url{"keys",
                              "-u",
                              "rediss://admin:secret-of-the-admin@127.0.0.1:" + QString::number(port),
                              "--cert",
                              files.path("ec.crt"),
                              "--key",
                              files.path("locked.key")};
        const QStringList trusting = url + QStringList{"--cacert", files.path("ca.crt")};
        const Secrets passphrase{{Secret::KeyPassphrase, TlsFiles::passphrase}};
        QCOMPARE(keysIn(cli(trusting + QStringList{"--sni", "redis.test"}, passphrase)), theKey);
        VERIFY_CONTAINS(cli(trusting + QStringList{"--sni", "other.test"}, passphrase).errors,
                        "not for other.test");
        VERIFY_CONTAINS(cli(trusting).errors, "set SCORELINE_KEY_PASSPHRASE");
        QCOMPARE(cli(url, passphrase).failure(), "4 connection");
        VERIFY_CONTAINS(keysIn(cli(url + QStringList{"--insecure"}, passphrase)),
                        theKey + QString("scoreline-cli: The server's certificate is not verified"));
    }

    void reachesASentinelsPrimaryThroughSshAndAMap()
    {
        const SshServer ssh;
        SentinelSet set;
        set.first().run("ZADD", "orders", 1, "a");
        Login login = set.login();
        login.endpoint.sshDestination = "bastion";
        const QString primary = set.first().adminLogin().endpoint.address();
        const QString mapped = "localhost:" + QString::number(set.first().process().port());
        login.endpoint.addressMap = {must(parseAddressMapping("10.0.0.5=localhost")),
                                     must(parseAddressMapping(primary + u'=' + mapped))};
        QCOMPARE(keysIn(keysAt(login)), theKey);
        QVERIFY(ssh.invocations().contains("-W " + mapped.toUtf8()));

        const QString line = shellLine(*TestSession(login), {"keys"});
        VERIFY_CONTAINS(
            line, "--ssh bastion --sentinel shop --sentinel-user watcher --map 10.0.0.5=localhost --map " +
                      primary);
        QVERIFY(!line.contains("secret-of"));

        login.sentinelPassword.clear();
        const CliRun refused = keysAt(login);
        QCOMPARE(refused.failure(), "3 login");
        VERIFY_CONTAINS(refused.errors, "SCORELINE_SENTINEL_AUTH");
    }

    void badOptionsAreRefused()
    {
        const QString port = QString::number(unusedPort());
        for (const QStringList& words : QList<QStringList>{{"--ssh", ""},
                                                           {"--sentinel-user", "u"},
                                                           {"--map", "a"},
                                                           {"--key", "k"},
                                                           {"-s", "/nowhere/s", "--tls"}}) {
            QCOMPARE(cli(QStringList{"keys", "-p", port} + words).failure(), "2 bad-input");
        }
        VERIFY_CONTAINS(cli({"keys", "--profile", "any", "--insecure"}).errors, "both given");
    }

    void aProfileIsAddedUsedAndRemoved()
    {
        TestServer server;
        const Secrets secrets = secretsOf(server.adminLogin());
        const QStringList add = QStringList{"profile", "add", "Shop", "--colour", "red"} +
                                optionsFor(server.adminLogin().endpoint);
        const CliRun added = cli(add, secrets);
        QCOMPARE(added.fields({"secrets_saved"}), "[false]");
        VERIFY_CONTAINS(added.errors, "Secrets were not saved");
        QCOMPARE(cli(add, secrets).failure(), "2 bad-input");
        const QJsonObject listed = cli({"profile", "list"}).json()["profiles"].toArray().first().toObject();
        QCOMPARE(listed["port"].toInt(), server.process().port());
        QCOMPARE(listed["colour"].toString() + listed["user"].toString(), "redadmin");

        server.run("ZADD", "orders", 1, "a");
        QCOMPARE(cli({"keys", "--profile", "Shop"}).failure(), "3 login");
        QCOMPARE(keysIn(cli({"keys", "--profile", "Shop"}, secrets)), theKey);
        QCOMPARE(cli({"member", "add", "orders", "b", "2", "--profile", "Shop"}, secrets).failure(),
                 "3 read-only");
        QCOMPARE(cli({"profile", "remove", "Shop"}).status, 0);
        QCOMPARE(cli({"profile", "list"}).fields({"profiles"}), "[[]]");
        QCOMPARE(cli({"profile", "remove", "Shop"}).failure(), "2 bad-input");
    }

    void importPreviewsRenamesAndSkipsWhatIsThere()
    {
        const QStringList import{"profile", "import", sourcePath("tests/fixtures/connections/insight.json")};
        const CliRun preview = cli(import + QStringList{"--preview"});
        QCOMPARE(preview.fields({"source", "applied"}), R"(["Redis Insight",false])");
        QCOMPARE(preview.column("skipped", "name"), R"(["Broken"])");
        QVERIFY(!QFile::exists(ProfileStore::defaultPath()) && !QFile::exists(dataPath("certificates")));

        must(ProfileStore().save({.id = "a1", .name = "Orders"}));
        const CliRun imported = cli(import);
        QCOMPARE(imported.column("profiles", "name"), R"x(["Orders (2)","Küche"])x");
        QCOMPARE(imported.column("profiles", "read_only"), "[true,true]");
        VERIFY_CONTAINS(imported.errors, "Secrets were not saved");
        const Profile orders = must(ProfileStore().load()).named("Orders (2)").value();
        VERIFY_CONTAINS(contentOf(orders.endpoint.tls.value().caFile), "Q0E=");
        QCOMPARE(cli(import).fields({"profiles"}), "[[]]");

        const QString exported = dataPath("export.json");
        const CliRun before = cli({"profile", "export", "--output", exported});
        QCOMPARE(cli({"profile", "export"}).output, QString::fromUtf8(contentOf(exported)));
        QCOMPARE(cli({"profile", "export", "--output", ProfileStore::defaultPath()}).status, 2);
        QFile::remove(ProfileStore::defaultPath());
        VERIFY_CONTAINS(cli({"profile", "import", exported}).output, "password is not in the file");
        QCOMPARE(cli({"profile", "list"}).output, before.output);
        QVERIFY(!(preview.output + imported.output + allFileContents(qEnvironmentVariable("XDG_RUNTIME_DIR")))
                     .contains("secret-of"));
    }
};

SCORELINE_TEST(ConnectionOptionsTest);

} // namespace scoreline

#include "connection_options_test.moc"
