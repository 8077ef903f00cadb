#include "models/queues/actions/rq_call.h"
#include "models/queues/search/error_groups.h"
#include "tests/models/queues/library_support.h"
#include "tests/support/failed_jobs.h"
#include "tests/support/server_load.h"

namespace scoreline {

using namespace queues;

class JobSearchTest : public QObject {
    Q_OBJECT

    struct Search {
        Search(SeenQueue& queue, const JobFilter& filter)
            : search(*queue.session, {queue.source}, filter, MatchDetail::Row)
        {
        }

        Task<Done> take(QList<FoundJob> found)
        {
            ids += mapped(found, [](const FoundJob& job) { return job.id; });
            jobs += found;
            co_return Done{};
        }

        /// Stops after a batch, calls `between`, and goes on.
        void runInSteps(const std::function<void()>& between)
        {
            while (!search.coverage().hasEnded) {
                std::stop_source stop;
                const auto stopIt = [&stop](const Progress& progress) {
                    return progress.done > 0 && stop.request_stop();
                };
                must(search.run([this](const QList<FoundJob>& found) { return take(found); },
                                {stop.get_token(), stopIt}));
                between();
            }
        }

        JobSearch search;
        Names ids;
        QList<FoundJob> jobs;
    };

    static Names idsOf(SeenQueue& queue, const JobFilter& filter)
    {
        Search run(queue, filter);
        run.runInSteps([] {});
        std::ranges::sort(run.ids);
        return run.ids;
    }

    SeenQueue reader(const QByteArray& key, const QString& keys = "~*")
    {
        return {m_server.addUser("reader", keys + u' ' + readerRules), key};
    }

    TestServer m_server;

private slots:
    void init() { m_server.run("FLUSHALL"); }

    void everyLibrarysJobsAreFound_data()
    {
        QTest::addColumn<QString>("library");
        for (const char* library : {"bullmq", "bull", "bee-queue", "sidekiq", "rq", "rq2", "laravel"}) {
            QTest::newRow(library) << library;
        }
    }

    void everyLibrarysJobsAreFound()
    {
        QFETCH(QString, library);
        TestServer server;
        LibraryPeer peer(server, library);
        // RQ's description of a job is cut long before this.
        const QByteArray payload = "{\"text\":\"" + QByteArray(300, '.') + "\",\"to\":\"Zoë/4711\"}";
        Names ids{peer.add(anHour, payload, "\"object\":true"), peer.add(0, payload)};
        const QByteArray other = peer.add(0, numbered(4712));
        SeenQueue queue(server.addUser("reader", QString("~* ") + readerRules), peer.scheduledKey());
        QCOMPARE(idsOf(queue, {.text = "zoë/4711", .from = FromNow{std::chrono::minutes(30)}}),
                 Names{ids.first()});
        std::ranges::sort(ids);
        QCOMPARE(idsOf(queue, {.text = "ZOË/4711"}), ids);
        QVERIFY(idsOf(queue, {.text = other}).contains(other));
        QCOMPARE(idsOf(queue, {.text = "nobody"}), Names());
    }

    void filtersNarrowTheSearch()
    {
        addFailedJobs(m_server, 1000);
        m_server.run("HSET", "bull:emails:5", "data",
                     QByteArray('"' + zlibCompressed("a hidden needle").toBase64() + '"'));
        SeenQueue queue = reader("bull:emails:failed");
        QCOMPARE(idsOf(queue, {.text = "4711"}), Names{"711"});
        QCOMPARE(idsOf(queue, {.text = "needle"}), Names{"5"});
        QCOMPARE(idsOf(queue, {.text = "user712@"}), Names());
        QCOMPARE(idsOf(queue, {.text = "user712@", .searchesErrors = true}), Names{"712"});
        QCOMPARE(idsOf(queue, {.error = "econnrefused", .name = "welcome"}).size(), 166);
        QCOMPARE(idsOf(queue, {.error = "550 mailbox <email> unavailable"}).size(), 667);
        QCOMPARE(idsOf(queue, {.state = "failed"}).size(), 1000);
        QCOMPARE(idsOf(queue, {.state = "delayed"}), Names());
        VERIFY_CONTAINS(errorOf(selectJobs(*queue.session, {queue.source}, {.state = "faild"}, {})).message(),
                        "failed");
    }

    void aStoppedSearchGoesOnAndMissesNoJobThatStays_data()
    {
        QTest::addColumn<QByteArray>("key");
        QTest::addColumn<QByteArray>("fill");
        QTest::addColumn<QByteArray>("change");
        // The jobs up to 2000 leave. Others arrive.
        QTest::newRow("equal scores")
            << QByteArray("failed") << QByteArray("redis.call('ZADD', KEYS[1], 1797768000000, n)")
            << QByteArray("redis.call('ZREM', KEYS[1], n)");
        QTest::newRow("list") << QByteArray("wait") << QByteArray("redis.call('LPUSH', KEYS[1], n)")
                              << QByteArray(
                                     "redis.call('RPOP', KEYS[1]) redis.call('LPUSH', KEYS[1], 'new' .. n)");
    }

    void aStoppedSearchGoesOnAndMissesNoJobThatStays()
    {
        QFETCH(QByteArray, key);
        QFETCH(QByteArray, fill);
        QFETCH(QByteArray, change);
        addFailedJobs(m_server, 12'000);
        m_server.run("DEL", "bull:emails:failed");
        const auto forEach = [&](const QByteArray& step, int first, int last) {
            m_server.run("EVAL", QByteArray("for n = ARGV[1], ARGV[2] do " + step + " end"), 1,
                         "bull:emails:" + key, first, last);
        };
        forEach(fill, 1, 12'000);
        SeenQueue queue = reader("bull:emails:" + key);
        Search run(queue, {.text = "customer"});
        int stops = 0;
        run.runInSteps([&] {
            if (++stops == 1) {
                QVERIFY(!run.search.coverage().isComplete());
                VERIFY_CONTAINS(run.search.coverage().text(), "of 12,000");
            }
            forEach(change, stops * 100 - 99, std::min(stops * 100, 2000));
        });
        QVERIFY(stops > 3 && run.search.coverage().isComplete());
        const QSet<QByteArray> found(run.ids.begin(), run.ids.end());
        QCOMPARE(found.size(), run.ids.size());
        QCOMPARE(std::ranges::count_if(found, [](const QByteArray& id) { return id.toInt() > 2000; }),
                 10'000);
    }

    void whatMayNotBeReadIsNotCalledSearched()
    {
        addFailedJobs(m_server, 10);
        m_server.run("LPUSH", "bull:emails:wait", "11");
        SeenQueue queue = reader("bull:emails:failed", "~*:failed ~*:meta ~bull:emails:[0-9]*");
        Search run(queue, {.text = "4003"});
        run.runInSteps([] {});
        QCOMPARE(run.ids, Names{"3"});
        QVERIFY(!run.search.coverage().isComplete());
        VERIFY_CONTAINS(run.search.coverage().gapTexts().join(u' '), "Waiting");
        QVERIFY(errorOf(selectJobs(*queue.session, {queue.source}, {}, JobAction::Remove)).isDenied());

        SeenQueue withoutRecords = reader("bull:emails:failed", "~*:failed ~*:meta");
        QVERIFY(errorOf(selectJobs(*withoutRecords.session, {withoutRecords.source},
                                   {.text = "4003", .state = "failed"}, {}))
                    .isDenied());
    }

    void failuresAreGroupedByTheirErrors()
    {
        addFailedJobs(m_server, 3000);
        SeenQueue queue = reader("bull:emails:failed");
        JobSearch search(*queue.session, {queue.source}, {.onlyFailures = true}, MatchDetail::Error);
        ErrorGroups groups;
        must(search.run([&groups](const QList<FoundJob>& jobs) { return groups.take(jobs); }));
        const auto line = [](const ErrorGroup* group) {
            return QString("%1 %2 %3").arg(group->count).arg(group->title(), group->exampleId);
        };
        QCOMPARE(mapped(groups.sorted(), line), QStringList({"2000 550 mailbox <email> unavailable 2999",
                                                             "1000 connect ECONNREFUSED <address> 3000"}));
        QCOMPARE(groups.sorted().last()->times.extent()->to - groups.sorted().last()->times.extent()->from,
                 2997);
        QCOMPARE(idsOf(queue, {.errorKey = groups.sorted().last()->error.key()}).size(), 1000);
    }

    void aCommonErrorIsFoundBehindManyRareOnes()
    {
        QList<FoundJob> jobs;
        for (int number = 0; number < 3000; ++number) {
            QByteArray word = QByteArray::number(number);
            std::ranges::transform(word, word.begin(),
                                   [](char digit) { return static_cast<char>(digit - '0' + 'k'); });
            jobs.append({.error = number >= 2500 && number % 2 == 0 ? "db down" : word});
        }
        ErrorGroups groups;
        must(groups.take(jobs));
        QCOMPARE(groups.sorted().first()->title(), "db down");
        QCOMPARE(groups.sorted().first()->count, 250);
        QVERIFY(groups.sorted().last()->isRest);
    }

    void largeJobsAreReadInSmallBatches()
    {
        addSidekiqRetries(m_server, 4000);
        SeenQueue queue = reader("retry");
        m_server.run("CONFIG", "RESETSTAT");
        QCOMPARE(idsOf(queue, {.text = "j3999"}), Names{"j3999"});
        QVERIFY(callsOf(m_server, "zrange") > 10);
        QVERIFY(bytesSentBy(m_server) < 4000 * 5500);
    }
};

SCORELINE_TEST(JobSearchTest);

} // namespace scoreline

#include "job_search_test.moc"
