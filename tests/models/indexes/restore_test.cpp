#include "tests/models/indexes/retention_kit.h"

namespace scoreline {

using namespace indexes;
using namespace retention;

class RestoreTest : public QObject {
    Q_OBJECT

private:
    static QList<RestoreOutcome> outcomesIn(const RestorePlan& plan)
    {
        QList<RestoreOutcome> outcomes;
        for (const RestoreRow& row : plan.sample) {
            outcomes.append(row.outcome);
        }
        return outcomes;
    }

    /// An entry for `c:1` that no other test has restored.
    ArchiveEntry entryOf(const QByteArray& index, double score, const std::optional<RecordContent>& record)
    {
        return {m_server.adminLogin().endpoint.address(),
                ++m_entriesMade,
                index,
                {"c:1", score},
                {"shop:c:1", {}},
                record};
    }

    static void write(const QString& path, const QList<ArchiveEntry>& entries)
    {
        ArchiveWriter writer(path);
        must(writer.open());
        must(writer.append(entries));
    }

    qint64 keyCount() { return m_server.run("DBSIZE").integer; }

    TestServer m_server{allowingDebug()};
    qint64 m_entriesMade = 0;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void newerDataIsNeverOverwritten()
    {
        fillExpired(m_server, 3);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        m_server.run("HSET", "shop:c:1", "newer", "record");
        m_server.run("ZADD", "shop:expiry", deadline + 60, "c:2");
        QCOMPARE(outcomesIn(user.survey()),
                 (QList{RestoreOutcome::RecordExists, RestoreOutcome::RestoreKeepingScore,
                        RestoreOutcome::RestoreAndAdd}));
        QCOMPARE(keyCount(), 2);
        QCOMPARE(user.restore().summary(),
                 "2 of 3 restored: 2 records and 1 member. 1 skipped, because a newer record exists.");
        QCOMPARE(m_server.run("HGET", "shop:c:1", "newer").bytes, "record");
        // Listing c:1 with its old score would hand the newer record to the next sweep.
        QCOMPARE(m_server.members("shop:expiry"), (Names{"c:3", "c:2"}));
    }

    void lastEntryWinsAcrossBatches()
    {
        ArchiveKit user(m_server.adminLogin());
        fillExpired(m_server, 700);
        user.sweep();
        m_server.run("ZADD", "shop:expiry", deadline - 5, "c:1");
        m_server.run("SET", "shop:c:1", "second life");
        user.sweep();
        const RestoreReport report = user.restore();
        QCOMPARE(report.restored, 700);
        QCOMPARE(report.replaced, 1);
        QCOMPARE(m_server.run("GET", "shop:c:1").bytes, "second life");
        QCOMPARE(m_server.run("ZSCORE", "shop:expiry", "c:1").score(), deadline - 5);
    }

    void expiredRecordStaysGoneAndSoDoesItsOlderCopy()
    {
        ArchiveKit user(m_server.adminLogin());
        write(user.path, {entryOf("shop:expiry", 1, RecordContent{"string", {"old"}}),
                          entryOf("shop:expiry", 2, RecordContent{"string", {"new"}, 1000})});
        VERIFY_CONTAINS(user.survey().contentText(), "1 record has expired");
        VERIFY_CONTAINS(user.restore().summary(), "1 skipped, because the record has expired.");
        QCOMPARE(keyCount(), 0);
    }

    void recordOfTwoIndexesIsListedInBoth()
    {
        ArchiveKit user(m_server.adminLogin());
        write(user.path, {entryOf("shop:a", 1, RecordContent{"string", {"old"}}),
                          entryOf("shop:b", 2, RecordContent{"string", {"new"}}),
                          entryOf("shop:c", 3, std::nullopt), entryOf("shop:b", 4, std::nullopt)});
        QCOMPARE(user.restore().membersAdded, 3);
        QCOMPARE(m_server.run("GET", "shop:c:1").bytes, "new");
        QCOMPARE(m_server.run("ZSCORE", "shop:b", "c:1").score(), 4);
    }

    void entryWithoutTheRecordDoesNotListANewerOne()
    {
        ArchiveKit user(m_server.adminLogin());
        write(user.path,
              {entryOf("shop:a", 1, RecordContent{"string", {"old"}}),
               entryOf("shop:b", 2, RecordContent{"string", {"last"}}), entryOf("shop:b", 3, std::nullopt)});
        // The throttle gives each entry a batch of its own.
        for (const qint64 rate : {0, 7}) {
            const ProgressControl control{.maxPerSecond = [rate] { return rate; }};
            m_server.run("FLUSHALL");
            m_server.run("SET", "shop:c:1", "live");
            QCOMPARE(user.restore(control, RestoreAgain::Yes).newer, 3);
            QCOMPARE(keyCount(), 1);

            // As a restore leaves it that was stopped between the record and its member.
            m_server.run("SET", "shop:c:1", "last");
            user.restore(control, RestoreAgain::Yes);
            QCOMPARE(m_server.run("ZSCORE", "shop:b", "c:1").score(), 3);
        }
    }

    void memberOfALaterSweepIsNotListedOverANewerRecord()
    {
        ArchiveKit user(m_server.adminLogin());
        write(user.path, {entryOf("shop:a", 1, RecordContent{"string", {"old"}})});
        user.restore();
        m_server.run("FLUSHALL");
        m_server.run("SET", "shop:c:1", "live");
        write(user.path, {entryOf("shop:a", 2, std::nullopt)});
        QCOMPARE(user.restore().newer, 1);
        QCOMPARE(keyCount(), 1);
    }

    void archiveOfSeveralServersNeedsForce()
    {
        fillExpired(m_server, 1);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        ArchiveEntry foreign = entryOf("shop:expiry", 1, RecordContent{"string", {"from staging"}});
        foreign.server = "elsewhere:1";
        write(user.path, {foreign});
        QCOMPARE(user.survey().warnings.first(),
                 "Part of this archive came from another server, elsewhere:1.");
        VERIFY_CONTAINS(errorOf(runRestore(*user.session, user.survey(), Force::No)).cause,
                        "several servers");
        QCOMPARE(keyCount(), 0);
        QCOMPARE(must(runRestore(*user.session, user.survey(), Force::Yes)).restored, 1);
    }

    void obeysReadOnlyAndTheScope()
    {
        fillExpired(m_server, 3);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        const auto restoreAs = [&](const Policy& policy) {
            TestSession session(m_server.adminLogin(), policy);
            return runToEnd(previewRestore(*session, user.path)).and_then([&](const RestorePlan& plan) {
                return runToEnd(runRestore(*session, plan, Force::Yes));
            });
        };
        QCOMPARE(errorOf(restoreAs({.readOnly = true})).kind, ErrorKind::ReadOnly);
        QCOMPARE(errorOf(restoreAs({false, {"other:*"}})).kind, ErrorKind::OutOfScope);
        QCOMPARE(errorOf(restoreAs({false, {"shop:expiry"}})).kind, ErrorKind::OutOfScope);
        QCOMPARE(keyCount(), 0);
        QCOMPARE(must(restoreAs({false, {"shop:expiry", "shop:c:2"}})).unknown, 2);
        QCOMPARE(m_server.members("shop:expiry"), Names{"c:2"});
    }

    void deniedCommandLeavesNoHalfEntry()
    {
        fillExpired(m_server, 1);
        m_server.run("EXPIRE", "shop:c:1", 3600);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        for (const QString command : {"zadd", "pexpire", "set"}) {
            TestSession session(m_server.addUser("app", "~* +@all -" + command));
            const RestorePlan plan = must(previewRestore(*session, user.path));
            VERIFY_CONTAINS(plan.rulesNeeded(), u'+' + command);
            QCOMPARE(errorOf(runRestore(*session, plan, Force::No)).remedy,
                     "Ask for the ACL rule +" + command + u'.');
            QCOMPARE(keyCount(), 0);
        }
    }

    void rulesThatThePreviewNamesAreEnough()
    {
        fillExpired(m_server, 2);
        m_server.run("EXPIRE", "shop:c:1", 3600);
        const QByteArray before = digestOf(m_server);
        ArchiveKit admin(m_server.adminLogin());
        const SweepPlan plan = admin.preview();
        TestSession sweeper(m_server.addUser("sweeper", "~shop:* " + plan.rulesNeeded()));
        QCOMPARE(must(runSweep(*sweeper, plan, Force::No)).recordsDeleted, 2);
        TestSession restorer(m_server.addUser("restorer", "~shop:* " + admin.survey().rulesNeeded()));
        must(runRestore(*restorer, must(previewRestore(*restorer, admin.path)), Force::No));
        QCOMPARE(digestOf(m_server), before);
    }

    void fullServerTakesNothing()
    {
        fillExpired(m_server, 1);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        m_server.run("CONFIG", "SET", "maxmemory", 1);
        const std::optional<ErrorKind> kind =
            errorKindOf(runRestore(*user.session, user.survey(), Force::No));
        m_server.run("CONFIG", "SET", "maxmemory", 0);
        QCOMPARE(kind, ErrorKind::OutOfMemory);
        QCOMPARE(keyCount(), 0);
    }

    void stopsBetweenBatchesAndAnotherRunFinishes()
    {
        fillExpired(m_server, 700);
        const QByteArray before = digestOf(m_server);
        ArchiveKit user(m_server.adminLogin());
        user.sweep();
        std::stop_source stop;
        const RestoreReport first =
            user.restore({stop.get_token(), [&](const Progress&) { stop.request_stop(); }});
        QVERIFY(first.ending.stopped);
        QCOMPARE(first.restored, 500);
        QCOMPARE(user.restore().summary(),
                 "200 of 700 restored: 200 records and 200 members. 500 restored before, and skipped.");
        QCOMPARE(digestOf(m_server), before);
    }

    void archiveThatIsRewrittenAfterThePreviewIsRefused()
    {
        ArchiveKit user(m_server.adminLogin());
        write(user.path, {entryOf("shop:a", 1, std::nullopt)});
        const RestorePlan plan = user.survey();
        writeFile(user.path, archiveHeader() + archiveLine(entryOf("shop:b", 1, std::nullopt)));
        VERIFY_CONTAINS(errorOf(runRestore(*user.session, plan, Force::No)).cause, "rewritten");
        QCOMPARE(keyCount(), 0);
    }

    void librarysIndexNeedsForce()
    {
        m_server.loadFixture("sidekiq.resp");
        ArchiveKit user(m_server.adminLogin());
        write(user.path, {entryOf("dead", deadline, std::nullopt)});
        VERIFY_CONTAINS(errorOf(runRestore(*user.session, user.survey(), Force::No)).cause,
                        "belongs to sidekiq");
        QCOMPARE(must(runRestore(*user.session, user.survey(), Force::Yes)).restored, 1);
    }
};

SCORELINE_TEST(RestoreTest);

} // namespace scoreline

#include "restore_test.moc"
