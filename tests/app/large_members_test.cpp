#include "tests/models/indexes/orders_fixture.h"
#include "tests/support/background_cli.h"
#include "tests/support/bulk_data.h"
#include "tests/support/cutting_proxy.h"

namespace scoreline {

/// Batches are bounded by bytes, and a file's size does not decide how much memory an import takes.
class LargeMembersTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    CuttingProxy m_proxy{m_server.adminLogin()};
    QTemporaryDir m_files;

    CliRun cli(const QString& line) { return runCli(m_server.adminLogin(), "--json " + line); }

    CliRun watched(const QString& line)
    {
        m_proxy.expect({});
        return runCli(m_proxy.login(), "--json " + line);
    }

    /// With at most 100 MB for its data, as far as the build allows a limit.
    CliRun inLittleMemory(const QString& line)
    {
#ifdef __SANITIZE_ADDRESS__
        return cli(line);
#else
        return BackgroundCli(m_server.adminLogin(), "--json " + line, "ulimit -s 1024; ulimit -d 100000")
            .waitForEnd();
#endif
    }

    /// Of the last watched run.
    [[nodiscard]] qint64 largestCommand() const
    {
        qint64 largest = 0;
        for (const Command& command : m_proxy.steps()) {
            largest = std::max<qint64>(largest, command.arguments().join().size());
        }
        return largest;
    }

    qint64 bytesSent()
    {
        const QByteArray info = m_server.run("INFO", "stats").bytes;
        const qsizetype start = info.indexOf("total_net_output_bytes:") + 23;
        return info.mid(start, info.indexOf('\r', start) - start).toLongLong();
    }

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
    }

    void largeMembersAreImportedRemovedAndBroughtBackInSmallBatches()
    {
        const QString file = writeNumbered(m_files.filePath("large.csv"), 40, 500'000);
        for (const auto& [line, counts] : {std::pair<QString, QString>{"import k --apply " + file, "[40,0]"},
                                           {"remove k --from 1 --apply", "[0,40]"},
                                           {"undo --apply", "[40,0]"}}) {
            QCOMPARE(watched(line).fields({"added", "removed"}), counts);
            QVERIFY(largestCommand() < 1'100'000);
        }
    }

    void aRemovalLargerThanAnyReplyWorksInLittleMemory()
    {
        addNumbered(m_server, "k", 1, 600, 500'000);
        const qint64 before = bytesSent();
        QCOMPARE(cli("remove k --from 1").fields({"removed", "undoable"}), "[600,true]");
        QVERIFY(bytesSent() - before < 60'000'000);
        QCOMPARE(inLittleMemory("remove k --from 1 --apply").fields({"removed"}), "[600]");
        QCOMPARE(m_server.run("EXISTS", "k").integer, 0);
    }

    void aRangeThatTurnsLargeIsReadInSmallBatchesToo()
    {
        addNumbered(m_server, "k", 1, 1200);
        addNumbered(m_server, "k", 1201, 1220, 500'000);
        addNumbered(m_server, "k", 1221, 1221, 3'000'000);
        QCOMPARE(watched("remove k --from 2 --to 1220 --apply").fields({"removed"}), "[1219]");
        QVERIFY(largestCommand() < 1'100'000);
        QCOMPARE(cli("remove k --from 1 --apply").fields({"removed"}), "[2]");
    }

    void largeRecordsAreBackfilledInSmallBatches()
    {
        m_server.run("EVAL",
                     "for n = 1, 40 do redis.call('SET', 'shop:o:' .. n,"
                     " '{\"at\":1797768000000,\"text\":\"' .. string.rep('x', 200000) .. '\"}') end",
                     0);
        QCOMPARE(watched(QString("backfill shop:orders:v2 --apply") + orders::options).fields({"added"}),
                 "[40]");
        for (const Command& command : m_proxy.steps()) {
            // The index and five records.
            QVERIFY(command.name() != "EVALSHA" || command.arguments()[2].toInt() <= 6);
        }
    }

    void aFileLargerThanTheMemoryIsRead()
    {
        const QString file = writeNumbered(m_files.filePath("long.csv"), 107'000, 1000);
        QCOMPARE(inLittleMemory("import k " + file).fields({"added"}), "[107000]");
    }

    void aLineOfCommasIsRefusedInLittleMemory()
    {
        const QString commas = m_files.filePath("commas.csv");
        for (const auto& [start, cause] :
             {std::pair{"member,score\n", "Line 2: The row has more than 16,384 cells."},
              {"", "No header was found"}}) {
            const CliRun run =
                inLittleMemory("import k " + writeFile(commas, start + QByteArray(40'000'000, ',')));
            QCOMPARE(run.failure(), "2 bad-input");
            VERIFY_CONTAINS(run.errors, cause);
        }
    }
};

SCORELINE_TEST(LargeMembersTest);

} // namespace scoreline

#include "large_members_test.moc"
