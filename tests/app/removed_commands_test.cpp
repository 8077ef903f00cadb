#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

namespace scoreline {
namespace {

QStringList without(const QStringList& commands)
{
    QStringList settings;
    for (const QString& command : commands) {
        settings.append("rename-command " + command + " \"\"");
    }
    return settings;
}

} // namespace

class RemovedCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void aServerWithoutHelloTakesAuth()
    {
        TestServer server(without({"HELLO"}));
        must(server.admin().open());
        QCOMPARE(server.admin().server().text(),
                 TestSession(TestServer().adminLogin())->client.server().text());
        QCOMPARE(runCli(server.adminLogin(), "-n 2 member add orders a 1").status, 0);
        QCOMPARE(server.run("EXISTS", "orders").integer, 0);
        const Login app = server.addUser("app", QStringLiteral("~* +select ") + typicalAppRules);
        QCOMPARE(runCli(app, "--json -n 2 show orders").column("rows", "member"), R"(["a"])");

        Login wrong = app;
        wrong.password = "hunter2";
        const CliRun refused = runCli(wrong, "--json keys");
        QCOMPARE(refused.failure(), "3 login");
        QVERIFY(!(refused.output + refused.errors).contains("hunter2"));
        const Login nobody{.endpoint = {.port = app.endpoint.port}};
        VERIFY_CONTAINS(runCli(nobody, "keys").errors, "needs a login");
        QCOMPARE(runCli(server.addUser("default", "~* +@all"), "keys").status, 0);
    }

    void aChangeOfRoleIsSeenWithoutHello()
    {
        TestServer primary;
        TestServer server(without({"HELLO"}));
        server.run("REPLICAOF", "127.0.0.1", primary.process().port());
        must(server.admin().checkHealth());
        QVERIFY(server.admin().server().isReplica);
    }

    void aRemovedCommandIsNamedAsSuch()
    {
        TestServer server(without({"CONFIG", "MEMORY"}));
        QCOMPARE(runCli(server.adminLogin(), "job add shop:scheduler a").status, 0);
        QCOMPARE(errorOf(server.admin().call(Command("CONFIG", "GET", "save"))).message(),
                 server.admin().endpoint().address() +
                     " does not have the command CONFIG GET. The server's operator has removed or renamed "
                     "it, as hosted services often do.");
        for (const char* line : {"doctor", "events --enable --for 1s"}) {
            const CliRun run = runCli(server.adminLogin(), line);
            const QString said = run.output + run.errors;
            QVERIFY2(said.contains("does not have the command") && !said.contains("6.2 or newer") &&
                         !said.contains("+config"),
                     qPrintable(said));
        }
        const QTemporaryDir folder;
        runCli(server.adminLogin(), "report shop:scheduler --output " + folder.filePath("report.html"));
        VERIFY_CONTAINS(contentOf(folder.filePath("report.html")), "the server has no MEMORY command");
        for (const char* line : {"window subjects shop:sch* --limit 5 --window 1m", "hot-keys --by memory"}) {
            VERIFY_CONTAINS(runCli(server.adminLogin(), line).output, "the server has no MEMORY command");
        }
    }
};

SCORELINE_TEST(RemovedCommandsTest);

} // namespace scoreline

#include "removed_commands_test.moc"
