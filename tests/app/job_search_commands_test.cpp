#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/failed_jobs.h"

namespace scoreline {

class JobSearchCommandsTest : public QObject {
    Q_OBJECT

    Login userFor(const QString& purpose)
    {
        return m_server.addUser(
            purpose, runCli(m_server.adminLogin(), "acl --json --for " + purpose).json()["rules"].toString());
    }

    /// With the least rights that `acl` gives for it.
    CliRun look(const QString& line) { return runCli(m_inspector, "--json job " + line); }
    CliRun change(const QString& line) { return runCli(m_operator, "--json " + line); }

    TestServer m_server;
    Login m_inspector = userFor("inspect");
    Login m_operator = userFor("operate");
    QTemporaryDir m_files;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        addFailedJobs(m_server, 900);
    }

    void aJobIsFoundInAnyQueue()
    {
        QCOMPARE(change("job add reminders r1 --payload customer-4711").status, 0);
        const CliRun run = look("find --text 4711");
        QCOMPARE(run.fields({"matched", "searched", "complete"}), "[2,901,true]");
        QVERIFY(run.column("jobs", "id").contains("711") && run.column("jobs", "id").contains("r1"));
        QCOMPARE(look("find bull:emails:failed --text 4711").column("jobs", "error"),
                 "[\"connect ECONNREFUSED 10.0.3.111:587\"]");
        QCOMPARE(look("find bull:emails:failed --state faild").status, 2);
    }

    void everyMatchIsExported()
    {
        m_server.run("HSET", "bull:emails:3", "name", "=cmd()");
        QCOMPARE(look("find bull:emails:failed --error ECONN --output " + m_files.filePath("a.csv"))
                     .fields({"matched"}),
                 "[300]");
        const QByteArray table = contentOf(m_files.filePath("a.csv"));
        QCOMPARE(table.count('\n'), 301);
        QVERIFY(table.contains("cmd()") && !table.contains(",=cmd()") && !table.contains(",\"=cmd()"));
        QCOMPARE(look("find bull:emails:failed --output " + m_files.filePath("a.jsonl")).status, 0);
        QCOMPARE(contentOf(m_files.filePath("a.jsonl")).count('\n'), 900);
    }

    void oneGroupIsRetriedAndAnotherRemoved()
    {
        const CliRun errors = look("errors bull:emails:failed");
        QCOMPARE(errors.column("groups", "count"), "[600,300]");
        m_server.run("HSET", "bull:emails:1", "failedReason", "mailbox");
        QCOMPARE(look("find --error-group mailbox").fields({"matched"}), "[1]");
        const QString refused = " --error \"" + errors.json()["groups"][1]["error"].toString() + '"';
        QCOMPARE(change("job retry bull:emails:failed" + refused).fields({"selected", "changed"}), "[300,0]");
        QCOMPARE(change("job retry bull:emails:failed --apply" + refused)
                     .fields({"selected", "changed", "skipped"}),
                 "[300,300,0]");
        QCOMPARE(m_server.run("LLEN", "bull:emails:wait").integer, 300);

        const CliRun removal = change("job remove bull:emails:failed --error mailbox --apply");
        QCOMPARE(m_server.run("EXISTS", "bull:emails:failed", "bull:emails:1").integer, 0);
        QCOMPARE(change(QString("undo %1 --apply").arg(removal.json()["undo_id"].toInteger())).status, 0);
        QCOMPARE(m_server.run("ZCARD", "bull:emails:failed").integer, 600);
    }

    void theOperatorsRulesCoverEveryAction()
    {
        for (const char* line :
             {"retry bull:emails:failed 3", "pause bull:emails:failed", "resume bull:emails:failed",
              "add bull:emails:failed later --name mail --payload {} --in 1h",
              "promote bull:emails:failed later", "remove bull:emails:failed later --apply"}) {
            const CliRun run = change(QString("job ") + line);
            QVERIFY2(run.status == 0, qPrintable(line + run.output));
        }
        QCOMPARE(look("stats bull:emails:failed").status, 0);
        QCOMPARE(look("schedules bull:emails:failed").status, 0);
        QCOMPARE(look("retry bull:emails:failed 6").failure(), "3 acl");
        QCOMPARE(change("job add bull:emails:failed --name mail --payload {").status, 2);
    }

    void ourOwnQueueHasTheSameActions()
    {
        for (const QString id : {"a", "b"}) {
            change("job add q --max-attempts 1 " + id);
            const QString token = change("job claim q").json()["jobs"][0]["token"].toString();
            change(QString("job fail q %1 --error \"timeout %2\" --token %3")
                       .arg(id, id == "a" ? "17" : "18", token));
        }
        QCOMPARE(look("errors q").column("groups", "error"), "[\"timeout <number>\"]");
        const CliRun removal = change("job remove q --state dead --apply");
        QCOMPARE(removal.fields({"changed"}), "[2]");
        QCOMPARE(look("status q a").fields({"state"}), "[\"missing\"]");
        QCOMPARE(change(QString("undo %1 --apply").arg(removal.json()["undo_id"].toInteger())).status, 0);
        QCOMPARE(change("job retry q --error timeout --apply").fields({"changed"}), "[2]");
        QCOMPARE(change("job claim q --count 5").column("jobs", "id"), "[\"a\",\"b\"]");
    }
};

SCORELINE_TEST(JobSearchCommandsTest);

} // namespace scoreline

#include "job_search_commands_test.moc"
