#include "models/indexes/migration/migration_store.h"
#include "models/indexes/migration/shell_line.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/cli_runner.h"
#include "tests/support/test_paths.h"

#include <QProcess>

namespace scoreline {

using namespace indexes;
using namespace orders;

class MigrationCommandsTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    Login m_user;

    CliRun cli(const QString& line) { return runCli(m_user, line); }

    /// Kills the program as soon as the condition holds.
    void killWhen(const QString& line, const std::function<bool()>& condition) const
    {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("REDISCLI_AUTH", m_user.password);
        QProcess program;
        program.setProcessEnvironment(environment);
        program.start(programPath("scoreline-cli"),
                      QStringList{"-p", QString::number(m_user.endpoint.port), "--user", "app"} +
                          QProcess::splitCommand(line));
        QVERIFY(program.waitForStarted());
        while (!condition() && program.state() == QProcess::Running) {
            program.waitForFinished(1);
        }
        program.kill();
        program.waitForFinished();
        QCOMPARE(program.exitStatus(), QProcess::CrashExit);
    }

    qint64 size(const QByteArray& key) { return m_server.run("ZCARD", key).integer; }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_user = m_server.addUser("app", QString("~shop:* ") + typicalAppRules);
    }

    void reconcilePreviewsRepairsAndUndoes()
    {
        fill(m_server, 10);
        m_server.run("UNLINK", "shop:o:1");
        m_server.run("ZREM", indexKey, "o:2");
        m_server.run("ZADD", indexKey, noon, "o:3");
        const QList<Member> before = contentsOf(m_server);
        const QString line = QString("reconcile shop:orders") + options;
        const CliRun preview = cli(line + " --read-only");
        QCOMPARE(preview.fields({"applied", "orphans", "missing", "wrong_score", "unknown"}),
                 "[false,1,1,1,0]");
        QCOMPARE(preview.column("examples", "member_hex"), R"(["6f3a31","6f3a32","6f3a33"])");
        QCOMPARE(cli(line + " --read-only --apply").failure(), "3 read-only");
        QCOMPARE(cli(line + " --repair all").failure(), "2 bad-input");
        QCOMPARE(cli("reconcile shop:orders --record shop:typo:* --apply --json").failure(), "3 safety-stop");
        VERIFY_CONTAINS(cli("reconcile shop:orders").errors,
                        "--member 'o:*' --record 'shop:o:*' --score-field at");
        QCOMPARE(contentsOf(m_server), before);

        QCOMPARE(
            cli(line + " --apply --repair orphans,scores").fields({"applied", "removed", "added", "updated"}),
            "[true,1,0,1]");
        QCOMPARE(cli("undo --apply").status, 0);
        QCOMPARE(contentsOf(m_server), before);
    }

    void aLibrarysJobInAnotherStateIsNotMissing()
    {
        m_server.run("ZADD", "shop:rq:scheduled:mail", noon / 1000, "later");
        m_server.run("HSET", "shop:rq:job:later", "status", "scheduled");
        m_server.run("HSET", "shop:rq:job:done", "status", "finished");
        const QString line = "--json reconcile shop:rq:scheduled:mail";
        QCOMPARE(cli(line).json()["missing"], QJsonValue());
        QCOMPARE(cli(line + " --record shop:rq:job:*").json()["missing"], QJsonValue(1));
    }

    void aKilledRepairCanBeUndoneOrFinished()
    {
        fill(m_server, 1000);
        addMembers(m_server, 1001, 7000);
        const QString line = QString("reconcile shop:orders --apply") + options;
        killWhen(line, [&] { return size(indexKey) < 6000; });
        QCOMPARE(cli("undo --apply").status, 0);
        QCOMPARE(size(indexKey), 7000);
        killWhen(line, [&] { return size(indexKey) < 5000; });
        QCOMPARE(cli(line).status, 0);
        QCOMPARE(size(indexKey), 1000);
    }

    void aKilledBackfillResumes()
    {
        addRecords(m_server, 1, 12'000);
        const QString line = QString("backfill shop:orders:v2 --apply") + options;
        killWhen(line, [&] { return contentOf(MigrationStore::defaultPath()).contains("cursor"); });
        const CliRun rest = cli(line);
        QCOMPARE(rest.fields({"applied", "resumed"}), "[true,true]");
        QVERIFY(rest.json()["records"].toInt() < 12'000);
        addMembers(m_server, 1, 12'000);
        QCOMPARE(contentsOf(m_server, "shop:orders:v2"), contentsOf(m_server));
    }

    void everyStepHasACommand()
    {
        fill(m_server, 300);
        m_server.run("ZREM", indexKey, "o:7");
        const QString backfill = QString("backfill shop:orders:v3") + options;
        QCOMPARE(cli(backfill).fields({"applied", "added"}), "[false,300]");
        QCOMPARE(cli("cutover shop:orders shop:orders:v3 --apply --json").failure(), "2 bad-input");
        QCOMPARE(cli("backfill shop:orders:v3 --record shop:o:* --score-field typo --apply --json").failure(),
                 "3 safety-stop");
        QCOMPARE(cli(backfill + " --apply").fields({"applied", "added"}), "[true,300]");
        const CliRun compared = cli("compare shop:orders shop:orders:v3 --every 1ms --count 2 --json");
        QCOMPARE(compared.fields({"only_first", "only_second", "different_score", "same"}), "[0,1,0,299]");
        QCOMPARE(compared.column("samples", "same"), "[100,100]");
        MigrationStore store(MigrationStore::defaultPath(), m_user.endpoint.address());
        QCOMPARE(must(store.find("shop:orders:v3")).differences, 1);

        QCOMPARE(cli("rollback shop:orders --apply --json").failure(), "2 bad-input");
        const QString cutover = "cutover shop:orders shop:orders:v3 --json";
        const QStringList fields{"applied", "kept_as", "already_done"};
        QCOMPARE(cli(cutover).fields(fields), R"([false,"shop:orders:kept-1:{shop:orders}",false])");
        QCOMPARE(size(indexKey), 299);
        QCOMPARE(cli(cutover + " --apply").fields(fields),
                 R"([true,"shop:orders:kept-1:{shop:orders}",false])");
        QCOMPARE(cli(cutover + " --apply").fields(fields),
                 R"([true,"shop:orders:kept-1:{shop:orders}",true])");
        QCOMPARE(size(indexKey), 300);
        const CliRun repeated = cli("cutover shop:orders shop:orders:v3");
        VERIFY_CONTAINS(repeated.output, "already");
        QVERIFY(!repeated.output.contains("--apply"));
        QCOMPARE(cli("rollback shop:orders --apply --json").fields(fields),
                 R"([true,"shop:orders:rolled-back-1:{shop:orders}",false])");
        QCOMPARE(size(indexKey), 299);
    }

    void combineTakesWeightsInEitherForm()
    {
        m_server.run("ZADD", "shop:a", 3, "x", 2, "y");
        m_server.run("ZADD", "shop:b", 4, "x", 1, "z");
        const QString line = "combine union shop:new shop:a shop:b --json ";
        for (const char* weights : {"--weights 1,-0.5", "--weights 1 -0.5", "--weights=1 --weights=-0.5"}) {
            QCOMPARE(cli(line + weights).column("moves", "score"), R"(["2","1","-0.5"])");
        }
        QCOMPARE(cli(line + "--weights 1").failure(), "2 bad-input");
        QCOMPARE(cli(line + "--weights 1,nan").failure(), "2 bad-input");
        QCOMPARE(cli("combine diff shop:new shop:a shop:b --weights 1,2 --json").failure(), "2 bad-input");
        QCOMPARE(cli(line + "--apply").fields({"applied", "members"}), "[true,3]");
        QCOMPARE(cli("combine intersect shop:new shop:a shop:b --apply --json").failure(), "3 safety-stop");
        QCOMPARE(cli("combine intersect shop:new shop:a shop:b --apply --force --json")
                     .fields({"members", "kept_as"}),
                 R"([1,"shop:new:kept-1:{shop:new}"])");
    }

    void aCopiedLineRunsInAShellAndHoldsNoSecret()
    {
        const QByteArray key("-it's $HOME `x` \\x41 \xfe\n", 23);
        m_server.run("ZADD", key, 1, "a");
        TestSession session(m_server.adminLogin());
        const QString line = shellLine(*session, {"compare", argumentFor(key), argumentFor(key), "--json"});
        QVERIFY(!line.contains(m_server.adminLogin().password));
        QProcess shell;
        shell.start("sh", {"-c", programPath("") + line});
        shell.write(m_server.adminLogin().password + '\n');
        QVERIFY(shell.waitForFinished());
        QCOMPARE(CliRun{.output = shell.readAllStandardOutput()}.fields({"same"}), "[1]");
    }
};

SCORELINE_TEST(MigrationCommandsTest);

} // namespace scoreline

#include "migration_commands_test.moc"
