#include "models/base/store/locations.h"
#include "models/keys/edits/change_runner.h"
#include "tests/support/checks.h"
#include "tests/support/cli_runner.h"
#include "tests/support/fake_server.h"

namespace scoreline {

/// Each command is a new process, so every Undo here has survived a restart.
class EditsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;
    QTemporaryDir m_files;

    CliRun cli(const QString& line) { return runCli(m_server->adminLogin(), "--json " + line); }

    QString content(const QByteArray& key = "k")
    {
        QStringList parts;
        for (const Member& member : membersOf(m_server->run("ZRANGE", key, 0, -1, "WITHSCORES"))) {
            parts.append(member.name + '=' + scoreText(member.score));
        }
        return parts.join(u' ');
    }

    void fill(const QByteArray& key, int count)
    {
        m_server->run("EVAL", "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], n, n) end", 1, key, count);
    }

private slots:
    void init()
    {
        m_server = std::make_unique<TestServer>();
        m_server->run("ZADD", "k", 1, "a", 2, "b", 3, "c");
        QDir(dataPath({})).removeRecursively();
    }

    void singleEditsUndoInTurn()
    {
        QCOMPARE(cli("member add k d 4.5").fields({"changed", "undo_id"}), "[true,1]");
        QCOMPARE(cli("member rescore k a -inf").fields({"changed", "undo_id"}), "[true,2]");
        QCOMPARE(cli("member rename k b z").fields({"changed", "undo_id"}), "[true,3]");
        QCOMPARE(content(), "a=-inf z=2 c=3 d=4.5");
        QCOMPARE(cli("undo").fields({"applied", "added", "removed"}), "[false,1,1]");
        for (int step = 0; step < 3; ++step) {
            QCOMPARE(cli("undo --apply").status, 0);
        }
        QCOMPARE(content(), "a=1 b=2 c=3");
        QCOMPARE(cli("undo --list").column("changes", "undone"), "[true,true,true]");
        QCOMPARE(cli("undo --apply").failure(), "2 bad-input");
    }

    void conflictsOverwriteNothing()
    {
        for (const char* line :
             {"member add k a 9", "member rename k a b", "member rescore k nobody 9", "ttl missing 1h"}) {
            const CliRun run = cli(line);
            QCOMPARE(run.status, 1);
            QCOMPARE(run.fields({"changed", "undo_id"}), "[false,null]");
        }
        QCOMPARE(content(), "a=1 b=2 c=3");
        QCOMPARE(cli("undo --list").fields({"changes"}), "[[]]");
    }

    void undoNeverOverwritesANewerChange()
    {
        QCOMPARE(cli("remove k --from 1 --to 2").fields({"applied", "removed", "undo_id"}), "[false,2,null]");
        QCOMPARE(content(), "a=1 b=2 c=3");
        QCOMPARE(cli("remove k --from 1 --to 2 --apply").fields({"applied", "removed", "undo_id"}),
                 "[true,2,1]");
        m_server->run("ZADD", "k", 7, "a");
        QCOMPARE(cli("undo 1 --apply").fields({"added", "skipped"}), "[1,1]");
        QCOMPARE(content(), "b=2 c=3 a=7");
    }

    void undoYieldsToALaterChangeOfItsOwnAndCanBeTriedAgain()
    {
        for (const char* line : {"remove k a --apply", "member add k a 9", "remove k a --apply"}) {
            QCOMPARE(cli(line).status, 0);
        }
        QCOMPARE(cli("undo 1 --apply").fields({"added", "skipped"}), "[0,1]");
        QCOMPARE(cli("undo 3 --apply").status + cli("undo 2 --apply").status, 0);
        QCOMPARE(cli("undo 1 --apply").fields({"added", "skipped"}), "[1,0]");
        QCOMPARE(content(), "a=1 b=2 c=3");
    }

    void aBoundOrScoreInAnotherUnitStops()
    {
        m_server->run("ZADD", "times", 1'797'757'200'000, "a");
        const QString mixed = writeFile(m_files.filePath("mixed.csv"),
                                        "member,score\nx,1797757200\ny,1797757200000\nz,1797757200000\n");
        for (const QString& line :
             QStringList{"remove times --from 1797757200 --apply", "--unit us remove times --to now --apply",
                         "--unit s member add times z now", "import times --apply " + mixed}) {
            QCOMPARE(cli(line).failure(), "3 safety-stop");
        }
        QCOMPARE(m_server->members("times"), Names{"a"});
    }

    void anUnderestimatedRemovalStopsWhileItCanStillBeUndone()
    {
        fill("uneven", 1000);
        m_server->run(
            "EVAL",
            "for n = 1, 400 do redis.call('ZADD', KEYS[1], 1000 + n, n .. string.rep('x', 10000)) end", 1,
            "uneven");
        TestSession session(m_server->adminLogin());
        UndoJournal journal(inMemory, "test", {.bytes = 6'000'000});
        const ChangePlan plan = must(planRangeRemoval(*session, must(describeKey(*session, "uneven")), {}));
        QCOMPARE(must(runChange(*session, journal, plan, Force::No)).interruption->kind, ErrorKind::Stopped);
        QVERIFY(m_server->run("ZCARD", "uneven").integer > 0);
        must(runChange(*session, journal, must(planUndo(*session, journal, {})), Force::No));
        QCOMPARE(m_server->run("ZCARD", "uneven").integer, 1400);
    }

    void ttlIsSetUndoneAndKeptForAKeyThatComesBack()
    {
        QCOMPARE(cli("ttl k 1h").fields({"changed"}), "[true]");
        QCOMPARE(cli("ttl k none").fields({"changed"}), "[true]");
        QCOMPARE(m_server->run("PTTL", "k").integer, -1);
        QCOMPARE(cli("undo --apply").status, 0);
        QCOMPARE(cli("remove k a b c --apply").fields({"removed"}), "[3]");
        QCOMPARE(cli("undo --apply").fields({"added"}), "[3]");
        const qint64 seconds = m_server->run("TTL", "k").integer;
        QVERIFY(seconds > 3500 && seconds <= 3601);
        QCOMPARE(cli("ttl k 0s").failure(), "2 bad-input");
    }

    void aScoreThatCannotBeHeldIsToldBeforeTheWrite()
    {
        const CliRun run = cli("member add k big 9007199254740993");
        QCOMPARE(run.failure(), "3 safety-stop");
        VERIFY_CONTAINS(run.errors, "Redis will store 9007199254740992");
        QCOMPARE(content(), "a=1 b=2 c=3");
    }

    void aRenameIsWholeOrNothing()
    {
        QCOMPARE(runCli(m_server->addUser("half", "~* +@all -zrem"), "--json member rename k a z").status, 3);
        QCOMPARE(content(), "a=1 b=2 c=3");

        QCOMPARE(cli("member rescore k c 4").status, 0);
        LossyProxy proxy(m_server->adminLogin());
        proxy.loseReplyTo("EVALSHA");
        QCOMPARE(runCli(proxy.login(), "--json member rename k a z").failure(), "5 unknown-outcome");
        QCOMPARE(content(), "z=1 b=2 c=4");
        QCOMPARE(runCli(proxy.login(), "--json undo --apply").fields({"added", "removed"}), "[1,1]");
        QCOMPARE(content(), "a=1 b=2 c=4");
    }

    void bytesSurviveExportImportAndRemoval()
    {
        const QByteArray key("a\xfe\0b", 4);
        m_server->run("ZADD", key, "-inf", "\x80\x01", 250'000'000'070'000, "", 0.1, "=1+1");
        for (const QString format : {"csv", "jsonl"}) {
            const QString file = m_files.filePath("members." + format);
            QCOMPARE(cli("export a\\xfe\\x00b --format " + format + " --output " + file).status, 0);
            QCOMPARE(
                cli("import " + format + " " + file + " --apply").fields({"added", "updated", "skipped"}),
                "[3,0,0]");
            QCOMPARE(m_server->members(format.toUtf8()), (Names{"\x80\x01", "=1+1", ""}));
            QCOMPARE(content(format.toUtf8()), content(key));
        }
        m_server->run("ZADD", key, 5, "kept");
        QCOMPARE(cli("remove a\\xfe\\x00b --from 250000000070000 --apply").fields({"removed"}), "[1]");
        QCOMPARE(cli("remove a\\xfe\\x00b \\x80\\x01 --apply").fields({"removed"}), "[1]");
        QCOMPARE(m_server->members(key), (Names{"=1+1", "kept"}));
        QCOMPARE(cli("undo --apply").status + cli("undo --apply").status, 0);
        QCOMPARE(m_server->members(key), (Names{"\x80\x01", "=1+1", "kept", ""}));
    }

    void importIsPreviewedCheckedAndUndone()
    {
        const QString good = writeFile(m_files.filePath("good.csv"), "member,score\na,1\nb,20\nd,4\n");
        QCOMPARE(cli("import k " + good).fields({"applied", "added", "updated", "skipped"}), "[false,1,1,1]");
        const CliRun bad =
            cli("import k --apply " + writeFile(m_files.filePath("bad.csv"), "member,score\nd,4\ne,soon\n"));
        QCOMPARE(bad.failure(), "2 bad-input");
        VERIFY_CONTAINS(bad.errors, "Line 3");
        QCOMPARE(content(), "a=1 b=2 c=3");
        QCOMPARE(cli("import k --apply " + good).fields({"added", "updated"}), "[1,1]");
        QCOMPARE(content(), "a=1 c=3 d=4 b=20");
        QCOMPARE(cli("undo --apply").fields({"removed", "updated"}), "[1,1]");
        QCOMPARE(content(), "a=1 b=2 c=3");
    }

    void aStoppedChangeUndoesAsFarAsItCame()
    {
        fill("many", 1200);
        TestSession session(m_server->adminLogin());
        UndoJournal journal(inMemory, "test");
        const ChangePlan plan = must(planRangeRemoval(*session, must(describeKey(*session, "many")), {}));
        std::stop_source stop;
        const ProgressControl stopAtOnce{stop.get_token(), [&](const Progress&) { stop.request_stop(); }};
        const ChangeReport report = must(runChange(*session, journal, plan, Force::No, stopAtOnce));
        QVERIFY(report.stopped);
        QCOMPARE(m_server->run("ZCARD", "many").integer, 700);
        QCOMPARE(
            must(runChange(*session, journal, must(planUndo(*session, journal, {})), Force::No)).counts.added,
            500);
        QCOMPARE(m_server->run("ZCARD", "many").integer, 1200);
    }

    void aMemberThatSomeoneElseRemovedIsNotBroughtBack()
    {
        TestSession session(m_server->adminLogin());
        UndoJournal journal(inMemory, "test");
        const ChangePlan plan = must(planRemoval(*session, must(describeKey(*session, "k")), {"a", "b"}));
        m_server->run("ZREM", "k", "a");
        QCOMPARE(must(runChange(*session, journal, plan, Force::No)).counts.skipped, 1);
        must(runChange(*session, journal, must(planUndo(*session, journal, {})), Force::No));
        QCOMPARE(content(), "b=2 c=3");
    }

    void theJournalIsBoundedAndThePreviewSaysSo()
    {
        m_server->run("EVAL",
                      "for n = 1, 400 do redis.call('ZADD', KEYS[1], n, n .. string.rep('x', 100000)) end"
                      " for n = 401, 6000 do redis.call('ZADD', KEYS[1], n, n) end",
                      1, "heavy");
        QCOMPARE(cli("remove heavy --from 1 --to 400").fields({"undoable"}), "[true]");
        VERIFY_CONTAINS(runCli(m_server->adminLogin(), "remove heavy --from 1").output,
                        "It cannot be undone");

        UndoJournal journal(inMemory, "test", {.bytes = 64'000, .keptFor = {}});
        for (int change = 0; change < 3; ++change) {
            must(journal.add(must(journal.begin({.summary = "large"}, 0)).id, 0,
                             {{QByteArray(25'000, 'x'), 1, 2}}, 25'000));
        }
        QCOMPARE(must(journal.changes()).size(), 2);
        QCOMPARE(errorKindOf(journal.editsOf(1)), ErrorKind::Conflict);
    }

    void nothingIsWrittenWithoutAJournal()
    {
        makePrivateFolderFor(UndoJournal::defaultPath());
        writeFile(UndoJournal::defaultPath(), QByteArray(200, 'x'));
        QCOMPARE(cli("member add k d 4").failure(), "2 storage");
        QCOMPARE(content(), "a=1 b=2 c=3");
        QCOMPARE(contentOf(UndoJournal::defaultPath()), QByteArray(200, 'x'));
    }
};

SCORELINE_TEST(EditsTest);

} // namespace scoreline

#include "edits_test.moc"
