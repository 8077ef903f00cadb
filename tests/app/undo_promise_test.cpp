#include "models/base/store/locations.h"
#include "models/keys/edits/change_runner.h"
#include "tests/support/background_cli.h"
#include "tests/support/bulk_data.h"
#include "tests/support/port_forwarder.h"

#include <QDir>

namespace scoreline {

/// A change that gives an undo id can be undone, and no other change is undone in its place.
class UndoPromiseTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    QTemporaryDir m_files;

    CliRun cli(const QString& line) { return runCli(m_server->adminLogin(), "--json " + line); }
    qint64 size(const QByteArray& key) { return m_server->run("ZCARD", key).integer; }

    static QList<qint64> idsIn(UndoJournal& journal)
    {
        QList<qint64> ids;
        for (const RecordedChange& change : must(journal.changes())) {
            ids.append(change.id);
        }
        return ids;
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        QDir(dataPath({})).removeRecursively();
    }

    void aRunningChangeIsNeverForgotten()
    {
        const QString path = m_files.filePath("running.sqlite");
        UndoJournal one(path, "test", {.bytes = 100'000, .keptFor = {}});
        UndoJournal other(path, "test", {.bytes = 100'000, .keptFor = {}});
        const StartedChange first = must(one.begin({.summary = "Import"}, 40'000));
        StartedChange second = must(one.begin({.summary = "Import"}, 40'000));
        QCOMPARE(errorKindOf(other.begin({.summary = "Import"}, 40'000)), ErrorKind::SafetyStop);
        QCOMPARE(idsIn(other), (QList<qint64>{2, 1}));
        second.lock.reset();
        QTRY_VERIFY(!must(other.changes()).first().isRunning);
        must(other.begin({.summary = "Import"}, 40'000));
        QCOMPARE(idsIn(other), (QList<qint64>{3, 1}));
    }

    void aJournalFullOfRecentChangesStopsTheNext()
    {
        TestSession session(m_server->adminLogin());
        UndoJournal journal(inMemory, "test", {.bytes = 100'000});
        const auto remove = [&](const QByteArray& key, Force force) {
            addNumbered(*m_server, key, 1, 600);
            const ChangePlan plan = must(planRangeRemoval(*session, must(describeKey(*session, key)), {}));
            return runChange(*session, journal, plan, force);
        };
        QCOMPARE(must(remove("a", Force::No)).undoId, 1);
        QCOMPARE(must(remove("b", Force::No)).undoId, 2);
        QCOMPARE(errorKindOf(remove("c", Force::No)), ErrorKind::SafetyStop);
        QCOMPARE(size("c"), 600);
        QCOMPARE(must(remove("c", Force::Yes)).text(), "600 removed. It cannot be undone.");
        VERIFY_CONTAINS(errorOf(planUndo(*session, journal, {})).cause, "cannot be undone");
        QCOMPARE(
            must(runChange(*session, journal, must(planUndo(*session, journal, 1)), Force::No)).counts.added,
            600);
    }

    void twoMillionOrdinaryMembersFitIntoOneChange()
    {
        QVERIFY(ChangePlan{.journalBytes = 2'000'000 * journalBytesFor(200)}.isUndoable());
    }

    void whatCannotBeUndoneStopsAndHidesNoOlderChange()
    {
        QCOMPARE(cli("member add a x now").status, 0);
        addSeeminglyHugeSet(*m_server, "b");
        QCOMPARE(cli("remove b --from 1 --apply").failure(), "3 safety-stop");
        QCOMPARE(size("b"), 1200);
        QCOMPARE(cli("remove b --from 1 --apply --force").fields({"removed", "undo_id"}), "[1200,null]");
        const CliRun bare = cli("undo --apply --force");
        QCOMPARE(bare.failure(), "2 bad-input");
        VERIFY_CONTAINS(bare.errors, "cannot be undone");
        QCOMPARE(m_server->members("a"), Names{"x"});
        QCOMPARE(cli("undo --list").column("changes", "undoable"), "[false,true]");
        QCOMPARE(cli("undo 1 --apply").fields({"removed"}), "[1]");
    }

    void aChangeIsUndoneOnlyOnceItHasEndedOrBeenKilled()
    {
        const QString file = writeNumbered(m_files.filePath("many.csv"), 5000);
        PortForwarder proxy(m_server->adminLogin());
        BackgroundCli import(proxy.login(), "import k --apply " + file);
        // The proxy works only while this thread waits for a reply, so the import cannot run ahead.
        for (const QDeadlineTimer deadline(60'000); size("k") == 0;) {
            QVERIFY(!deadline.hasExpired());
        }
        m_server->run("CLIENT", "PAUSE", 60'000, "WRITE");
        const CliRun early = runCli(proxy.login(), "--json undo --apply --force");
        QCOMPARE(early.failure(), "1 conflict");
        VERIFY_CONTAINS(early.errors, "is still running");
        QCOMPARE(runCli(proxy.login(), "--json undo --list").column("changes", "running"), "[true]");
        import.kill();
        m_server->run("CLIENT", "UNPAUSE");
        QVERIFY(size("k") > 0 && size("k") < 5000);
        QCOMPARE(runCli(proxy.login(), "--json undo --apply").status, 0);
        QCOMPARE(size("k"), 0);
        QCOMPARE(QDir(dataPath({})).entryList({"*.lock"}), QStringList());
    }

    void undoOnAnotherServerAtTheSameAddressStops()
    {
        TestServer other;
        const Login first = m_server->addUser("app", "~* +@all");
        const Login second = other.addUser("app", "~* +@all");
        m_server->run("ZADD", "k", 1, "a", 2, "b");
        PortForwarder tunnel(first);
        QCOMPARE(runCli(tunnel.login(), "remove k a --apply").status, 0);
        tunnel.pointAt(second);
        const CliRun run = runCli(tunnel.login(), "--json undo --apply");
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, "a different server");
        QCOMPARE(other.run("DBSIZE").integer, 0);
        tunnel.pointAt(first);
        QCOMPARE(runCli(tunnel.login(), "--json undo --apply").fields({"added"}), "[1]");
    }

    void aTtlThatIsAboutToDestroyMembersStops()
    {
        m_server->run("ZADD", "users:signup", 1'797'757'200, "ann", 1'797'757'201, "bob");
        const CliRun run = cli("ttl users:signup 1s");
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, "would delete users:signup with its 2 members");
        QCOMPARE(m_server->run("PTTL", "users:signup").integer, -1);
        QCOMPARE(cli("ttl users:signup 1h").status, 0);
        QCOMPARE(cli("ttl users:signup 5m").failure(), "3 safety-stop");

        m_server->run("ZADD", "api:ratelimit:ann", 1'797'757'200'000, "request");
        QCOMPARE(cli("ttl api:ratelimit:ann 60s").status, 0);
        m_server->run("ZADD", "short-lived", 1, "a");
        m_server->run("EXPIRE", "short-lived", 300);
        QCOMPARE(cli("ttl short-lived 60s").status, 0);
    }

    void undoOfATtlFailsOnceTheKeyHasExpired()
    {
        m_server->run("ZADD", "users:signup", 1'797'757'200, "ann");
        QCOMPARE(cli("ttl users:signup 1s --force").status, 0);
        QTRY_COMPARE(size("users:signup"), 0);
        const CliRun run = cli("undo --apply");
        QCOMPARE(run.failure(), "1 conflict");
        VERIFY_CONTAINS(run.errors, "users:signup has expired");
        m_server->run("ZADD", "users:signup", 1'797'757'300, "bob");
        QCOMPARE(cli("undo --apply").failure(), "1 conflict");
    }

    void aJournalOfTheFirstReleaseOpensWhole()
    {
        {
            Sql released(
                UndoJournal::defaultPath(),
                {{"CREATE TABLE changes (id INTEGER PRIMARY KEY AUTOINCREMENT, server TEXT NOT NULL, key "
                  "BLOB NOT"
                  " NULL, kind INTEGER NOT NULL, summary TEXT NOT NULL, time_ms INTEGER NOT NULL,"
                  " expiry_before_ms INTEGER, expiry_after_ms INTEGER, bytes INTEGER NOT NULL,"
                  " undone INTEGER NOT NULL DEFAULT 0)",
                  "CREATE TABLE edits (change INTEGER NOT NULL, member BLOB NOT NULL, before TEXT, after "
                  "TEXT,"
                  " PRIMARY KEY (change, member)) WITHOUT ROWID",
                  "CREATE TRIGGER forget_edits AFTER DELETE ON changes BEGIN DELETE FROM edits WHERE change ="
                  " old.id; END",
                  "INSERT INTO edits VALUES (1, X'3a', '-inf', NULL), (1, X'3a00ff', '0.1', NULL),"
                  " (1, X'3a61', '1', NULL), (2, X'3a61', NULL, '9')"}});
            must(released.run("INSERT INTO changes VALUES"
                              " (1, ?, X'3a6b', 0, 'Remove 3 members', 1798781354235, NULL, NULL, 452, 0),"
                              " (2, ?, X'3a6b', 1, 'Add a', 1798781355235, NULL, NULL, 322, 0)",
                              QVariantList(2, m_server->adminLogin().endpoint.address())));
        }
        m_server->run("ZADD", "k", 9, "a");
        QCOMPARE(cli("undo --list").column("changes", "summary"), R"(["Add a","Remove 3 members"])");
        QCOMPARE(cli("undo --apply").fields({"removed"}), "[1]");
        QCOMPARE(cli("undo --apply").fields({"added", "skipped"}), "[3,0]");
        QCOMPARE(membersOf(m_server->run("ZRANGE", "k", 0, -1, "WITHSCORES")),
                 (QList<Member>{{"", -infiniteScore}, {QByteArray("\0\xff", 2), 0.1}, {"a", 1}}));
        QCOMPARE(cli("member add k b 2").fields({"undo_id"}), "[3]");
    }
};

SCORELINE_TEST(UndoPromiseTest);

} // namespace scoreline

#include "undo_promise_test.moc"
