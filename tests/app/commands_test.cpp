#include "models/history/sample_store.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

using namespace history;

class CommandsTest : public QObject {
    Q_OBJECT

private:
    CliRun json(const QString& line) { return runCli(m_server.adminLogin(), line + " --json"); }

    TestServer m_server;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("ZADD", "expiry", 1456690161.247, "c:1", 1456690171.247, "c:2", "inf", "c:\xfe");
        m_server.run("MSET", "shop:1", "x", "shop:2", "x");
    }

    void keys()
    {
        m_server.run("ZADD", QByteArray("a\xfe\0b", 4), 5, "m");
        const CliRun run = json("keys");
        QCOMPARE(run.status, 0);
        QCOMPARE(run.column("keys", "key_hex"), "[\"61fe0062\",\"657870697279\"]");
        QCOMPARE(run.column("keys", "members"), "[1,3]");
        QCOMPARE(run.column("keys", "role"), "[null,\"expiry\"]");
        QCOMPARE(run.column("keys", "unit"), "[\"plain\",\"s\"]");
        QCOMPARE(run.column("keys", "library"), "[null,null]");
        QCOMPARE(json("keys --match exp*").column("keys", "key"), "[\"expiry\"]");
        QCOMPARE(json("show a\\xfe\\x00b").column("rows", "member"), "[\"m\"]");
    }

    void show()
    {
        const CliRun run = json("show expiry --member c:* --record shop:*");
        QCOMPARE(run.fields({"members", "unit"}), "[3,\"s\"]");
        QCOMPARE(run.column("rows", "rank"), "[0,1,2]");
        QCOMPARE(run.column("rows", "member_hex"), "[\"633a31\",\"633a32\",\"633afe\"]");
        QCOMPARE(run.column("rows", "score"), "[\"1456690161.247\",\"1456690171.247\",\"inf\"]");
        QCOMPARE(run.column("rows", "time"),
                 "[\"2016-02-28T20:09:21.247Z\",\"2016-02-28T20:09:31.247Z\",null]");
        QCOMPARE(run.column("rows", "record_key_hex"),
                 "[\"73686f703a31\",\"73686f703a32\",\"73686f703afe\"]");
        QCOMPARE(run.column("rows", "record_field"), "[null,null,null]");
    }

    void showTakesInclusiveBoundsAndRanks()
    {
        QCOMPARE(json("show expiry --from 2016-02-28T20:09:21.247Z --to 2016-02-28T20:09:31.247Z")
                     .column("rows", "rank"),
                 "[0,1]");
        QCOMPARE(json("show expiry --reverse --count 2").column("rows", "rank"), "[2,1]");
        QCOMPARE(json("show expiry --rank 1 --count 1 --record-hash all").column("rows", "record_field"),
                 "[\"c:2\"]");
        QCOMPARE(json("show expiry --from -inf --count 1 --unit plain").column("rows", "time"), "[null]");
        QCOMPARE(json("show absent").fields({"members", "rows"}), "[0,[]]");
    }

    void textIsAlignedAndSafeForATerminal()
    {
        m_server.run("ZADD", "k", 250000000070000, "\x1b[2J", 9, "nine");
        const QString text = runCli(m_server.adminLogin(), "show k").output;
        QCOMPARE(text.section(u'\n', 1), "Rank  Time            Score  Member\n"
                                         "   0  -                   9  nine\n"
                                         "   1  -     250000000070000  \\x1b[2J\n");
    }

    void histogram()
    {
        QCOMPARE(json("histogram expiry --bins 2").fields({"edges", "counts", "below", "above"}),
                 "[[\"1456690161.247\",\"1456690166.247\",\"1456690171.247\"],[1,1],0,1]");
        QCOMPARE(json("histogram expiry --bins 1 --from 2016-02-28T20:09:30Z")
                     .fields({"counts", "below", "above"}),
                 "[[1],1,1]");
    }

    void window()
    {
        const QString rule = " w --limit 1 --window 60s --now 2026-12-20T12:00:";
        const QStringList fields{"allowed", "used", "remaining", "retry_after_ms"};
        QCOMPARE(json("window status" + rule + "00Z").fields(fields.mid(1)), "[0,1,0]");
        const CliRun admitted = json("window hit" + rule + "00Z --id first --force");
        QCOMPARE(admitted.status, 0);
        QCOMPARE(admitted.fields(fields), "[true,1,0,60000]");
        const CliRun denied = json("window hit" + rule + "45Z --force");
        QCOMPARE(denied.status, 1);
        QCOMPARE(denied.fields(fields), "[false,1,0,15000]");
        QCOMPARE(m_server.members("w"), Names{"first"});
    }

    void windowTakesItsRuleFromAPatternFile()
    {
        const QTemporaryDir folder;
        const QString file = writeFile(
            folder.filePath("team.json"),
            "{\"format\": 1, \"patterns\": [{\"key\": \"w*\", \"limit\": 5, \"window\": \"60s\"}]}");
        QCOMPARE(json("window hit w --patterns \"" + file + u'"').fields({"used", "remaining"}), "[1,4]");
    }

    void jobIsAddedClaimedAndDone()
    {
        QCOMPARE(json("job add q a --payload \"hi there\"").fields({"enqueued"}), "[true]");
        QCOMPARE(json("job add q later --in 1h").fields({"enqueued"}), "[true]");
        const CliRun repeated = json("job add q a");
        QCOMPARE(repeated.status, 0);
        QCOMPARE(repeated.fields({"enqueued"}), "[false]");
        const QStringList counts{"scheduled", "due", "claimed", "done", "dead"};
        QCOMPARE(json("job status q").fields(counts), "[2,1,0,0,0]");

        const CliRun claim = json("job claim q --count 5 --lease 10m");
        QCOMPARE(claim.column("jobs", "id_hex"), "[\"61\"]");
        QCOMPARE(claim.column("jobs", "attempt"), "[1]");
        QCOMPARE(claim.column("jobs", "payload"), "[\"hi there\"]");
        const CliRun stale = json("job done q a --token wrong");
        QCOMPARE(stale.status, 1);
        QCOMPARE(stale.fields({"state"}), "[\"claimed\"]");

        const QString token = claim.json().value("jobs")[0]["token"].toString();
        QCOMPARE(json("job done q a --token " + token).fields({"state"}), "[\"done\"]");
        QCOMPARE(json("job status q").fields(counts), "[1,0,0,1,0]");
    }

    void recoveredJobIsDueAtOnce()
    {
        json("job add q a --unit plain --now 100 --at 90");
        json("job claim q --now 100 --lease 10");
        QCOMPARE(json("job recover q --now 109").fields({"recovered"}), "[0]");
        QCOMPARE(json("job recover q --now 110").fields({"recovered"}), "[1]");
        QCOMPARE(json("job status q a --now 110").fields({"state", "attempt", "why"}),
                 "[\"scheduled\",1,\"Attempt 1 of 5 ended when its lease expired. It became due now and is "
                 "waiting for a worker. It is next.\"]");
    }

    void sweepPreviewsUntilApplied()
    {
        const QString sweep = "sweep expiry --action delete --member c:* --record shop:*";
        const QStringList fields{"applied", "selected", "unlisted", "records_deleted", "skipped", "unknown"};
        QCOMPARE(json(sweep).fields(fields), "[false,2,0,0,0,0]");
        QCOMPARE(m_server.run("DBSIZE").integer, 3);
        QCOMPARE(json(sweep + " --apply").fields(fields), "[true,2,2,2,0,0]");
        QCOMPARE(m_server.run("DBSIZE").integer, 1);
    }

    void keyInBracketsIsOneKey()
    {
        QCOMPARE(json("sample [a,b] []").column("samples", "key"), "[\"[a,b]\",\"[]\"]");
    }

    void sampleIsPrintedAndStored()
    {
        const CliRun run = json("sample expiry absent --every 20ms --count 2");
        QCOMPARE(run.column("samples", "members"), "[3,0,3,0]");
        const QJsonValue first = run.json().value("samples")[0];
        QVERIFY(first["bytes"].toInt() > 0);
        QVERIFY(QDateTime::fromString(first["time"].toString(), Qt::ISODateWithMs).isValid());
        SampleStore store(SampleStore::defaultPath(), m_server.adminLogin().endpoint.address());
        QCOMPARE(must(store.read("expiry", Instant())).value(0).members, 3);
    }
};

SCORELINE_TEST(CommandsTest);

} // namespace scoreline

#include "commands_test.moc"
