#include "models/history/sample_store.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QJsonDocument>
#include <QProcess>

namespace scoreline {

using namespace history;

class HistoryCommandsTest : public QObject {
    Q_OBJECT

private:
    CliRun json(const QString& line) { return runCli(m_app, line + " --json"); }

    qsizetype storedSamples(const QString& key)
    {
        return json("history " + key).json()["samples"].toArray().size();
    }

    void startSampling(QProcess& process, const QStringList& arguments,
                       const QString& interval = "10ms") const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDISCLI_AUTH", QString::fromUtf8(m_app.password));
        process.setProcessEnvironment(environment);
        process.start(programPath("scoreline-cli"),
                      QStringList{"-h", m_app.endpoint.host, "-p", QString::number(m_app.endpoint.port),
                                  "--user", m_app.endpoint.user, "sample", "--every", interval} +
                          arguments);
    }

    TestServer m_server;
    Login m_app = m_server.addUser("app", QString("~* ") + typicalAppRules);
    std::optional<QTemporaryDir> m_data;

private slots:
    void init()
    {
        qputenv("XDG_DATA_HOME", m_data.emplace().path().toUtf8());
        m_server.run("ZADD", "a:1", 1, "x");
        m_server.run("ZADD", "a:2", 1, "x", 2, "y");
        m_server.run("ZADD", "b", 1, "x", 2, "y", 3, "z");
    }

    void watchListIsKeptAndSampled()
    {
        QCOMPARE(json("watch add b --match a:*").fields({"changed"}), "[2]");
        QCOMPARE(json("watch add b").fields({"changed"}), "[0]");
        QCOMPARE(json("watch list").column("watches", "glob"), "[true,false]");
        const CliRun run = json("sample --watched");
        QCOMPARE(run.column("samples", "key"), R"(["b","a:1","a:2"])");
        QCOMPARE(run.column("samples", "server_used_bytes"), "[null,null,null]");
        QCOMPARE(json("watch remove --match a:*").fields({"changed"}), "[1]");
        QCOMPARE(json("sample --watched --match a:2").column("samples", "members"), "[3,2]");
    }

    void historyPrintsWhatWasSampled()
    {
        QCOMPARE(json("sample b --every 10ms --count 2").status, 0);
        QCOMPARE(json("history b --from now-1h").column("samples", "members"), "[3,3]");
        QCOMPARE(json("history b --to now-1h").column("samples", "members"), "[]");
        const QStringList csv = runCli(m_app, "history b --csv").output.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(csv.size(), 3);
        QCOMPARE(csv[1].split(',').value(csv[0].split(',').indexOf("members")), "3");
        VERIFY_CONTAINS(runCli(m_app, "history b").output, "Members");
    }

    void badInputIsRefused()
    {
        for (const QString& line :
             QStringList{"history b --from 5", "history b --from now --to now-1h", "history b --csv",
                         "watch add", "sample", "watch add " + QString(5000, u'k')}) {
            QCOMPARE(json(line).status, 2);
        }
        QCOMPARE(json("history b --scope a:*").failure(), "3 out-of-scope");
        QCOMPARE(json("sample b --scope a:*").failure(), "3 out-of-scope");
    }

    void damagedFileIsReported()
    {
        QCOMPARE(json("sample b").status, 0);
        for (const char* line : {"sample b", "history b"}) {
            writeFile(SampleStore::defaultPath(), QByteArray(5000, 'x'));
            const CliRun run = json(line);
            QCOMPARE(run.status, 0);
            VERIFY_CONTAINS(run.errors, "history.sqlite.damaged-");
        }
    }

    void jsonIsPrintedRoundByRoundAndClosedAtAnInterrupt()
    {
        QProcess process;
        startSampling(process, {"a:1", "b", "--json"});
        QByteArray printed;
        QTRY_VERIFY_WITH_TIMEOUT((printed += process.readAllStandardOutput()).count("\"members\"") >= 4,
                                 30'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 0);
        printed += process.readAllStandardOutput();
        const QJsonDocument whole = QJsonDocument::fromJson(printed);
        QCOMPARE(whole["samples"].toArray().size(), 2 * storedSamples("b"));
        QCOMPARE(printed, whole.toJson());
        QCOMPARE(json("sample --match none:*").output, "{\n    \"samples\": [\n    ]\n}\n");
    }

    void anInterruptEndsALongWaitAtOnce()
    {
        QProcess process;
        startSampling(process, {"b"}, "24h");
        QTRY_VERIFY_WITH_TIMEOUT(process.canReadLine(), 30'000);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitStatus(), QProcess::NormalExit);
        QCOMPARE(process.exitCode(), 0);
    }

    void twoWritersAndAKillLoseNothing()
    {
        QProcess steady;
        QProcess victim;
        startSampling(steady, {"b", "--count", "100"});
        startSampling(victim, {"a:1", "a:2"});
        QByteArray printed;
        QTRY_VERIFY_WITH_TIMEOUT((printed += victim.readAllStandardOutput()).count('\n') >= 60, 30'000);
        victim.kill();
        QVERIFY(victim.waitForFinished() && steady.waitForFinished());
        // On a busy machine, a word about slow answers is in order.
        const QByteArray errors = steady.readAllStandardError() + victim.readAllStandardError();
        QVERIFY2(!errors.contains("saved") && !errors.contains("missed") && !errors.contains("damaged"),
                 errors.constData());
        QCOMPARE(storedSamples("b"), 100);
        // A round is stored whole or not at all, right after it is printed.
        QCOMPARE(storedSamples("a:1"), storedSamples("a:2"));
        QVERIFY(storedSamples("a:1") >= (printed + victim.readAllStandardOutput()).count('\n') / 2 - 1);
    }
};

SCORELINE_TEST(HistoryCommandsTest);

} // namespace scoreline

#include "history_commands_test.moc"
