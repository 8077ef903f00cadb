#include "app/secrets/system_keychain.h"
#include "models/core/platform.h"
#include "tests/support/checks.h"

#include <QDBusConnection>
#include <QDBusConnectionInterface>
#include <QDirIterator>
#include <QProcess>
#include <QScopeGuard>

namespace scoreline {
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

} // namespace

class KeychainTest : public QObject {
    Q_OBJECT

private slots:
    void withoutASecretServiceThePasswordStaysInMemory()
    {
        SystemKeychain keychain;
        Passwords passwords(keychain);
        VERIFY_CONTAINS(errorOf(passwords.keep("profile", password)).remedy, "stays in memory");
        QCOMPARE(must(passwords.find("profile")), password);
        QCOMPARE(errorOf(Passwords(keychain).find("profile")).kind, ErrorKind::LoginRefused);
        QVERIFY(!passwordIsInAFile());
    }

    void realSecretServiceKeepsThePassword()
    {
        if (!qEnvironmentVariableIsSet("SCORELINE_TEST_OWNS_BUS")) {
            repeatOnAPrivateBus();
            return;
        }
        QProcess keyring;
        endWithThisProgram(keyring);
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
        must(Passwords(keychain).keep("profile", "an older one"));
        must(Passwords(keychain).keep("profile", password));
        QCOMPARE(must(Passwords(keychain).find("profile")), password);
        QVERIFY(!passwordIsInAFile());

        must(keychain.write("binary", QByteArray("\xff\0z", 3)));
        QCOMPARE(must(keychain.read("binary")), QByteArray("\xff\0z", 3));

        must(Passwords(keychain).forget("profile"));
        QCOMPARE(errorOf(Passwords(keychain).find("profile")).message(),
                 "The keychain does not have this profile's password. Enter the password again.");
    }
};

SCORELINE_TEST(KeychainTest);

} // namespace scoreline

#include "keychain_test.moc"
