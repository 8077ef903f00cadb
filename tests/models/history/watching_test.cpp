#include "models/history/key_history.h"
#include "models/history/watcher.h"
#include "models/training/practice/practice_cluster.h"
#include "tests/support/checks.h"

#include <QVersionNumber>

namespace scoreline {

using namespace history;
using namespace training;

namespace {

using namespace std::chrono_literals;

/// Counts the commands that a session sends, by name.
class Tally : public QObject {
public:
    explicit Tally(Session& session)
    {
        connect(&session.client.log(), &CommandLog::recorded, this, [this](const LoggedBatch& batch) {
            for (const LoggedCommand& entry : batch.commands) {
                ++sent[entry.command.name()];
            }
        });
    }

    QMap<QByteArray, int> sent;
};

void fill(TestServer& server, const QByteArray& key, int count)
{
    server.run("EVAL", "for n = 1, ARGV[1] do redis.call('ZADD', KEYS[1], n + 10, n) end", 1, key, count);
}

QStringList kindsOf(const QList<Mark>& marks)
{
    QStringList kinds;
    for (const Mark& mark : marks) {
        kinds.append(mark.kind);
    }
    kinds.sort();
    return kinds;
}

bool hasNoTouch(Session& session)
{
    return QVersionNumber::fromString(session.client.server().version) >= QVersionNumber(7, 2);
}

Sample sampleOf(Sampler& sampler, const QByteArray& key)
{
    return must(sampler.takeRound({key})).readings.value(0).sample;
}

} // namespace

class WatchingTest : public QObject {
    Q_OBJECT

private:
    TestServer m_server{{"maxmemory 200mb"}};

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void roundTakesEveryMeasure()
    {
        const qint64 now = localNow().time_since_epoch() / 1ms;
        m_server.run("ZADD", "jobs:due", now - 90'000, "a", now - 5000, "b", now + 600'000, "c", "+inf", "d");
        fill(m_server, "plain", 3);
        m_server.run("SET", "text", "x");
        TestSession session(m_server.adminLogin(), {.readOnly = true});
        session->patterns.setOptions({.role = Role::Queue});
        Sampler sampler(*session, {});
        const Round round = must(sampler.takeRound({"jobs:due", "text", "plain"}));

        QCOMPARE(round.problems.size(), 1);
        QCOMPARE(round.problems[0].second.kind, ErrorKind::WrongType);
        const Sample& due = round.readings[0].sample;
        QCOMPARE(due.members, 4);
        QCOMPARE(due.bytes, m_server.run("MEMORY", "USAGE", "jobs:due", "SAMPLES", 0).integer);
        QCOMPARE(due.overdue, 2);
        QCOMPARE(due.latenessMilliseconds, due.time.time_since_epoch() / 1ms - (now - 90'000));
        QVERIFY(due.medianMicroseconds > 0 && due.p99Microseconds >= due.medianMicroseconds);
        QCOMPARE(due.replyBytes, m_server.run("ZRANGE", "jobs:due", 0, -1, "WITHSCORES").byteCount());
        QVERIFY(due.serverUsedBytes > 0);
        QCOMPARE(due.serverMaxBytes, 200 * 1024 * 1024);
        QVERIFY(!round.readings[1].sample.overdue);

        const Shape shape = round.readings[0].shape.value_or(Shape());
        QCOMPARE(shape.members(), 4);
        QCOMPARE(shape.past, 2);
        QCOMPARE(shape.outside, 1);
        QCOMPARE(shape.step, 30'000);
        QCOMPARE(static_cast<qint64>(shape.start) % 30'000, 0);
    }

    void skewedSetIsEstimatedWell_data()
    {
        QTest::addColumn<int>("members");
        QTest::newRow("20,000") << 20'000;
        QTest::newRow("3,000") << 3000;
    }

    void skewedSetIsEstimatedWell()
    {
        QFETCH(int, members);
        fill(m_server, "skewed", members);
        for (int low = 0; low < 5; ++low) {
            m_server.run("ZADD", "skewed", low, QByteArray(4096, static_cast<char>('a' + low)));
        }
        TestSession session(m_server.adminLogin());
        Sampler sampler(*session, {});
        for (const Sample& sample :
             {sampleOf(sampler, "skewed"), must(takeSamples(*session, {"skewed"}, 1s))[0]}) {
            const qint64 truth = m_server.run("MEMORY", "USAGE", "skewed", "SAMPLES", 0).integer;
            QVERIFY(sample.bytesAreEstimate());
            QVERIFY2(std::abs(sample.bytes.value_or(0) - truth) < truth / 20,
                     qPrintable(QString("%1 for %2").arg(sample.bytes.value_or(0)).arg(truth)));
        }
    }

    void costlyMeasuresWaitTheirTurn()
    {
        fill(m_server, "k", 1000);
        TestSession session(m_server.adminLogin());
        Sampler sampler(*session, {.detailInterval = 1h});
        const Sample measured = sampleOf(sampler, "k");
        QVERIFY(!measured.bytesAreEstimate());
        fill(m_server, "k", 1500);
        const Tally tally(*session);
        const Sample scaled = sampleOf(sampler, "k");
        QVERIFY(scaled.bytesAreEstimate());
        QVERIFY(std::abs(scaled.bytes.value_or(0) - measured.bytes.value_or(0) * 3 / 2) <= 1);
        QCOMPARE(tally.sent["MEMORY USAGE"] + tally.sent["ZCOUNT"], 0);
        m_server.run("DEL", "k");
        QCOMPARE(sampleOf(sampler, "k").bytes, 0);
    }

    void deniedMeasureIsUnknownAndAskedOnce()
    {
        m_server.run("ZADD", "jobs:due", localNow().time_since_epoch() / 1ms, "a");
        TestSession session(
            m_server.addUser("app", QString("~jobs:* ") + typicalAppRules + " -memory -zcount"));
        session->patterns.setOptions({.role = Role::Queue});
        Sampler sampler(*session, {.detailInterval = 0s});
        QCOMPARE(must(sampler.takeRound({"jobs:due", "hidden"})).problems.size(), 1);
        const Tally tally(*session);
        const Round round = must(sampler.takeRound({"jobs:due", "hidden"}));
        QCOMPARE(round.readings.size(), 1);
        const Sample& sample = round.readings[0].sample;
        QVERIFY(!sample.bytes && !sample.overdue && !sample.serverUsedBytes && !round.readings[0].shape);
        QVERIFY(sample.latenessMilliseconds);
        QCOMPARE(tally.sent["MEMORY USAGE"] + tally.sent["ZCOUNT"] + tally.sent["INFO"], 0);
    }

    void readOnlyUserGetsEveryMeasureOfTheKey()
    {
        m_server.run("ZADD", "jobs:due", localNow().time_since_epoch() / 1ms - 5000, "a");
        TestSession session(m_server.addUser("reader", "~* +@read +@connection -@dangerous"),
                            {.readOnly = true});
        session->patterns.setOptions({.role = Role::Queue});
        KeyHistory history(*session, inMemory);
        must(history.watcher().setWatched({"jobs:*", true}, true));
        QTRY_COMPARE(history.watcher().keys(), Names{"jobs:due"});
        const Sample sample = must(history.store().read("jobs:due", Instant())).value(0);
        QCOMPARE(sample.overdue, 1);
        QVERIFY(sample.bytes > 0 && sample.latenessMilliseconds >= 5000 && sample.replyBytes > 0);
        QVERIFY(sample.medianMicroseconds && !sample.serverUsedBytes);
        QCOMPARE(must(history.store().readShapes("jobs:due", Instant())).value(0).past, 1);
    }

    void busyServerIsNoRestart()
    {
        TestSession session(m_server.addUser("app", QString("~* ") + typicalAppRules));
        Sampler sampler(*session, {});
        sampleOf(sampler, "k");
        // As when a script holds the server: the connection stays, and only its failure changes.
        emit session->client.stateChanged();
        QVERIFY(!must(sampler.takeRound({"k"})).serverRun);
    }

    void clusterIsMeasuredNodeByNode()
    {
        const QTemporaryDir folder;
        PracticeCluster cluster({}, folder.path());
        must(cluster.start());
        TestSession admin(cluster.adminLogin());
        QMap<int, qint64> limitByPort;
        for (int node = 0; node < PracticeCluster::primaryCount; ++node) {
            limitByPort.insert(cluster.process(node).port(), (node + 1) * qint64{100'000'000});
        }
        const auto limitOf = [&](const QByteArray& key) {
            return limitByPort.value(admin->client.nodeOf(key).value_or(NodeAddress()).port);
        };
        for (int number = 0; number < 12; ++number) {
            const QByteArray key = "k:" + QByteArray::number(number);
            must(admin->client.callAll({Command("ZADD", key, 1, "a"),
                                        Command("CONFIG", "SET", "maxmemory", limitOf(key)).routedBy(key)}));
        }
        TestSession session(cluster.adminLogin(), {.readOnly = true});
        WatchedKeys watched(*session);
        watched.setWatches({{"k:*", true}});
        must(watched.scan(10));
        Sampler sampler(*session, {});
        SampleStore store(inMemory, "cluster");
        const Round round = must(sampler.takeRound(watched.keys()));
        must(store.record(round));
        QCOMPARE(round.readings.size(), 12);
        QSet<qint64> limits;
        for (const Reading& reading : round.readings) {
            QCOMPARE(reading.sample.serverMaxBytes, limitOf(reading.key));
            limits.insert(limitOf(reading.key));
        }
        QCOMPARE(limits.size(), PracticeCluster::primaryCount);

        cluster.process(2).stop();
        must(cluster.process(2).start());
        const auto isMarked = [&] {
            const Result<Round> next = runToEnd(sampler.takeRound(watched.keys()));
            return next && runToEnd(store.record(*next)) && !must(store.readMarks("k:0")).isEmpty();
        };
        QVERIFY(QTest::qWaitFor(isMarked, 20'000));
        const QList<Mark> marks = must(store.readMarks("k:0"));
        QCOMPARE(marks.size(), 1);
        VERIFY_CONTAINS(marks.first().text, QString("node 127.0.0.1:%1 was").arg(cluster.process(2).port()));
        TestSession checker(cluster.adminLogin());
        for (const NodeReply& clients : must(checker->client.callEveryPrimary(Command("CLIENT", "LIST")))) {
            const QByteArray list = must(clients.outcome).bytes;
            QVERIFY2(list.contains("flags=T") == hasNoTouch(*checker), list.constData());
        }
    }

    void noTouchIsUsedWhereItExists()
    {
        TestSession session(m_server.adminLogin(), {.readOnly = true});
        Sampler sampler(*session, {});
        sampleOf(sampler, "k");
        const bool exists = hasNoTouch(*session);
        QCOMPARE(sampler.probe().preservesIdleTime(), exists);
        QCOMPARE(m_server.run("CLIENT", "LIST").bytes.contains("flags=T"), exists);
    }

    void encodingChangeAndRestartAreMarkedOnce_data()
    {
        QTest::addColumn<QString>("rules");
        QTest::addColumn<int>("samplers");
        QTest::newRow("with INFO") << "+@all" << 2;
        QTest::newRow("without INFO") << typicalAppRules << 1;
    }

    void encodingChangeAndRestartAreMarkedOnce()
    {
        QFETCH(QString, rules);
        QFETCH(int, samplers);
        TestServer server({"user app on >secret ~* " + rules});
        Login login = server.adminLogin();
        login.endpoint.user = "app";
        login.password = "secret";
        fill(server, "k", 5);
        TestSession session(login);
        SampleStore store(inMemory, "one");
        std::list<Sampler> all;
        while (std::ssize(all) < samplers) {
            all.emplace_back(*session, Sampler::Options());
        }
        const auto kindsAfterARound = [&] {
            for (Sampler& sampler : all) {
                must(store.record(must(sampler.takeRound({"k"}))));
            }
            return kindsOf(must(store.readMarks("k")));
        };
        QCOMPARE(kindsAfterARound(), QStringList());
        fill(server, "k", 200);
        server.run("CLIENT", "KILL", "USER", "app");
        QTRY_VERIFY(session->client.state() != Client::State::Connected);
        QCOMPARE(kindsAfterARound(), QStringList{Mark::encoding});
        server.process().stop();
        must(server.process().start());
        QTRY_VERIFY(session->client.state() != Client::State::Connected);
        QCOMPARE(kindsAfterARound(), (QStringList{Mark::encoding, Mark::restart}));
    }

    void globsFollowTheKeysUpToTheCap()
    {
        TestSession session(m_server.adminLogin());
        WatchedKeys watched(*session, 0ms);
        watched.setWatches({{"a:*", true}, {"b:?", true}, {"[named]", false}});
        for (const char* key : {"a:1", "b:1", "b:22"}) {
            fill(m_server, key, 1);
        }
        must(watched.scan(10));
        QCOMPARE(watched.keys(), (Names{"[named]", "a:1", "b:1"}));
        m_server.run("RENAME", "a:1", "a:2");
        must(watched.scan(10));
        QCOMPARE(watched.keys(), (Names{"[named]", "a:2", "b:1"}));
        QVERIFY(!watched.isCapped());

        m_server.run("EVAL", "for n = 1, 3000 do redis.call('ZADD', 'a:' .. n, 1, 'm') end", 0);
        must(watched.scan(1));
        QVERIFY(watched.isScanning());
        must(watched.scan(10));
        QCOMPARE(watched.keys().size(), maxWatchedKeys);
        QVERIFY(watched.isCapped() && watched.keys().contains("b:1"));
    }

    void listIsSampledWithNoKeyOpenAndBacksOff()
    {
        fill(m_server, "a:1", 3);
        TestSession session(m_server.adminLogin());
        must(session->client.open());
        const QTemporaryDir folder;
        KeyHistory history(*session, folder.filePath("history.sqlite"));
        Watcher& watcher = history.watcher();
        must(watcher.setWatched({"a:*", true}, true));
        QTRY_COMPARE(watcher.keys(), Names{"a:1"});
        QCOMPARE(must(history.store().read("a:1", Instant())).value(0).members, 3);

        QCOMPARE(watcher.roundInterval(), defaultIntervalFor(1));
        m_server.run("CLIENT", "PAUSE", 1500);
        must(watcher.setWatched({"other", false}, true));
        QTRY_COMPARE_WITH_TIMEOUT(watcher.keys().size(), 2, 20'000);
        QVERIFY(watcher.roundInterval() > 4s);
        VERIFY_CONTAINS(watcher.caveats().join(' '), "slow");
        QVERIFY(must(history.store().read("other", Instant())).value(0).interval >= watcher.roundInterval());
    }
};

SCORELINE_TEST(WatchingTest);

} // namespace scoreline

#include "watching_test.moc"
