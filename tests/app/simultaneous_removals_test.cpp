#include "tests/support/background_cli.h"
#include "tests/support/bulk_data.h"

#include <list>

namespace scoreline {

class SimultaneousRemovalsTest : public QObject {
    Q_OBJECT

    TestServer m_server;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }

private slots:
    void threeLargeOnesAllStayInTheJournal()
    {
        const Names keys{"a", "b", "c"};
        for (const QByteArray& key : keys) {
            addNumbered(m_server, key, 1, 330'000, 30);
        }
        std::list<BackgroundCli> removals;
        for (const QByteArray& key : keys) {
            removals.emplace_back(m_server.adminLogin(), "--json remove --from 1 --apply " + key);
        }
        for (BackgroundCli& removal : removals) {
            const CliRun run = removal.waitForEnd();
            QVERIFY2(run.json()["undo_id"].isDouble(), qPrintable(run.errors));
            QCOMPARE(run.fields({"removed"}), "[330000]");
        }
        QCOMPARE(cli("undo --list").column("changes", "id"), "[3,2,1]");
        QCOMPARE(cli("undo 1").fields({"added", "skipped"}), "[330000,0]");
    }

    void halfAMillionMembersCanBeUndone()
    {
        addNumbered(m_server, "d", 1, 500'000, 30);
        QCOMPARE(cli("remove d --from 1").fields({"removed", "undoable", "warnings"}), "[500000,true,[]]");
    }
};

SCORELINE_TEST(SimultaneousRemovalsTest);

} // namespace scoreline

#include "simultaneous_removals_test.moc"
