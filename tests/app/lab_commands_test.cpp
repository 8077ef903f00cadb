#include "models/base/async/waiting.h"
#include "models/training/labs/class_progress.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_progress.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/lab_rows.h"
#include "tests/support/test_paths.h"
#include "tests/support/test_registry.h"
#include "tests/support/test_server.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace scoreline {

using namespace training;

namespace {

constexpr int maxSecondsForALab = 30;
constexpr const char* scriptStep =
    "\"do\": [\"EVAL 'return redis.call([[SET]], [[atlasmart:ch06:theirs]], 1)' 1 ~a\"]";

Login addStudent(TestServer& server)
{
    return server.addUser("student", QString("~atlasmart:ch06:* ") + typicalAppRules);
}

/// As the usual application user, beside keys that are not the lab's.
void runLabOfRow()
{
    QFETCH(QString, name);
    const Lab lab = must(findLab(name));
    TestServer server;
    server.run("MSET", "atlasmart:ch06:neighbour", "a", "atlasmart:ch06:ratelimit:user70", "b",
               "atlasmart:demo:x", "c");
    const Reply before =
        server.run("MGET", "atlasmart:ch06:neighbour", "atlasmart:ch06:ratelimit:user70", "atlasmart:demo:x");
    QElapsedTimer timer;
    timer.start();

    const CliRun run = runCli(addStudent(server), "--json lab run " + name);

    QVERIFY2(run.status == 0, qPrintable(run.output.right(900) + run.errors));
    QVERIFY(timer.elapsed() < maxSecondsForALab * 1000);
    QCOMPARE(run.json()["passed"], true);
    QCOMPARE(run.json()["steps"].toArray().size(), lab.steps.size());
    QCOMPARE(run.errors.contains("server of its own"), lab.server != LabServerKind::Any);
    QCOMPARE(server.run("DBSIZE").integer, before.size());
    QCOMPARE(
        server
            .run("EXISTS", "atlasmart:ch06:neighbour", "atlasmart:ch06:ratelimit:user70", "atlasmart:demo:x")
            .integer,
        3);
    QVERIFY(must(loadLabProgress()).reservations.isEmpty());
}

} // namespace

class FirstLabsTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(0); }
    void passes() { runLabOfRow(); }
};

class SecondLabsTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(1); }
    void passes() { runLabOfRow(); }
};

class ThirdLabsTest : public QObject {
    Q_OBJECT
private slots:
    void passes_data() { addLabRows(2); }
    void passes() { runLabOfRow(); }
};

class LabCommandsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    Login m_student;
    QTemporaryDir m_folder;

    QString labWith(const QByteArray& step)
    {
        return writeFile(
            m_folder.filePath("lab.json"),
            R"({"format": 1, "name": "mine", "title": "Mine", "prefix": "atlasmart:ch06:mine:", "steps": [{"title": "One", "text": "Text", )" +
                step + "}]}");
    }

    /// Returns once the lab has written its key.
    void startSlowLab(QProcess& process)
    {
        const QString file = labWith(R"("do": ["SET ~a 1", {"op": "wait", "for": "30s"}])");
        const QString url = QStringLiteral("redis://student:%1@%2")
                                .arg(QString::fromUtf8(m_student.password), m_student.endpoint.address());
        process.start(programPath("scoreline-cli"), {"-u", url, "lab", "run", file});
        QTRY_COMPARE_WITH_TIMEOUT(m_server->run("DBSIZE").integer, 1, 20'000);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_student = addStudent(*m_server);
    }

    void listsTheCourse()
    {
        QCOMPARE(
            runCli(m_student, "--json lab list").column("labs", "name"),
            R"(["first-look","limiter-mechanics","ties-and-ranges","boundary-burst","atomic-limiter","own-limiter",)"
            R"("clock-skew","discovery-is-not-delivery","delayed-cleanup","own-worker","expiry-index","expiry-events",)"
            R"("stale-index","capacity","latency","hot-key","lost-reply","migration","capstone"])");
        QCOMPARE(runCli(m_student, "lab run no-such-lab").status, 2);
    }

    void testsTheProgramThatIsNamedAndNoOther()
    {
        const CliRun without = runCli(m_student, "--json lab run own-limiter");
        QCOMPARE(without.json()["steps"][0]["skipped"], true);
        QCOMPARE(without.json()["steps"][0]["passed"], false);
        const CliRun allowsAll = runCli(m_student, "lab run own-limiter -- true");
        QCOMPARE(allowsAll.status, 1);
        VERIFY_CONTAINS(allowsAll.output, "allowed at a limit of 3");
        VERIFY_CONTAINS(runCli(m_student, "lab run own-worker -- false").errors,
                        "Your worker ended with exit status 1");
        QCOMPARE(runCli(m_student, "lab run capstone -- true").status, 2);
    }

    void listsAFolderAndAClass()
    {
        labWith(R"("hints": "None.")");
        QCOMPARE(runCli(m_student, "--json lab list " + m_folder.path()).column("labs", "name"),
                 R"(["mine"])");
        const LabProgress progress{.labStates = {{"capstone", {.isFinished = true}}}, .student = "Ada"};
        QVERIFY(exportProgress(m_folder.filePath("ada.json"), progress));
        QCOMPARE(runCli(m_student, "lab list " + m_folder.path()).status, 2);

        const CliRun run = runCli(m_student, "--json lab class " + m_folder.path() + " --output " +
                                                 m_folder.filePath("class.csv"));
        QCOMPARE(run.column("students", "finished"), R"([["capstone"]])");
        VERIFY_CONTAINS(run.errors, "lab.json");
        QVERIFY(contentOf(m_folder.filePath("class.csv")).contains("\nAda,capstone,yes,"));
    }

    void startsAPracticeServerWhenNoneIsGiven()
    {
        QProcess process;
        process.start(programPath("scoreline-cli"), {"lab", "run", "capstone", "--json"});
        QVERIFY(process.waitForFinished());
        QCOMPARE(process.exitCode(), 0);
        QCOMPARE(QJsonDocument::fromJson(process.readAllStandardOutput())["own_server"], true);
    }

    void failedCheckSaysWhatDiffers()
    {
        const CliRun run = runCli(
            m_student,
            "lab run " + labWith(R"("do": ["ZADD ~set 1 a"], "checks": [{"read": "ZCARD ~set", "is": 2}])"));
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.output, "`ZCARD atlasmart:ch06:mine:set`: found `1`, expected `2`.");
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
    }

    void keysThatExistAreASafetyStop()
    {
        m_server->run("ZADD", "atlasmart:ch06:cap:due", 1, "mine");
        const CliRun run = runCli(m_student, "lab run capstone");
        QCOMPARE(run.status, 3);
        VERIFY_CONTAINS(run.errors, "atlasmart:ch06:cap:due");
        QCOMPARE(m_server->members("atlasmart:ch06:cap:due"), Names{"mine"});
        QCOMPARE(runCli(m_student, "lab run capstone --force").status, 0);
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
    }

    void obeysReadOnlyAndScope()
    {
        QCOMPARE(runCli(m_student, "lab run capstone --read-only").status, 3);
        QCOMPARE(runCli(m_student, "lab run capstone --scope atlasmart:ch06:other:*").status, 3);
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
    }

    void interruptRemovesTheKeys()
    {
        QProcess process;
        startSlowLab(process);
        process.terminate();
        QVERIFY(process.waitForFinished());
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
    }

    void nextRunAsksAboutWhatACrashLeft()
    {
        QProcess process;
        startSlowLab(process);
        const QString quick = labWith(R"("checks": [{"read": "EXISTS ~a", "is": 0}])");
        VERIFY_CONTAINS(runCli(m_student, "lab run " + quick).errors, "running on this server");
        process.kill();
        QVERIFY(process.waitForFinished());
        QCOMPARE(m_server->run("DBSIZE").integer, 1);

        QCOMPARE(runCli(m_student, "lab run " + quick).status, 3);
        QCOMPARE(runCli(m_student, "lab run --force " + quick).status, 0);
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
        QVERIFY(must(loadLabProgress()).reservations.isEmpty());
    }

    void keyFromAResultCannotLeaveThePrefix()
    {
        m_server->run("SET", "atlasmart:ch06:theirs", "kept");
        const QString file = labWith(
            R"("do": [{"send": "PING atlasmart:ch06:theirs", "as": "x"}, {"send": "PING 2", "as": "n"},
                                               "ZUNIONSTORE ~a ${n.reply} ~b ${x.reply}"])");
        QVERIFY(runCli(m_student, "lab run " + file)
                    .errors.contains("atlasmart:ch06:theirs is not among the lab's keys"));
    }

    void scriptRunsElsewhereUnderAnAcl()
    {
        const QString file = labWith(scriptStep);
        const CliRun run = runCli(m_student, "--json lab run " + file);
        QCOMPARE(run.status, 3);
        QCOMPARE(run.json()["own_server"], true);
        QCOMPARE(m_server->run("DBSIZE").integer, 0);
    }
};

SCORELINE_TEST(FirstLabsTest);
SCORELINE_TEST(SecondLabsTest);
SCORELINE_TEST(ThirdLabsTest);
SCORELINE_TEST(LabCommandsTest);

} // namespace scoreline

#include "lab_commands_test.moc"
