#include "models/base/platform/platform.h"
#include "models/keys/patterns/queue_layout.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QProcess>

#include <csignal>

namespace scoreline {
namespace {

constexpr int patience = 30'000;

/// `job work q`, running beside the test.
class RunningWorker {
public:
    RunningWorker(const Login& login, const QStringList& arguments)
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDISCLI_AUTH", login.password);
        m_process.setProcessEnvironment(environment);
        killWithParent(m_process);
        m_process.start(programPath("scoreline-cli"),
                        QStringList{"-p", QString::number(login.endpoint.port), "--user", login.endpoint.user,
                                    "job", "work", "q"} +
                            arguments);
    }

    void send(int signal) { ::kill(static_cast<pid_t>(m_process.processId()), signal); }

    CliRun end()
    {
        const bool hasEnded =
            m_process.state() == QProcess::NotRunning || m_process.waitForFinished(patience);
        return {hasEnded && m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1,
                m_process.readAllStandardOutput(), m_process.readAllStandardError()};
    }

private:
    QProcess m_process;
};

} // namespace

class JobWorkTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    QueueKeys m_keys{"q"};
    std::unique_ptr<QTemporaryDir> m_files;

    CliRun job(const QString& line) { return runCli(m_server.adminLogin(), "--json job " + line); }
    CliRun work(const QStringList& arguments)
    {
        return RunningWorker(m_server.adminLogin(), arguments).end();
    }
    QString file(const char* name) { return m_files->filePath(name); }

    /// Says that it has started, and goes on until the file `go` exists.
    QStringList waitingProgram(const QString& before = {})
    {
        return {"--",
                "sh",
                "-c",
                before + R"(touch "$0"; until [ -e "$1" ]; do sleep 0.05; done)",
                file("started"),
                file("go")};
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_files = std::make_unique<QTemporaryDir>();
    }

    void programGetsThePayloadAndItsArgumentsAsTyped()
    {
        job("add q a --payload $(reboot);");
        const CliRun run =
            work({"--until-empty", "--", "sh", "-c", R"(cat; printf '<%s>' "$SCORELINE_JOB_ID" "$@")", "sh",
                  "a b", "", "[1,2]", "--json", "\\x41", "--", "show", "{}"});
        QCOMPARE(run.output,
                 "$(reboot);<a><a b><><[1,2]><--json><\\x41><--><show><{}>1 done, 0 failed, 0 released.\n");
        QCOMPARE(run.status, 0);
    }

    void anyOtherStatusIsAFailureWithItsLastLine()
    {
        job("add q a --max-attempts 1");
        job("add q b");
        const CliRun run = work(
            {"--json", "--until-empty", "--", "sh", "-c", "echo out; echo one >&2; echo two >&2; exit 3"});
        QCOMPARE(run.fields({"done", "failed"}), "[0,2]");
        QCOMPARE(run.status, 0);
        QCOMPARE(job("status q a").fields({"state", "last_error"}), R"(["dead","exit status 3: two"])");
        QCOMPARE(job("status q b").fields({"state"}), R"(["scheduled"])");
    }

    void programMayIgnoreALargePayload()
    {
        job("add q a --payload-file " + writeFile(file("large"), QByteArray(qsizetype{1024} * 1024, 'x')));
        QCOMPARE(work({"--json", "--until-empty", "--", "true"}).fields({"done"}), "[1]");
    }

    void leasesAreRenewedWhileJobsRunSideBySide()
    {
        job("fill q j --count 4 --apply");
        RunningWorker worker(m_server.adminLogin(), QStringList{"--json", "--until-empty", "--concurrency",
                                                                "3", "--lease", "600ms"} +
                                                        waitingProgram());
        QTRY_COMPARE_WITH_TIMEOUT(m_server.run("ZCARD", m_keys.leases).integer, 3, patience);
        const auto deadline = [this] {
            return m_server.run("ZSCORE", m_keys.leases, "j:1").score().value_or(0);
        };
        const double first = deadline();
        QTRY_VERIFY_WITH_TIMEOUT(deadline() > first + 1000, patience);
        QCOMPARE(m_server.run("ZCARD", m_keys.leases).integer, 3);
        writeFile(file("go"), {});
        QCOMPARE(worker.end().fields({"done", "lost", "recovered"}), "[4,0,0]");
    }

    void killedWorkersJobIsRecoveredByTheNext()
    {
        job("add q a");
        RunningWorker first(m_server.adminLogin(), QStringList{"--lease", "500ms"} + waitingProgram());
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(file("started")), patience);
        first.send(SIGKILL);
        QCOMPARE(work({"--json", "--until-empty", "--", "true"}).fields({"done", "recovered"}), "[1,1]");
        QCOMPARE(job("status q a").fields({"state", "attempt"}), R"(["done",2])");
    }

    void ctrlCLetsAJobFinishAndClaimsNoMore()
    {
        job("fill q j --count 2 --apply");
        RunningWorker worker(m_server.adminLogin(),
                             QStringList{"--json", "--grace", "1m"} + waitingProgram("kill -INT $PPID; "));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(file("started")), patience);
        writeFile(file("go"), {});
        const CliRun run = worker.end();
        QCOMPARE(run.status, 0);
        QCOMPARE(job("status q").fields({"scheduled", "claimed", "done"}), "[1,0,1]");
    }

    void ctrlCGivesBackAJobThatWillNotEnd()
    {
        job("add q a");
        RunningWorker worker(m_server.adminLogin(),
                             QStringList{"--json", "--grace", "0s"} + waitingProgram("trap '' TERM; "));
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(file("started")), patience);
        worker.send(SIGINT);
        const CliRun run = worker.end();
        QCOMPARE(run.fields({"done", "failed", "released"}), "[0,0,1]");
        QCOMPARE(run.status, 0);
        QCOMPARE(job("status q a").fields({"state", "attempt"}), R"(["scheduled",0])");
    }

    void jobThatWasCutShortIsNotDoneWhateverItsStatus()
    {
        job("add q a");
        const CliRun run =
            work(QStringList{"--json", "--grace", "0s"} + waitingProgram("trap 'exit 0' TERM; kill $PPID; "));
        QCOMPARE(run.fields({"done", "released"}), "[0,1]");
    }

    void programThatCannotStartCostsNoAttempt()
    {
        job("fill q j --count 3 --max-attempts 1 --apply");
        QFile::setPermissions(writeFile(file("bad"), "#!/nowhere\n"), QFile::ReadOwner | QFile::ExeOwner);
        QCOMPARE(work({"--json", "--until-empty", "--", file("bad")}).failure(), "2 storage");
        QCOMPARE(job("status q").fields({"scheduled", "claimed", "dead"}), "[3,0,0]");
    }

    void programIsNotGivenThePassword()
    {
        job("add q a");
        const CliRun run = work({"--until-empty", "--", "env"});
        VERIFY_CONTAINS(run.output, "SCORELINE_JOB_ATTEMPT=1");
        QVERIFY(!run.output.contains("REDISCLI_AUTH"));
    }

    void cancelledJobsProgramIsEnded()
    {
        job("add q a");
        RunningWorker worker(m_server.adminLogin(),
                             QStringList{"--json", "--until-empty", "--lease", "600ms"} + waitingProgram());
        QTRY_VERIFY_WITH_TIMEOUT(QFile::exists(file("started")), patience);
        job("cancel q a");
        const CliRun run = worker.end();
        QCOMPARE(run.fields({"done", "lost"}), "[0,1]");
        VERIFY_CONTAINS(run.errors, "The job was cancelled.");
    }

    void waitsForTheDueTimeWithoutClaiming()
    {
        job("add q a --in 1500ms");
        const double due = m_server.run("ZSCORE", "q", "a").score().value();
        m_server.run("CONFIG", "RESETSTAT");
        RunningWorker worker(m_server.addUser("app", QString("~q* ") + typicalAppRules),
                             {"--", "echo", "Task Done"});
        QTRY_COMPARE_WITH_TIMEOUT(m_server.run("ZCARD", m_keys.done).integer, 1, patience);
        worker.send(SIGTERM);
        QCOMPARE(worker.end().output, "Task Done\n1 done, 0 failed, 0 released.\n");
        QVERIFY(m_server.run("ZSCORE", m_keys.done, "a").score().value() >= due);
        // The claim, the completion, and perhaps one more claim that finds nothing.
        VERIFY_CONTAINS(m_server.run("INFO", "commandstats").bytes,
                        QRegularExpression("cmdstat_evalsha:calls=[23],"));
    }

    void refusalEndsIt()
    {
        job("add q a");
        const CliRun run =
            RunningWorker(m_server.addUser("app", "~* +@all -zrem"), {"--json", "--", "true"}).end();
        QCOMPARE(run.failure(), "3 acl");
        QCOMPARE(m_server.members("q"), Names{"a"});
    }
};

SCORELINE_TEST(JobWorkTest);

} // namespace scoreline

#include "job_work_test.moc"
