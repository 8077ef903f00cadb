#include "models/base/platform/platform.h"
#include "models/server/profiles/endpoint_text.h"
#include "tests/support/sentinel_set.h"
#include "tests/support/test_paths.h"
#include "tests/support/tls_files.h"
#include "tests/ui/support/window_driver.h"
#include "ui/shell/workspace/workspace_widget.h"

#include <QApplication>
#include <QClipboard>
#include <QLineEdit>
#include <QPlainTextEdit>

#include <ctime>

namespace scoreline {

using namespace shell;

class TypedInputTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    std::unique_ptr<WindowDriver> m_user;

    static QString place(int port) { return "admin:secret-of-the-admin@127.0.0.1:" + QString::number(port); }

    void pasteUrl(const QString& url)
    {
        m_user->find<QLineEdit>("url")->clear();
        QApplication::clipboard()->setText(url);
        QTest::keyClick(m_user->find("url"), Qt::Key_V, Qt::ControlModifier);
    }

    QString plainText(const char* name) { return m_user->find<QPlainTextEdit>(name)->toPlainText(); }

    void runInConsole(const QString& lines)
    {
        AWAIT(m_user->shows("bottomTabs"));
        auto* workspace = m_user->window().findChild<WorkspaceWidget*>();
        workspace->showConsole();
        workspace->console().setInput(lines);
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Return);
    }

private slots:
    void initTestCase()
    {
        qputenv("TZ", "UTC");
        tzset();
    }

    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "orders", "1609372799999", "before", "1609372800000", "first", "1609459199999",
                      "last", "1609459200000", "after");
        m_user = std::make_unique<WindowDriver>();
    }

    void cleanup() { m_user.reset(); }

    void allowingWritesLastsForTheConnection()
    {
        const Login login = m_server->adminLogin();
        must(ProfileStore().save({.id = "a1", .name = "Shop", .endpoint = login.endpoint}));
        const auto open = [&] {
            m_user->connections().openProfile(must(ProfileStore().load()).profiles.first(),
                                              {.secrets = secretsOf(login)});
            AWAIT_EQUAL(m_user->text("mode"), QString("Read-only in all keys"));
        };
        open();
        m_user->choose("mode", "Allow writes");
        QCOMPARE(m_user->text("mode"), "Writes allowed in all keys");
        QVERIFY(must(ProfileStore().load()).profiles.first().policy.readOnly);
        m_user->choose("server", "Connections");
        QVERIFY(!m_user->find("allowWrites")->property("checked").toBool());
        m_user->click("cancel");
        open();
    }

    void aPastedUrlBringsItsOptions()
    {
        const TlsFiles files;
        const int port = unusedPort();
        TestServer server(files.serverSettings(port));
        m_user->choose("server", "Connections");
        pasteUrl("redis://" + place(port) + "?starttls=1");
        VERIFY_CONTAINS(m_user->text("notice"), "option starttls is not known");
        pasteUrl("REDIS_URL=\"redis://" + place(port) +
                 "?db=2&ssl=true&family=0&ssl_ca_certs=" + files.path("ca.crt") + "\"");
        QCOMPARE(m_user->text("database"), "2");
        m_user->click("test");
        AWAIT_TEXT(m_user->text("notice"), "certificate verified");
    }

    void aPastedUrlBringsItsSentinel()
    {
        SentinelSet set;
        m_user->choose("server", "Connections");
        pasteUrl("redis+sentinel://" + place(set.login().endpoint.port) +
                 "/shop?sentinel_username=watcher&sentinel_password=" + SentinelSet::sentinelPassword);
        m_user->click("test");
        AWAIT_TEXT(m_user->text("notice"),
                   "current primary is " + set.first().adminLogin().endpoint.address());
        pasteUrl("redis://" + place(m_server->process().port()));
        m_user->click("connect");
        AWAIT_TEXT(m_user->keyRows().join(u' '), "orders");
    }

    void anImportedEnvFileKeepsTlsAndItsDatabase()
    {
        const QString file =
            writeFile(m_user->home() + "/.env", "REDIS_URL=redis://cache.example.test\n"
                                                "REDIS_TLS=true\nREDIS_DB=3\nREDIS_PASSWORD=pw\n");
        m_user->choose("server", "Connections");
        m_user->click("importProfiles");
        m_user->chooseFile(file);
        m_user->click("importChosen");
        AWAIT_TEXT(m_user->text("notice"), "imported as read-only: 1");
        QCOMPARE(optionsFor(must(ProfileStore().load()).profiles.first().endpoint).join(u' '),
                 "-h cache.example.test -p 6379 -n 3 --tls");
    }

    void aPasswordLeavesTheProcessList()
    {
        QProcess program;
        killWithParent(program);
        program.start(programPath("scoreline"), {"-u", "redis://" + place(m_server->process().port())});
        AWAIT(m_server->run("CLIENT", "LIST").bytes.count('\n') > 1);
        const QByteArray listed = contentOf(QStringLiteral("/proc/%1/cmdline").arg(program.processId()));
        program.kill();
        program.waitForFinished();
        QVERIFY2(listed.contains("-u") && !listed.contains("secret-of"), listed);
    }

    void aRangeEndsWithItsLastDay()
    {
        m_user->open(m_server->adminLogin(), {}, "orders");
        AWAIT_EQUAL(m_user->column("members", 1).size(), 4);
        m_user->enter("goTo", "31 Dec 2020 to 2020-12-31");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"first", "last"});
        m_user->enter("goTo", "03/04/2020 to today");
        AWAIT_TEXT(m_user->text("notice"), "the day or the month could come first");
    }

    void aRuleTakesWordsAndGroupedDigits()
    {
        m_user->open(m_server->adminLogin(), {}, "shop:ratelimit:ann", "window");
        m_user->type("limit", "10,000");
        m_user->enter("window", "5 minutes");
        AWAIT_TEXT(m_user->text("banner"), "0 of 10,000 used");
    }

    void joinedLinesAreShownBeforeTheyRun()
    {
        m_server->run("MSET", "k", "old", "a", "kept", "exec", "kept");
        m_user->open(m_server->adminLogin(), {.readOnly = false}, "orders");
        const QString call = "docker exec -e REDISCLI_AUTH=hunter2 box redis-cli --user app ";
        runInConsole(call + "DEL k" + call + "ZADD k 1 a");
        AWAIT_TEXT(m_user->text("consoleProblem"), "nothing has run");
        QCOMPARE(plainText("consoleInput"), "DEL k\nZADD k 1 a");
        QCOMPARE(m_server->run("GET", "k").bytes, "old");
        QTest::keyClick(m_user->find("consoleInput"), Qt::Key_Return);
        AWAIT(plainText("transcript").count("(integer) 1") == 2);
        QCOMPARE(m_server->members("k"), Names{"a"});
        QCOMPARE(m_server->run("EXISTS", "a", "exec").integer, 2);
        QVERIFY(!plainText("transcript").contains("hunter2"));
    }

    void aLineForAnotherDatabaseDoesNotRunHere()
    {
        m_user->open(m_server->adminLogin(), {.readOnly = false}, "orders");
        runInConsole("redis-cli -n 3 DEL orders");
        AWAIT_TEXT(m_user->text("consoleProblem"), "names another server or database");
        QCOMPARE(plainText("consoleInput"), "DEL orders");
        QCOMPARE(m_server->run("ZCARD", "orders").integer, 4);
    }

    void aRemovedMemoryCommandIsNotBlamedOnTheAcl()
    {
        TestServer server({R"(rename-command MEMORY "")"});
        server.run("ZADD", "orders", "1609372800000", "a");
        m_user->open(server.adminLogin(), {}, "orders");
        AWAIT_TEXT(m_user->text("inspector"), "Memory: unknown: the server has no MEMORY command");
        m_user->clickTab("views", "History");
        AWAIT_TEXT(m_user->text("memoryChart"), "unknown: the server has no MEMORY command");
    }

    void aMistypedCommandGetsASuggestion()
    {
        for (const Policy& policy :
             {Policy{.readOnly = false, .scope = {"orders"}}, Policy(), Policy{.readOnly = false}}) {
            m_user = std::make_unique<WindowDriver>();
            m_user->open(m_server->adminLogin(), policy, "orders");
            runInConsole("ZADDD foo");
            AWAIT_TEXT(plainText("transcript"), "Did you mean ZADD?");
            QVERIFY(!plainText("transcript").contains("scope"));
        }
    }

    void aServerWithoutHelloOpens()
    {
        TestServer server({R"(rename-command HELLO "")"});
        server.run("ZADD", "orders", 1, "a");
        m_user->open(server.adminLogin(), {}, "orders");
        AWAIT_EQUAL(m_user->column("members", 1), QStringList{"a"});
    }
};

SCORELINE_TEST(TypedInputTest);

} // namespace scoreline

#include "typed_input_test.moc"
