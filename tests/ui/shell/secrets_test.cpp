#include "models/server/profiles/endpoint_text.h"
#include "tests/support/program_runner.h"
#include "tests/support/sentinel_set.h"
#include "tests/support/ssh_server.h"
#include "tests/support/tls_files.h"
#include "tests/ui/support/window_driver.h"

namespace scoreline {

using namespace workspace;

namespace {

/// Every secret here, right or wrong, starts with this.
const QByteArray planted = "secret-of";

} // namespace

class SecretsTest : public QObject {
    Q_OBJECT

    int run(const QString& program, const QStringList& words, const Login& login)
    {
        const CliRun done = runWithSecrets(program, words, secretsOf(login));
        m_seen += (done.output + done.errors).toUtf8();
        return done.status;
    }

    void useThePrograms(const Login& login, const QString& name, const QString& home)
    {
        const auto cli = [&](const QStringList& words) {
            return run("scoreline-cli", optionsFor(login.endpoint) + words, login);
        };
        QCOMPARE(cli({"profile", "add", name}), 0);
        QCOMPARE(run("scoreline-cli", {"--profile", name, "--json", "keys"}, login), 0);
        QCOMPARE(cli({"member", "add", "orders", name, "now"}), 0);
        QCOMPARE(cli({"sample", "orders", "--count", "1"}), 0);
        QCOMPARE(cli({"report", "orders", "--output", home + "/report.html"}), 0);
        QCOMPARE(cli({"job", "add", "jobs", name}), 0);
        QCOMPARE(cli({"job", "work", "jobs", "--until-empty", "--", "sh", "-c", "echo \"$0 $*\"; env"}), 0);
        QCOMPARE(run("scoreline",
                     optionsFor(login.endpoint) + QStringList{"orders", "--screenshot", home + "/window.png"},
                     login),
                 0);
        for (const Secret secret : allSecrets) {
            Secrets wrong = secretsOf(login);
            wrong[secret] = planted + "-a-wrong-login";
            if (appliesTo(secret, login.endpoint)) {
                QCOMPARE(run("scoreline-cli", {"--profile", name, "--json", "keys"}, loginWith({}, wrong)),
                         3);
            }
        }
    }

    void useTheWindow(WindowDriver& user, const Login& login, const QString& name)
    {
        const Profile profile = must(ProfileStore().load()).named(name).value();
        Secrets wrong = secretsOf(login);
        wrong[Secret::Password] = planted + "-a-wrong-login";
        user.connections().openProfile(profile, {.secrets = wrong});
        AWAIT(user.connections().session()->client.failure().has_value());
        m_seen += user.connections().session()->client.failure()->message().toUtf8();
        readTheScreen(user);
        errorOf(user.connections().passwords().keep(profile.id, secretsOf(login)));
        user.window().openWith("orders", {});
        user.connections().openProfile(profile, {});
        AWAIT(user.column("members", 1).contains(name));
        readTheScreen(user);
    }

    void readTheScreen(const WindowDriver& user)
    {
        for (const QWidget* widget : user.window().findChildren<QWidget*>()) {
            m_seen +=
                (widget->property("text").toString() + widget->toolTip() + widget->accessibleName()).toUtf8();
        }
    }

    void readTheLog(const LoggedBatch& batch)
    {
        for (const LoggedCommand& entry : batch.commands) {
            m_seen += (commandForRedisCli(entry.command) + entry.outcome).toUtf8();
        }
    }

    QByteArray m_seen;

private slots:
    void noneReachesAFileAStreamALogOrAChild()
    {
        const TlsFiles files;
        const int port = unusedPort();
        const TestServer server(files.serverSettings(port, true));
        Login withTls = files.withTls(server.adminLogin(), port, "ec");
        withTls.endpoint.tls->keyFile = files.path("locked.key");
        withTls.keyPassphrase = TlsFiles::passphrase;
        const SshServer ssh;
        const SentinelSet set;
        Login watched = set.login();
        watched.endpoint.sshDestination = "bastion";
        watched.keyPassphrase = TlsFiles::passphrase;
        QVERIFY(withTls.password.startsWith(planted) && withTls.keyPassphrase.startsWith(planted) &&
                watched.sentinelPassword.startsWith(planted));

        WindowDriver user;
        connect(&user.connections(), &ConnectionManager::sessionStarted, this, [&] {
            connect(&user.connections().session()->client.log(), &CommandLog::recorded, this,
                    &SecretsTest::readTheLog);
        });
        for (const auto& [name, login] : {std::pair{"secured", withTls}, std::pair{"watched", watched}}) {
            useThePrograms(login, name, user.home());
            QVERIFY2(!QTest::currentTestFailed(), m_seen.right(600).constData());
            useTheWindow(user, login, name);
        }
        QCOMPARE(run("scoreline-cli", {"profile", "export"}, watched), 0);

        m_seen += ssh.invocations() + allFileContents(user.home()) +
                  allFileContents(qEnvironmentVariable("XDG_RUNTIME_DIR"));
        for (const char* proof :
             {"SCORELINE_JOB_ID=watched", "-- bastion", "(redacted)", "report.html", "profiles.json"}) {
            QVERIFY2(m_seen.contains(proof), proof);
        }
        // Without the NULs, UTF-16 is found too.
        const qsizetype leak = m_seen.replace('\0', "").indexOf(planted);
        QVERIFY2(leak < 0, m_seen.mid(leak - 100, 200).constData());
    }
};

SCORELINE_TEST(SecretsTest);

} // namespace scoreline

#include "secrets_test.moc"
