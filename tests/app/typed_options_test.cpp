#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"

namespace scoreline {

class TypedOptionsTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }

private slots:
    void initTestCase() { qputenv("TZ", "UTC"); }

    void init()
    {
        m_server.run("FLUSHALL");
        // From the last moment of 30 December 2020 to the first of 2021.
        m_server.run("ZADD", "orders", "1609372799999", "before", "1609372800000", "first", "1609459199999",
                     "last", "1609459200000", "after");
    }

    void toTakesTheWholeDay()
    {
        const QString day = " orders --from 2020-12-31 --to 2020-12-31";
        QCOMPARE(cli("show" + day).column("rows", "member"), R"(["first","last"])");
        QCOMPARE(cli("histogram" + day + " --bins 1").fields({"counts", "above"}), "[[2],1]");
        QCOMPARE(cli("export" + day + " --format jsonl").output.count(u'\n'), 2);
        QCOMPARE(cli("show orders --to 2020-12-31T00:00").fields({"in_range"}), "[2]");
        QCOMPARE(cli("remove" + day + " --apply").fields({"removed"}), "[2]");
        QCOMPARE(m_server.members("orders"), (Names{"before", "after"}));
    }

    void aHistoryTakesTheWholeDayToo()
    {
        QCOMPARE(cli("sample orders").status, 0);
        QCOMPARE(cli("history orders --from yesterday --to today").column("samples", "members"), "[4]");
    }

    void aCutoffIsTheStartOfItsDay()
    {
        QCOMPARE(cli("sweep orders --action unlist --cutoff 2020-12-31").fields({"cutoff_time", "selected"}),
                 R"(["2020-12-31T00:00:00.000Z",2])");
    }

    void wordsAndGroupedDigitsAreTaken()
    {
        QCOMPARE(cli(R"(show orders --from "1 Jan 2021" --to yesterday --count 10,000 --timeout "5 minutes")")
                     .column("rows", "member"),
                 R"(["after"])");
        QCOMPARE(cli(R"(job add q a --force --now "1 Jan 2027" --in "1 day")").fields({"time"}),
                 R"(["2027-01-02T00:00:00.000Z"])");
        QCOMPARE(cli(R"(job add q b --force --now "1 Jan 2027" --in 1H)").fields({"time"}),
                 R"(["2027-01-01T01:00:00.000Z"])");
    }

    void anAmbiguityIsNamed()
    {
        for (const char* line : {"show orders --count 1,5", "show orders --to 03/04/2027", "ttl orders 1M"}) {
            const CliRun run = cli(line);
            QCOMPARE(run.failure(), "2 bad-input");
            VERIFY_CONTAINS(run.errors, "is ambiguous");
        }
    }
};

SCORELINE_TEST(TypedOptionsTest);

} // namespace scoreline

#include "typed_options_test.moc"
