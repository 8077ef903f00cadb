#include "models/base/values/raw_json.h"
#include "tests/models/queues/library_support.h"
#include "tests/support/test_paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRandomGenerator>
#include <QTcpSocket>
#include <QTimer>

namespace scoreline {

using namespace queues;

/// The fixtures, the layouts that are known only from their source, and sizes that no peer should make.
class LibraryLayoutsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TestServer> m_server;

    SeenQueue seen(const QByteArray& key)
    {
        return {m_server->addUser("reader", QString("~* ") + readerRules), key};
    }
    void script(const QByteArray& lua) { m_server->run("EVAL", lua, 0); }

    qint64 bytesSent()
    {
        const QByteArray stats = m_server->run("INFO", "stats").bytes;
        return stats.mid(stats.indexOf("total_net_output_bytes:") + 23).split('\r').first().toLongLong();
    }

private slots:
    void init() { m_server = std::make_unique<TestServer>(); }

    void theFixturesReadRightlyFromEverySet_data()
    {
        QTest::addColumn<QString>("library");
        QTest::addColumn<QString>("lanes");
        QTest::newRow("bullmq")
            << "bullmq"
            << "Delayed 14, Waiting 6, Waiting children 0, Active 0, Completed 6, Failed 6";
        QTest::newRow("bull") << "bull"
                              << "Delayed 13, Waiting 5, Active 0, Completed 6, Failed 6";
        QTest::newRow("bee-queue") << "bee-queue"
                                   << "Delayed 8, Waiting 1, Active 0, Succeeded 0, Failed 0";
        QTest::newRow("sidekiq") << "sidekiq"
                                 << "Scheduled 7, Retries 6, Enqueued 1, Busy 0, Dead 5";
        QTest::newRow("rq") << "rq"
                            << "Scheduled 7, Queued 1, Deferred 0, Started 5, Finished 7, Failed 6";
        QTest::newRow("celery") << "celery"
                                << "Waiting ?, Unacked 6";
    }

    void theFixturesReadRightlyFromEverySet()
    {
        QFETCH(QString, library);
        QFETCH(QString, lanes);
        m_server->loadFixture(library + ".resp");
        const QByteArray prefix = "{shop}:my app:";
        script("for _, key in ipairs(redis.call('KEYS', '*')) do redis.call('RENAME', key, '" + prefix +
               "' .. key) end");
        int checked = 0;
        for (const QByteArray& line : contentOf(sourcePath("tests/fixtures/expected.tsv")).split('\n')) {
            const Names row = line.split('\t');
            if (row[0] != library) {
                continue;
            }
            const SeenQueue queue = seen(prefix + row[2]);
            QCOMPARE(queue.lanes(), lanes);
            if (row[2].endsWith(":repeat") || row[2].endsWith(":marker")) {
                continue;
            }
            const QByteArray member = QByteArray::fromHex(row[3]);
            const Job job = queue.job(library == "sidekiq" ? RawJson(member).text("jid") : member);
            QVERIFY2(job.lane && job.payload && !job.isOrphan, line);
            if (const QDateTime at = QDateTime::fromString(row[6], Qt::ISODateWithMs); at.isValid()) {
                const double time = (library == "celery" ? job.claimedAt : job.time).value_or(0);
                QVERIFY2(std::abs(time - static_cast<double>(at.toMSecsSinceEpoch())) <= 1, line);
            }
            // RQ keeps errors in streams, which the fixtures leave out.
            QVERIFY2(job.state != JobState::Dead || library == "rq" || !job.lastError.isEmpty(), line);
            ++checked;
        }
        QVERIFY(checked >= 6);
    }

    void otherKeysAreNoQueues()
    {
        m_server->loadFixture("ratelimiter.resp");
        m_server->run("ZADD", "shop:scheduler", 1797757200000, "job:1");
        m_server->run("ZADD", "app:sessions:expirations", 1797757200000, "s");
        TestSession session(m_server->adminLogin());
        for (const char* key : {"limit:user-1001", "shop:scheduler", "app:sessions:expirations"}) {
            const std::optional<QueueAddress> queue = queueOf(*session, must(describeKey(*session, key)));
            QVERIFY2(!queue || queue->library == ownLibrary, key);
        }
    }

    void asynqHasProtobufRecords()
    {
        m_server->run("ZADD", "asynq:{a b}:retry", 1700000000, "late", 1700000001, "orphan");
        m_server->run("ZADD", "asynq:{a b}:lease", 1700000000, "held");
        m_server->run("ZADD", "asynq:{a b}:archived", 1700000000, "dead");
        m_server->run("HSET", "asynq:{a b}:t:late", "state", "retry", "msg", "\x0a\x04send\x12\x02{}");
        SeenQueue queue = seen("asynq:{a b}:lease");
        QCOMPARE(queue.lanes(), "Scheduled 0, Retry 2, Pending 0, Active 1, Completed 0, Archived 1");
        QCOMPARE(queue.status().due, 2);
        QCOMPARE(queue.status().expiredLeases, 1);
        const Job late = queue.job("late");
        QCOMPARE(late.time, 1700000000000.0);
        QCOMPARE(late.payload, "{}");
        QCOMPARE(late.name, "send");
        VERIFY_CONTAINS(late.why, "No worker");
        VERIFY_CONTAINS(queue.why("held"), "Its lease expired");
        QVERIFY(queue.job("orphan").isOrphan);
        QCOMPARE(queue.plan("late").consequences(),
                 QStringList{"1 skipped: Scoreline only reads the queues of Asynq."});
    }

    void otherPatternsFindTheirPayloads()
    {
        const QByteArray laravel = R"({"uuid":"u-1","displayName":"Send"})";
        m_server->run("ZADD", "app_queues:mail:delayed", 1700000000, laravel);
        QCOMPARE(seen("app_queues:mail:delayed").job("u-1").payload, laravel);
        QCOMPARE(seen("app_queues:mail:delayed").ids(JobState::Scheduled), Names{"u-1"});
        m_server->run("ZADD", "arq:queue", 1700000000000, "a");
        m_server->run("SET", "arq:job:a", QByteArray(300'000, 'x'));
        QCOMPARE(seen("arq:queue").job("a").payload->size(), 256 * 1024);
        m_server->run("ZADD", "{hangfire}:schedule", 1700000000, "critical:7");
        m_server->run("HSET", "{hangfire}:job:7", "State", "Scheduled");
        QCOMPARE(seen("{hangfire}:schedule").job("critical:7").payload, "State: Scheduled");
        m_server->run("ZADD", "dramatiq:mail.XQ", 1700000000000, "d");
        m_server->run("HSET", "dramatiq:mail.XQ.msgs", "d", "{}");
        QCOMPARE(seen("dramatiq:mail.XQ").job("d").state, JobState::Dead);

        m_server->loadFixture("bullmq.resp");
        const SeenQueue narrow(m_server->addUser("narrow", QString("~*:delayed ") + readerRules),
                               "bull:emails:delayed");
        QCOMPARE(narrow.lanes(), "Delayed 14");
        QCOMPARE(narrow.status().waiting, std::nullopt);
        VERIFY_CONTAINS(narrow.why("13"), "Cannot tell what its record contains");
    }

    void sidekiq8HasMillisecondsCapsulesAndWork()
    {
        const QByteArray job =
            R"({"queue":"low","args":[12345678901234567890,1.0],"jid":"a","created_at":1700000000000})";
        m_server->run("ZADD", "schedule", 4000000000, job);
        m_server->run("SADD", "processes", "host:1:x", "host:2:gone");
        m_server->run("HSET", "host:1:x", "info", R"({"capsules":{"default":{"weights":{"low":0}}}})", "beat",
                      1700000000);
        m_server->run("HSET", "host:1:x:work", "t1",
                      "{\"payload\":\"{\\\"jid\\\":\\\"b\\\",\\\"args\\\":[]}\",\"run_at\":1700000005}");
        SeenQueue queue(m_server->adminLogin(), "schedule");
        QCOMPARE(queue.job("a").events.first().at, 1700000000000.0);
        VERIFY_CONTAINS(queue.why("a"), "1 worker is connected");
        QCOMPARE(queue.job("b").owner, "host:1:x");
        QCOMPARE(queue.job("b").claimedAt, 1700000005000.0);
        must(queue.run(queue.plan("a")));
        const QByteArray pushed = m_server->run("LINDEX", "queue:low", 0).bytes;
        QVERIFY2(pushed.startsWith(job.chopped(1) + R"(,"enqueued_at":)"), pushed);
        QCOMPARE(RawJson(pushed).raw("enqueued_at").size(), 13);
    }

    void rq2ListsExecutions()
    {
        const QByteArray ending = ':' + QByteArray(32, 'a');
        m_server->run("ZADD", "rq:wip:q", 4000000000, "new" + ending, 4000000001, "old" + ending);
        m_server->run("ZADD", "rq:scheduled:q", 4000000000, "limited");
        for (const QByteArray& id : Names{"new", "old" + ending, "limited"}) {
            m_server->run("HSET", "rq:job:" + id, "created_at", "2026-01-01T00:00:00.000000Z");
        }
        m_server->run("HSET", "rq:job:limited", "rate_limit_key", "api");
        SeenQueue queue = seen("rq:wip:q");
        QCOMPARE(queue.ids(JobState::Claimed), Names({"new", "old" + ending}));
        QCOMPARE(queue.job("new").state, JobState::Claimed);
        QVERIFY(!queue.job("new").isOrphan);
        VERIFY_CONTAINS(queue.plan("limited").consequences().join(u' '), "it has a rate limit");
    }

    void bullMq5PausesIntoAList()
    {
        m_server->loadFixture("bullmq.resp");
        m_server->run("HSET", "bull:emails:meta", "paused", 1, "version", "bullmq:5.63.0");
        QCOMPARE(seen("bull:emails:delayed").plan("13").commands.first(), "LPUSH bull:emails:paused 13");
        m_server->run("HSET", "bull:emails:meta", "version", "bullmq:6.9.0");
        QCOMPARE(seen("bull:emails:delayed").plan("13").commands.first(), "LPUSH bull:emails:wait 13");
    }

    void aHugePayloadIsNotReadAgainAndAgain()
    {
        const QByteArray huge(qsizetype{5} * 1024 * 1024, 'x');
        m_server->loadFixture("bullmq.resp");
        m_server->run("HSET", "bull:emails:13", "data", huge, "failedReason", "bad\x1b[31m\nline");
        qint64 before = bytesSent();
        const QString why = seen("bull:emails:delayed").why("13");
        VERIFY_CONTAINS(why, "is too large to show");
        VERIFY_CONTAINS(why, "“bad\\x1b[31m”");
        QVERIFY(bytesSent() - before < 100'000);

        m_server->run("ZADD", "schedule", 1700000000,
                      "{\"jid\":\"big\",\"queue\":\"q\",\"args\":[\"" + huge + "\"]}");
        const SeenQueue sidekiq = seen("schedule");
        QCOMPARE(sidekiq.job("big").payload->size(), 256 * 1024);
        QCOMPARE(sidekiq.status().due, 1);
        before = bytesSent();
        QCOMPARE(sidekiq.status().due, 1);
        VERIFY_CONTAINS(sidekiq.why("big"), "Only the first 256");
        QVERIFY(bytesSent() - before < 100'000);
    }

    void aSearchGivesUpButAListedJobIsFound()
    {
        script("for n = 1, 12000 do redis.call('LPUSH', 'queue:q', '{\"jid\":\"j' .. n .. "
               "'\",\"queue\":\"q\"}') end");
        m_server->run("SADD", "queues", "q");
        m_server->run("ZADD", "schedule", 1700000000, R"({"jid":"s"})");
        const SeenQueue queue = seen("schedule");
        VERIFY_CONTAINS(queue.why("j900"), "899 jobs are ahead");
        VERIFY_CONTAINS(errorOf(queue.source->readJob("j11000")).cause, "too long to search");
        QCOMPARE(queue.readyIds({.offset = 10'999, .count = 1}), Names{"j11000"});
        VERIFY_CONTAINS(queue.why("j11000"), "10,999 jobs are ahead");
    }

    void aPictureNamesItsMarksAndIsRemembered()
    {
        m_server->loadFixture("sidekiq.resp");
        const SeenQueue queue = seen("dead");
        const Density picture =
            must(queue.source->readLaneDensity(0, {.range = {1.7e12, 1.9e12}, .maxMarks = 50}));
        QCOMPARE(picture.marks.size(), 7);
        m_server->run("CONFIG", "RESETSTAT");
        QCOMPARE(queue.job(picture.marks.last().name).time, picture.marks.last().score);
        QCOMPARE(picture.marks.last().name.size(), 24);
        QVERIFY(!m_server->run("INFO", "commandstats").bytes.contains("zscan"));
    }

    void aBeeWorkerBetweenTwoJobsIsNotCalledAbsent()
    {
        m_server->loadFixture("bee-queue.resp");
        script("for n = 1, 50000 do redis.call('LPUSH', 'bq:thumbnails:waiting', 'j' .. n) end");
        // A real worker cannot be made to be between two jobs at every look.
        const Login login = m_server->addUser("taker", "~* +@all", "secret");
        QTcpSocket taker;
        taker.connectToHost(login.endpoint.host, static_cast<quint16>(login.endpoint.port));
        taker.write("AUTH taker secret\r\n");
        QTimer pace;
        pace.callOnTimeout([&] { taker.write("RPOP bq:thumbnails:waiting\r\n"); });
        pace.start(2);
        QTRY_VERIFY(taker.bytesAvailable() > 10);
        const auto obstacles = [this] {
            return SeenQueue(m_server->adminLogin(), "bq:thumbnails:delayed").status().obstacles.join(u' ');
        };
        QVERIFY(!obstacles().contains("No worker seen"));
        pace.stop();
        TRY_CONTAINS(obstacles(), "No worker seen");
    }

    void aJobDeepInAListIsPresumedThere()
    {
        m_server->loadFixture("bee-queue.resp");
        script("for n = 1, 100001 do redis.call('LPUSH', 'bq:thumbnails:waiting', 'j' .. n) end "
               "for n = 1, 5000 do redis.call('SADD', 'bq:thumbnails:succeeded', 'd' .. n) end");
        m_server->run("HSET", "bq:thumbnails:jobs", "j100001", "{}");
        const SeenQueue queue = seen("bq:thumbnails:delayed");
        VERIFY_CONTAINS(queue.why("j100001"), "That is a guess");
        VERIFY_CONTAINS(errorOf(queue.source->readJob("nobody")).cause, "the search stopped");
        QCOMPARE(queue.ids(JobState::Done, {.offset = 4'950}).size(), 50);
        QCOMPARE(errorKindOf(queue.source->readJobs(1, {.offset = -1})), ErrorKind::BadInput);
        QCOMPARE(errorKindOf(queue.source->readJob("")), ErrorKind::BadInput);
    }

    void rawJsonAgreesWithAParser()
    {
        const QByteArray good =
            " { \"a\" : [1, {\"jid\": \"}\"}] , \"jid\":\"x\\\"\\u00e9\\\\\", \"n\" : 1.5 } ";
        QCOMPARE(RawJson(good).raw("a"), "[1, {\"jid\": \"}\"}]");
        QCOMPARE(RawJson(good).text("jid"), "x\"é\\");
        QCOMPARE(RawJson("{}").with("n", "2"), R"({"n":2})");
        // JavaScript writes this for a string that was cut in the middle of an emoji.
        const RawJson cut(R"({"a":"\ud83d","b":"\ud83d\ude00\\ud83d","n":1})");
        QCOMPARE(cut.text("b"), "😀\\ud83d");
        QCOMPARE(cut.with("n", "2"), R"({"a":"\ud83d","b":"\ud83d\ude00\\ud83d","n":2})");
        QVERIFY(!cut.text("a").isValidUtf8());
        QRandomGenerator random(4);
        int compared = 0;
        for (int round = 0; round < 5000; ++round) {
            QByteArray text = good;
            text[random.bounded(text.size())] = good[random.bounded(good.size())];
            text.truncate(round % 4 == 0 ? random.bounded(text.size()) : text.size());
            const RawJson raw(text);
            // Qt also takes `.5`, `1.` and unknown escapes, which are not JSON.
            static const QRegularExpression notJson(
                "[^\\d]\\.\\d|\\d\\.[^\\d]|\\\\[\"\\\\nu](*SKIP)(*FAIL)|\\\\");
            if (const QJsonDocument parsed = QJsonDocument::fromJson(text);
                parsed.isObject() && !QString(text).contains(notJson)) {
                QJsonObject changed = parsed.object();
                changed["n"] = 2;
                QVERIFY2(raw.isObject(), text);
                QVERIFY2(text.contains("\\n\"") ||
                             QJsonDocument::fromJson(raw.with("n", "2")).object() == changed,
                         text);
                ++compared;
            }
        }
        QVERIFY(compared > 100);
    }
};

SCORELINE_TEST(LibraryLayoutsTest);

} // namespace scoreline

#include "library_layouts_test.moc"
