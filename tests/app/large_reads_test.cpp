#include "models/keys/facts/record_reader.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_search.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/server_load.h"

#include <QDateTime>

namespace scoreline {

/// Reads are bounded by bytes, and one key of huge members spoils nothing else.
class LargeReadsTest : public QObject {
    Q_OBJECT

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }

    void addOverdueQueue()
    {
        m_server.run("ZADD", "mail:queue", QDateTime::currentMSecsSinceEpoch() - 600'000, "a");
        m_server.run("CONFIG", "RESETSTAT");
    }

    TestServer m_server;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "RESETSTAT");
    }

    void sixMembersOfFiftyMegabytesAreNeverFetched()
    {
        addLargeMembers(m_server, "big", 6, 50'000'000);
        addOverdueQueue();
        const CliRun doctor = cli("doctor --min-severity warning");
        QCOMPARE(doctor.status, 1);
        QCOMPARE(doctor.column("findings", "id"), R"(["overdue"])");
        QCOMPARE(doctor.fields({"keys_checked"}), "[1]");
        VERIFY_CONTAINS(
            runCli(m_server.adminLogin(), "doctor").output,
            "  Every check  big\n    The key is too large to sample: it has members of over 32.0 MiB");
        const CliRun keys = cli("keys");
        QCOMPARE(keys.column("keys", "members"), "[6,1]");
        QCOMPARE(keys.column("keys", "unit"), R"([null,"ms"])");
        QCOMPARE(keys.column("keys", "too_large"), "[true,false]");
        for (const char* line :
             {"show big", "histogram big", "partition big --by hash",
              "window status big --limit 5 --window 60s", "window what-if big --limit 5 --window 60s",
              "job status big", "sweep big --action unlist"}) {
            VERIFY_CONTAINS(cli(line).errors, "too large to sample");
        }
        QCOMPARE(cli("window subjects b* --limit 5 --window 60s").column("subjects", "used"), "[null]");
        VERIFY_CONTAINS(cli("window hit big --role window --limit 5 --window 60s").errors,
                        "too large to sample");
        QCOMPARE(cli("hot-keys").column("keys", "members"), "[6,1]");
        const QTemporaryDir files;
        VERIFY_CONTAINS(
            runCli(m_server.adminLogin(), "report big --output " + files.filePath("big.md")).output,
            "This key is too large to sample");
        QVERIFY(bytesSentBy(m_server) < 500'000);
    }

    void withoutMemoryUsageTheEndsTell()
    {
        addLargeMembers(m_server, "big", 6, 34'000'000);
        addOverdueQueue();
        const CliRun doctor = runCli(m_server.addUser("app", "~* +@all -memory"), "doctor");
        VERIFY_CONTAINS(doctor.output, "1 key is too large to sample.");
        VERIFY_CONTAINS(doctor.output, "warning  Overdue members (overdue)  mail:queue");
        QVERIFY(bytesSentBy(m_server) < 69'000'000);
    }

    void hugeMembersAboveManySmallOnesAreFound()
    {
        m_server.run("EVAL", "for n = 1, 20000 do redis.call('ZADD', 'big', n, n) end", 0);
        addLargeMembers(m_server, "big", 5, 55'000'000);
        addOverdueQueue();
        QCOMPARE(cli("keys").column("keys", "too_large"), "[true,false]");
        QVERIFY(bytesSentBy(m_server) < 56'000'000);
        // Alone, the key is not read at its ends first, so its sample passes the limit of a reply.
        const CliRun alone = runCli(m_server.adminLogin(), "doctor --match big");
        QCOMPARE(alone.status, 0);
        VERIFY_CONTAINS(alone.output, "1 key is too large to sample.");
    }

    void aPageOfLargeMembersEndsEarlyAndSaysWhereToGoOn()
    {
        addLargeMembers(m_server, "big", 12, 10'000'000);
        const CliRun page = runCli(m_server.adminLogin(), "show big");
        VERIFY_CONTAINS(page.output, "big: 12 members, scores look like milliseconds");
        VERIFY_CONTAINS(page.output, "The members are large, so only 6 were read. Continue with --rank 6.");
        VERIFY_CONTAINS(runCli(m_server.adminLogin(), "show big --reverse").output,
                        "Continue with --rank 5.");
        VERIFY_CONTAINS(runCli(m_server.adminLogin(), "doctor").output,
                        "No problems in a sample of 1 of 12 members.");
    }

    void aPictureAndASearchTakeFewLargeMembers()
    {
        addLargeMembers(m_server, "big", 200, 500'000);
        TestSession session(m_server.adminLogin());
        const DensityRequest request{.key = "big", .range = {1797768000000, 1797768001000}, .maxMarks = 400};
        const Density picture = must(readDensity(*session, request));
        QCOMPARE(picture.marks.size(), 0);
        QCOMPARE(picture.countBefore(1797768001000), 200);
        MemberSearch search("big", "*");
        must(search.run(*session, [] {}));
        QVERIFY(!search.isExhausted() && search.matches().size() < 80);
        QVERIFY(bytesSentBy(m_server) < 40'000'000);
    }

    void aHugeFieldOfARecordIsNotRead()
    {
        m_server.run("EVAL", "redis.call('HSET', 'record', 'body', string.rep(string.rep('x', 1000), 40000))",
                     0);
        TestSession session(m_server.adminLogin());
        QVERIFY(must(readRecord(*session, {"record"})).isCut);
        QCOMPARE(must(readRecord(*session, {"record", "body"})).summary.text(), "field, 38.1 MiB");
        QVERIFY(bytesSentBy(m_server) < 100'000);
    }

    void anOrdinaryKeyIsMeasuredOnce()
    {
        addOverdueQueue();
        QCOMPARE(cli("show mail:queue").fields({"members", "cut_short"}), "[1,false]");
        QCOMPARE(callsOf(m_server, "memory|usage") + callsOf(m_server, "memory"), 1);
    }
};

SCORELINE_TEST(LargeReadsTest);

} // namespace scoreline

#include "large_reads_test.moc"
