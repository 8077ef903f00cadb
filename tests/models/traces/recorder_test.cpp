#include "models/base/decoding/compression.h"
#include "models/traces/file/recording_reader.h"
#include "models/traces/steps/member_life.h"
#include "tests/support/checks.h"
#include "tests/support/test_cluster.h"
#include "tests/support/test_recording.h"
#include "tests/support/tls_files.h"

#include <QTcpSocket>
#include <QThread>

namespace scoreline {
namespace {

/// The header and all events, uncompressed.
QByteArray everythingIn(QFile& file)
{
    RecordingReader reader = must(RecordingReader::open(file, "file"));
    QByteArray all = reader.header().toCbor() + reader.footer().toCbor();
    while (const std::optional<Event> event = reader.next()) {
        all += event->script + ' ' + event->words.join(' ') + '\n';
    }
    return all;
}

void addMany(TestServer& server, const QByteArray& key, int count)
{
    server.run("EVAL", "for i = 1, ARGV[1] do redis.call('ZADD', KEYS[1], i, 'm' .. i) end", 1, key, count);
}

} // namespace

class RecorderTest : public QObject {
    Q_OBJECT

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void eachCommandHasItsClientItsGroupAndItsEffect()
    {
        m_server.run("ZADD", "k", 1, "old");
        TestSession api(named("api"));
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        TestSession late(named("late"));
        must(api->client.call(Command(
            "EVAL",
            "redis.call('zadd', 'k', 2, 'a') redis.call('set', 'other', 1) return redis.call('zcard', 'k')",
            0)));
        must(late->client.call(Command("MULTI")));
        must(late->client.call(Command("ZINCRBY", "k", 5, "a")));
        must(api->client.call(Command("ZRANGE", "k", 0, 0)));
        must(late->client.callAll({Command("ZREMRANGEBYSCORE", "k", 0, 1), Command("EXEC")}));
        must(api->client.callEach({Command("LPUSH", "k", "x"), Command("PEXPIRE", "k", 60'000)}));
        const std::shared_ptr<Replay> replay = recording.replay();
        const Trace& trace = replay->trace();
        QCOMPARE(stepLines(trace),
                 (QStringList{"ZADD k 2 a → added a; now 2", "ZCARD k → read 2", "ZRANGE k 0 0 → read old",
                              "ZINCRBY k 5 a → rescored a", "ZREMRANGEBYSCORE k 0 1 → removed old; now 1",
                              "LPUSH k x → failed: WRONGTYPE", "PEXPIRE k 60000 → expires in 60 s"}));
        QStringList senders;
        for (qint64 number = 0; number < trace.steps.size(); ++number) {
            const Step step = trace.steps.at(number);
            senders.append(trace.clientTitle(step.client) + "-ST"[static_cast<int>(step.atomic)] +
                           (trace.steps.row(number).startsGroup ? "" : "+"));
        }
        QCOMPARE(senders.join(u' '), "apiS apiS+ api- lateT lateT+ api- api-");
        QTRY_VERIFY(!isMonitored());
    }

    void aClientThatNamesItselfDuringTheRecordingHasItsName()
    {
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        QTcpSocket client;
        const Login login = m_server.adminLogin();
        client.connectToHost(QHostAddress::LocalHost, login.endpoint.port);
        client.write("AUTH " + login.endpoint.userName().toUtf8() + ' ' + login.password +
                     "\r\nCLIENT SETNAME late\r\nZADD k 1 a\r\n");
        QTRY_VERIFY(client.peek(100).endsWith(":1\r\n"));
        QCOMPARE(recording.replay()->trace().clientTitle(0), "late");
    }

    void aTtlThatIsAlreadyOverIsItsClientsDelete()
    {
        m_server.run("ZADD", "k", 1, "a");
        TestSession cleaner(named("cleaner"));
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        must(cleaner->client.call(Command("EXPIRE", "k", -1)));
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(stepLines(replay->trace()), QStringList{"EXPIRE k -1 → removed a"});
        VERIFY_CONTAINS(memberLife(replay->trace(), 0, "a").headline(), "cleaner removed a");
    }

    void burstsArriveWholeOverEveryTransport()
    {
        const TlsFiles files;
        const int port = unusedPort();
        TestServer server(files.serverSettings(port) + QStringList{"unixsocket " + files.path("s")});
        Login local = server.adminLogin();
        local.endpoint.socketPath = files.path("s");
        for (const Login& login : {server.adminLogin(), files.withTls(server.adminLogin(), port), local}) {
            server.run("DEL", "k");
            TestRecording recording(login, {.choice = {.keys = {"k"}}});
            for (const int burst : {1, 20'000, 1, 300, 1}) {
                addMany(server, "k", burst);
            }
            const std::shared_ptr<Replay> replay = recording.replay();
            QCOMPARE(replay->trace().commandCount, 20'303);
            QCOMPARE(replay->trace().footer.ending, Ending::Stopped);
            QVERIFY(replay->trace().keys.first().wasChecked && !replay->trace().keys.first().differs);
        }
    }

    void nothingOutsideTheChoiceTheScopeAndTheDatabaseIsStored()
    {
        m_server.run("SET", "shop:hidden:card", "SECRET-at-start");
        TestRecording recording(m_server.adminLogin(), {.choice = {.globs = {"*"}}},
                                {.scope = {"shop:open:*"}});
        m_server.run("MSET", "shop:open:a", "visible", "shop:hidden:SECRET", "SECRET");
        m_server.run("ZADD", "shop:hidden:z", 1, "SECRET");
        m_server.run("ZUNIONSTORE", "shop:open:z", 1, "shop:hidden:SECRET2");
        m_server.run("EVAL", "local p = 'SECRET' return redis.call('get', 'shop:open:a')", 0, "SECRET");
        m_server.run("PUBLISH", "shop:open:channel", "SECRET");
        m_server.run("HELLO", 2, "AUTH", m_server.adminLogin().endpoint.user.toUtf8(),
                     m_server.adminLogin().password);
        // The key does not exist, so nothing is contacted.
        m_server.run("MIGRATE", "127.0.0.1", m_server.process().port(), "shop:open:none", 0, 100, "AUTH",
                     "shop:open:SECRET");
        Login elsewhere = m_server.adminLogin();
        elsewhere.endpoint.database = 1;
        must(TestSession(elsewhere)->client.call(Command("SET", "shop:open:a", "SECRET")));
        const std::shared_ptr<QFile> file = recording.finish();
        const QByteArray stored = everythingIn(*file);
        QVERIFY2(stored.contains("MSET shop:open:a visible") && stored.contains("ZUNIONSTORE shop:open:z"),
                 stored);
        QVERIFY2(!stored.contains("SECRET") && !stored.contains("hidden") &&
                     !stored.contains(elsewhere.password),
                 stored);
        QCOMPARE(file->permissions() & (QFile::ReadGroup | QFile::ReadOther), QFile::Permissions());
    }

    void valuesCanBeLeftOutWhileSortedSetsStillReplay()
    {
        m_server.run("HSET", "v:record", "card", "SECRET");
        m_server.run("ZADD", "v:retry", 1, R"({"args":["SECRET"]})");
        TestRecording recording(m_server.adminLogin(), {.choice = {.globs = {"v:*"}}, .keepsValues = false});
        m_server.run("SET", "v:token", "SECRET");
        m_server.run("XADD", "v:stream", "*", "f", "SECRET");
        m_server.run("ZADD", "v:retry", 2, "job:7");
        m_server.run("ZREM", "v:retry", R"({"args":["SECRET"]})");
        const std::shared_ptr<QFile> file = recording.finish();
        QVERIFY(!everythingIn(*file).contains("SECRET"));
        const std::shared_ptr<Replay> replay = must(Replay::open(file));
        const QStringList lines = stepLines(replay->trace());
        QCOMPARE(lines.first(3), (QStringList{"SET v:token … → unknown", "XADD v:stream … → unknown",
                                              "ZADD v:retry 2 job:7 → added job:7; now 2"}));
        VERIFY_CONTAINS(lines.last(), QRegularExpression(R"(removed \(value-[0-9a-f]{16}\); now 1)"));
        QCOMPARE(errorKindOf(replay->session().client.call(Command("HGETALL", "v:record"))),
                 ErrorKind::OutOfScope);
    }

    void withoutThePermissionTheRuleIsNamed()
    {
        TestSession session(m_server.addUser("app", QString("~* ") + typicalAppRules));
        const Error error = errorOf(record(*session, {.choice = {.keys = {"k"}}}));
        QCOMPARE(error.missingRule, "monitor");
        VERIFY_CONTAINS(error.message(), "+monitor");

        m_server.run("ZADD", "k", 1, "old");
        TestRecording recording(m_server.addUser("least", "~k +monitor +ping +type +zcard +zrange +pttl"),
                                {.choice = {.keys = {"k", "forbidden"}}});
        m_server.run("ZCARD", "k");
        m_server.run("MSET", "forbidden", "SECRET");
        const std::shared_ptr<QFile> file = recording.finish();
        QVERIFY(!everythingIn(*file).contains("SECRET"));
        const std::shared_ptr<Replay> replay = must(Replay::open(file));
        VERIFY_CONTAINS(replay->trace().notes().join(u' '), "1 key was left out");
        QCOMPARE(stepLines(replay->trace()), QStringList{"ZCARD k → read 1"});
        QVERIFY(!replay->trace().isKnownAt("forbidden", 1));
        VERIFY_CONTAINS(replay->trace().notes().join(u' '), "+client|list");
    }

    void itEndsByItselfAtItsTimeOrItsSizeLimit()
    {
        TestRecording timed(m_server.adminLogin(), {.choice = {.keys = {"k"}}, .length = 200ms});
        QTRY_VERIFY(timed.hasEnded() && !isMonitored());
        QVERIFY(timed.replay()->trace().isComplete());

        TestRecording small(m_server.adminLogin(), {.choice = {.keys = {"k"}}, .commandLimit = 3});
        for (int number = 0; number < 5; ++number) {
            m_server.run("ZADD", "k", number, number);
        }
        QTRY_VERIFY(small.hasEnded() && !isMonitored());
        const std::shared_ptr<Replay> replay = small.replay();
        QCOMPARE(replay->trace().commandCount, 3);
        QCOMPARE(replay->trace().footer.ending, Ending::SizeLimit);
    }

    void itEndsWhenItFallsBehind()
    {
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        TaskSlot flood;
        flood.start(
            m_server.admin().call(Command(
                "EVAL", "for i = 1, 3000 do redis.call('SET', 'other', string.rep('x', 2000)) end", 0)),
            [](const Result<Reply>&) {});
        // The recorder runs on this thread.
        QThread::msleep(2500);
        QTRY_VERIFY(recording.hasEnded() && !isMonitored());
        QCOMPARE(recording.replay()->trace().footer.ending, Ending::FellBehind);
    }

    void aLostConnectionKeepsWhatWasRecorded()
    {
        TestRecording recording(m_server.addUser("lost", "~* +@all"), {.choice = {.keys = {"k"}}});
        m_server.run("ZADD", "k", 1, "a");
        m_server.run("CLIENT", "KILL", "USER", "lost");
        QTRY_VERIFY(recording.hasEnded());
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(replay->trace().commandCount, 1);
        VERIFY_CONTAINS(replay->trace().notes().first(), "the connection was lost");
    }

    void aSetThatIsTooLargeIsUnknownButItsMemberIsFollowed()
    {
        addMany(m_server, "big", 60'000);
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"big"}}, .member = "m7"});
        m_server.run("ZCARD", "big");
        m_server.run("ZREMRANGEBYSCORE", "big", 1, 5);
        m_server.run("ZREMRANGEBYSCORE", "big", 6, 9);
        m_server.run("ZADD", "big", 7, "m7");
        m_server.run("ZPOPMIN", "big");
        const std::shared_ptr<Replay> replay = recording.replay();
        const Trace& trace = replay->trace();
        QCOMPARE(stepLines(trace),
                 (QStringList{
                     "ZCARD big → read; the reply is unknown", "ZREMRANGEBYSCORE big 1 5 → unknown",
                     "ZREMRANGEBYSCORE big 6 9 → removed m7, and perhaps others; the size is unknown",
                     "ZADD big 7 m7 → added or rescored m7; the size is unknown", "ZPOPMIN big → unknown"}));
        VERIFY_CONTAINS(trace.notes().join(u' '), "The starting state of big was too large");
        QCOMPARE(errorKindOf(replay->session().client.call(Command("ZCARD", "big"))), ErrorKind::OutOfScope);
        VERIFY_CONTAINS(memberLife(trace, {}, "m3").headline(), "may have changed m3");
        VERIFY_CONTAINS(memberLife(trace, 0, "m7").headline(), "removed m7 once, with ZREMRANGEBYSCORE");
    }

    void aKeyIsReadAgainAfterACommandThatCannotBeReplayed()
    {
        m_server.run("ZADD", "outside", 1, "a", 2, "b");
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        m_server.run("CONFIG", "RESETSTAT");
        m_server.run("ZUNIONSTORE", "k", 1, "outside");
        QTRY_VERIFY(m_server.run("INFO", "commandstats").bytes.contains("cmdstat_pttl"));
        m_server.run("ZREM", "k", "a");
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(stepLines(replay->trace()),
                 (QStringList{"ZUNIONSTORE k … → unknown", "ZREM k a → removed a; now 1"}));
    }

    void aClientThatWasBlockedBeforeTheRecordingIsServed()
    {
        TestSession worker(named("worker"));
        TaskSlot popping;
        popping.start(worker->client.call(Command("BZPOPMIN", "k", 0)), [](const Result<Reply>&) {});
        QTRY_VERIFY(m_server.run("CLIENT", "LIST").bytes.contains(" flags=b "));
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        m_server.run("ZADD", "k", 1, "job");
        QTRY_VERIFY(!popping.isBusy());
        must(worker->client.call(Command("BZPOPMIN", "k", "0.01")));
        const std::shared_ptr<Replay> replay = recording.replay();
        QCOMPARE(stepLines(replay->trace()).mid(1),
                 (QStringList{
                     "BZPOPMIN k 0.01 → assumed to be waiting from before the recording; removed job; now 0",
                     "BZPOPMIN k 0.01 → found nothing, and waits"}));
    }

    void aChangeThatMonitorDoesNotShowMakesTheReplayUncertain()
    {
        TestRecording recording(m_server.adminLogin(), {.choice = {.keys = {"k"}}});
        TestSession worker(m_server.addUser("leaving", "~* +@all"));
        TaskSlot popping;
        popping.start(worker->client.call(Command("BZPOPMIN", "k", 0)), [](const Result<Reply>&) {});
        QTRY_VERIFY(m_server.run("CLIENT", "LIST").bytes.contains(" flags=b "));
        m_server.run("CLIENT", "KILL", "USER", "leaving");
        m_server.run("ZADD", "k", 1, "job");
        const std::shared_ptr<Replay> replay = recording.replay();
        VERIFY_CONTAINS(replay->trace().notes().join(u' '), "The replay of k differs");
        VERIFY_CONTAINS(stepLines(replay->trace()).last(), "uncertain");
        QCOMPARE(must(replay->session().client.call(Command("ZCARD", "k"))).integer, 1);
    }

    void onAClusterItListensToThePrimariesThatHoldTheKeys()
    {
        TestCluster cluster;
        const Names keys{"c:a", "c:b", "c:c", "c:d", "c:e"};
        QVERIFY(cluster.ownerOf("c:a") != cluster.ownerOf("c:b") ||
                cluster.ownerOf("c:a") != cluster.ownerOf("c:c"));
        TestRecording one(cluster.adminLogin(), {.choice = {.keys = {"c:a"}}});
        for (int node = 0; node < 3; ++node) {
            QCOMPARE(cluster.run(node, Command("CLIENT", "LIST")).bytes.contains(" flags=O "),
                     node == cluster.ownerOf("c:a"));
        }
        cluster.run(0, Command("ZCARD", "c:a"));
        QCOMPARE(stepLines(one.replay()->trace()), QStringList{"ZCARD c:a → read 0"});
        TestRecording all(cluster.adminLogin(), "c:*");
        QStringList expected;
        for (const QByteArray& key : keys) {
            cluster.run(0, Command("ZADD", key, 1, "m"));
            expected.append("ZADD " + key + " 1 m → added m; now 1");
        }
        QCOMPARE(stepLines(all.replay()->trace()), expected);
    }

private:
    Login named(const QByteArray& name)
    {
        Login login = m_server.adminLogin();
        login.clientName = name;
        return login;
    }

    bool isMonitored() { return m_server.run("CLIENT", "LIST").bytes.contains(" flags=O "); }

    TestServer m_server;
};

SCORELINE_TEST(RecorderTest);

} // namespace scoreline

#include "recorder_test.moc"
