#include "tests/support/test_registry.h"

#include <QMap>
#include <QTest>

namespace scoreline {
namespace {

QMap<QString, std::function<std::unique_ptr<QObject>()>>& registry()
{
    static QMap<QString, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

} // namespace

bool registerTest(const char* name, std::function<std::unique_ptr<QObject>()> make)
{
    registry().insert(name, std::move(make));
    return true;
}

int runChosenTest()
{
    QStringList arguments = QCoreApplication::arguments();
    if (!registry().contains(arguments.value(1))) {
        qWarning("Name one of these test classes: %s", qPrintable(registry().keys().join(", ")));
        return 2;
    }
    const std::unique_ptr<QObject> test = registry().value(arguments.takeAt(1))();
    return QTest::qExec(test.get(), arguments);
}

PrivateHome::PrivateHome()
{
    qputenv("XDG_CONFIG_HOME", m_folder.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", m_folder.filePath("data").toUtf8());
    qputenv("XDG_RUNTIME_DIR", m_folder.path().toUtf8());
    qunsetenv("REDISCLI_AUTH");
    // Tests of the keychain and of notifications start this program again inside a session bus of their own.
    if (!qEnvironmentVariableIsSet("SCORELINE_TEST_OWNS_BUS")) {
        qputenv("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + m_folder.filePath("no-bus").toUtf8());
    }
}

} // namespace scoreline
