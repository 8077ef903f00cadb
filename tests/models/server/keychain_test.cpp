#include "app/secrets/system_keychain.h"
#include "models/base/platform/platform.h"
#include "tests/support/checks.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QDirIterator>
#include <QProcess>
#include <QScopeGuard>

namespace scoreline {

using namespace app;

namespace {

const char* const password = "a/b:c@d#e%f g";

bool secretServiceIsUp()
{
    return QDBusConnection::sessionBus().interface()->isServiceRegistered("org.freedesktop.secrets");
}

/// Whether any file of this test's private home holds the password as it is.
bool passwordIsInAFile()
{
    QDirIterator files(qEnvironmentVariable("XDG_RUNTIME_DIR"), QDir::Files | QDir::Hidden,
                       QDirIterator::Subdirectories);
    while (files.hasNext()) {
        if (contentOf(files.next()).contains(password)) {
            return true;
        }
    }
    return false;
}

/// Runs the current test function again, in a process with a session bus and a home of its own.
void repeatOnAPrivateBus()
{
    const QTemporaryDir home;
    QProcessEnvironment environment;
    environment.insert("PATH", qEnvironmentVariable("PATH"));
    environment.insert("LANG", "C.UTF-8");
    environment.insert("HOME", home.path());
    environment.insert("XDG_RUNTIME_DIR", home.path());
    environment.insert("SCORELINE_TEST_OWNS_BUS", "1");
    QProcess inner;
    inner.setProcessEnvironment(environment);
    inner.setProcessChannelMode(QProcess::MergedChannels);
    inner.start("dbus-run-session", {"--", QCoreApplication::applicationFilePath(), "KeychainTest",
                                     QTest::currentTestFunction()});
    QVERIFY2(inner.waitForFinished(60'000), qPrintable(inner.errorString()));
    QVERIFY2(inner.exitStatus() == QProcess::NormalExit && inner.exitCode() == 0,
             inner.readAll().constData());
}

/// A real keychain cannot be made to refuse changes for a while without a person at its prompt.
struct LockableKeychain : Keychain {
    Task<std::optional<QByteArray>> read(QString entry) override
    {
        co_return entries.contains(entry) ? std::optional(entries[entry]) : std::nullopt;
    }

    Task<Done> write(QString entry, QByteArray secret) override
    {
        co_await access;
        entries[entry] = secret;
        co_return Done{};
    }

    Task<Done> erase(QString entry) override
    {
        co_await access;
        entries.remove(entry);
        co_return Done{};
    }

    QMap<QString, QByteArray> entries;
    Result<Done> access;
};

} // namespace

class KeychainTest : public QObject {
    Q_OBJECT

private slots:
    void withoutASecretServiceThePasswordStaysInMemory()
    {
        SystemKeychain keychain;
        Passwords passwords(keychain);
        VERIFY_CONTAINS(errorOf(passwords.keep("profile", {{Secret::Password, password}})).remedy,
                        "stays in memory");
        QCOMPARE(must(passwords.find("profile")), password);
        QCOMPARE(errorOf(Passwords(keychain).find("profile")).kind, ErrorKind::LoginRefused);
        QVERIFY(!passwordIsInAFile());
    }

    void aSecretThatCouldNotBeReplacedIsNeverUsedAgain()
    {
        LockableKeychain keychain;
        must(Passwords(keychain).keep("moved", {{Secret::Password, "old"},
                                                {Secret::SentinelPassword, "old"},
                                                {Secret::KeyPassphrase, "phrase"}}));
        keychain.access = fail(ErrorKind::Storage, "It is locked.");
        const Secrets forNewAddress{{Secret::Password, "new"}, {Secret::SentinelPassword, "new"}};
        QCOMPARE(errorKindOf(Passwords(keychain).keep("moved", forNewAddress)), ErrorKind::Storage);

        keychain.access = Done{};
        QCOMPARE(errorKindOf(Passwords(keychain).find("moved")), ErrorKind::LoginRefused);
        QCOMPARE(errorKindOf(Passwords(keychain).find("moved", Secret::SentinelPassword)),
                 ErrorKind::LoginRefused);
        QCOMPARE(must(Passwords(keychain).find("moved", Secret::KeyPassphrase)), "phrase");

        must(Passwords(keychain).keep("moved", forNewAddress));
        QCOMPARE(must(Passwords(keychain).find("moved")), "new");
        QCOMPARE(must(Passwords(keychain).find("moved", Secret::SentinelPassword)), "new");
    }

    void realSecretServiceKeepsThePassword()
    {
        if (!qEnvironmentVariableIsSet("SCORELINE_TEST_OWNS_BUS")) {
            repeatOnAPrivateBus();
            return;
        }
        QProcess keyring;
        killWithParent(keyring);
        keyring.start("gnome-keyring-daemon", {"--foreground", "--unlock", "--components=secrets"});
        const auto stop = qScopeGuard([&] {
            keyring.terminate();
            keyring.waitForFinished();
        });
        keyring.write("test");
        keyring.closeWriteChannel();
        QTRY_VERIFY_WITH_TIMEOUT(secretServiceIsUp(), 20'000);

        // Each Passwords stands for a new start of the program.
        SystemKeychain keychain;
        must(Passwords(keychain).keep("profile", {{Secret::Password, "an older one"}}));
        must(Passwords(keychain).keep("profile",
                                      {{Secret::Password, password}, {Secret::KeyPassphrase, "phrase"}}));
        QCOMPARE(must(Passwords(keychain).find("profile", Secret::KeyPassphrase)), "phrase");
        // The entry that earlier releases wrote.
        QCOMPARE(must(keychain.read("profile")), QByteArray(password));
        QCOMPARE(must(Passwords(keychain).find("profile")), password);
        QVERIFY(!passwordIsInAFile());

        must(keychain.write("binary", QByteArray("\xff\0z", 3)));
        QCOMPARE(must(keychain.read("binary")), QByteArray("\xff\0z", 3));

        must(Passwords(keychain).forget(
            {.id = "profile", .needs = {Secret::Password, Secret::KeyPassphrase}}));
        VERIFY_CONTAINS(errorOf(Passwords(keychain).find("profile", Secret::KeyPassphrase)).cause,
                        "key passphrase");
        QCOMPARE(errorOf(Passwords(keychain).find("profile")).message(),
                 "The keychain does not have this profile's password. Enter the password again.");
    }
};

SCORELINE_TEST(KeychainTest);

} // namespace scoreline

#include "keychain_test.moc"
