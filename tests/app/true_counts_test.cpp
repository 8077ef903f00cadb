#include "models/base/store/locations.h"
#include "models/base/values/number_text.h"
#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/bulk_data.h"
#include "tests/support/cli_runner.h"
#include "tests/support/port_forwarder.h"

#include <QDir>
#include <QTimer>

namespace scoreline {

using namespace orders;

/// An import, a repair or a backfill writes what was meant, and reports what is there afterwards.
class TrueCountsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    QTemporaryDir m_files;

    CliRun cli(const QString& line) { return runCli(m_server->adminLogin(), "--json " + line); }
    CliRun backfill(const QString& words) { return cli("backfill " + words + options); }
    qint64 size(const QByteArray& key) { return m_server->run("ZCARD", key).integer; }

    /// Deletes the key once it has grown. The proxy shares the timer's thread, so the command cannot run
    /// ahead.
    CliRun deletingMidway(const QByteArray& key, const QString& line)
    {
        const PortForwarder proxy(m_server->adminLogin());
        QTimer timer;
        timer.setSingleShot(true);
        timer.callOnTimeout([&] {
            if (size(key) < 1000) {
                timer.start(0);
            } else {
                m_server->run("DEL", key);
            }
        });
        timer.start(0);
        return runCli(proxy.login(), line);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        QDir(dataPath({})).removeRecursively();
    }

    void anImportThatIsEvictedSaysWhatIsLeft()
    {
        evictSoon(*m_server);
        const CliRun run = cli("import k --apply " + writeNumbered(m_files.filePath("many.csv"), 40'000, 50));
        QCOMPARE(run.failure(), "6 conflict");
        QVERIFY(size("k") < 40'000);
        QCOMPARE(run.json()["gone"].toInteger(), 40'000 - size("k"));
        VERIFY_CONTAINS(run.errors,
                        "Of the 40,000 members written to k, " + countText(size("k")) + " are there");
    }

    void aBackfillWhoseKeyIsDeletedSaysWhatIsLeft()
    {
        addRecords(*m_server, 1, 6000);
        const CliRun run = deletingMidway("shop:new", QString("backfill shop:new --apply") + options);
        QCOMPARE(run.failure(), "6 conflict");
        QVERIFY(size("shop:new") <= 5000);
        QCOMPARE(run.json()["gone"].toInteger(), 6000 - size("shop:new"));
        QVERIFY(!contentOf(dataPath("migrations.json")).contains("filled_at"));
    }

    void soDoesARepair()
    {
        addRecords(*m_server, 1, 6000);
        addMembers(*m_server, 1, 10);
        const CliRun run = deletingMidway(indexKey, QString("reconcile shop:orders --apply") + options);
        QCOMPARE(run.failure(), "6 conflict");
        VERIFY_CONTAINS(run.errors, "are gone");
    }

    void aBackfillIntoALiveSubsetStopsAndCanBeUndone()
    {
        addRecords(*m_server, 1, 300);
        addMembers(*m_server, 298, 300, "orders:pending");
        const CliRun stopped = backfill("orders:pending --apply");
        QCOMPARE(stopped.failure(), "3 safety-stop");
        VERIFY_CONTAINS(stopped.errors, "orders:pending already has 3 members");
        QCOMPARE(backfill("orders:pending --apply --force").fields({"added", "undo_id"}), "[297,1]");
        QCOMPARE(cli("undo --apply").fields({"removed"}), "[297]");
        QCOMPARE(m_server->members("orders:pending"), (Names{"o:298", "o:299", "o:300"}));
        QCOMPARE(backfill("orders:pending --apply").failure(), "3 safety-stop");
    }

    void aBackfillGoesOnAfterAnotherOrAfterDualWrites()
    {
        fill(*m_server, 300);
        QCOMPARE(backfill("shop:next --apply").fields({"added"}), "[300]");
        addRecords(*m_server, 301, 320);
        addMembers(*m_server, 311, 320, "shop:next");
        QCOMPARE(backfill("shop:next --apply").fields({"added"}), "[10]");

        addMembers(*m_server, 311, 320, "shop:orders:v2:{shop:orders}");
        QCOMPARE(backfill("shop:orders:v2:{shop:orders} --apply").fields({"added"}), "[310]");
    }

    void anEditedTimeIsRefused()
    {
        m_server->run("ZADD", "k", 1'804'150'800, "a");
        for (const QString format : {"csv", "jsonl"}) {
            const QString file = m_files.filePath("edited." + format);
            QCOMPARE(cli("export k --format " + format + " --output " + file).status, 0);
            QCOMPARE(cli("import copy " + file).fields({"added"}), "[1]");
            writeFile(file, contentOf(file).replace("T09:00", "T10:00"));
            const CliRun run = cli("import k --apply " + file);
            QCOMPARE(run.failure(), "2 bad-input");
            VERIFY_CONTAINS(run.errors, "The score and the time of \"a\" disagree");
        }
    }

    void aDurationIsNotImportedAsATime()
    {
        const QString file = writeFile(m_files.filePath("ttls.csv"), "member,score\nu1,3600\n");
        m_server->run("ZADD", "times", 1'804'150'800, "a");
        m_server->run("ZADD", "exercise", 1000, "a");
        QCOMPARE(cli("import times --apply " + file).failure(), "3 safety-stop");
        QCOMPARE(cli("--unit s import empty --apply " + file).failure(), "3 safety-stop");
        QCOMPARE(cli("--unit s import exercise --apply " + file).fields({"added"}), "[1]");
        QCOMPARE(cli("import points --apply " + file).fields({"added"}), "[1]");
    }

    void lineEndsInAQuotedMemberAreKept()
    {
        const QString file = writeFile(m_files.filePath("ends.csv"),
                                       "member,score\r\n\"a\r\nb\",1\r\n\"a\nb\",2\r\n\"a\rb\r\n\",3\r\n");
        QCOMPARE(cli("import k --apply " + file).status, 0);
        QCOMPARE(m_server->members("k"), (Names{"a\r\nb", "a\nb", "a\rb\r\n"}));
    }
};

SCORELINE_TEST(TrueCountsTest);

} // namespace scoreline

#include "true_counts_test.moc"
