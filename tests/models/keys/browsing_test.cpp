#include "models/base/values/time_text.h"
#include "models/keys/catalog/key_scan.h"
#include "models/keys/facts/key_facts.h"
#include "models/keys/facts/record_reader.h"
#include "models/keys/timeline/density.h"
#include "models/keys/timeline/member_page.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

Names namesOn(const MemberPage& page)
{
    Names names;
    for (const MemberRow& row : page.rows) {
        names.append(row.member.name);
    }
    return names;
}

Names scanAll(Session& session, const QByteArray& match = "*")
{
    QMap<QByteArray, bool> keys;
    for (KeyScan scan(session, match); !scan.isFinished();) {
        for (const FoundKey& found : must(scan.step())) {
            keys.insert(found.key, true);
        }
    }
    return keys.keys();
}

} // namespace

class BrowsingTest : public QObject {
    Q_OBJECT

private:
    TestServer m_server;

    static QList<qint64> filledColumns(const Density& density)
    {
        QList<qint64> counts = density.histogram.counts;
        counts.removeAll(0);
        return counts;
    }

private slots:
    void densityCountsAgainOnlyWhatChanged()
    {
        TestServer server;
        TestSession session(server.adminLogin());
        server.run("EVAL", "for n = 0, 2399 do redis.call('ZADD', KEYS[1], n, n) end", 1, "k");
        qsizetype sent = 0;
        connect(&session->client.log(), &CommandLog::recorded, this,
                [&](const LoggedBatch& batch) { sent += batch.commands.size(); });
        DensityRequest request{"k", ScoreCodec(Unit::Plain), {0, 2399}, 240};
        const auto read = [&] {
            sent = 0;
            request.previous = must(readDensity(*session, request));
            return filledColumns(request.previous);
        };
        QList<qint64> expected(240, 10);
        QCOMPARE(read(), expected);
        QCOMPARE(sent, 6 + 20 + 240);
        server.run("ZADD", "k", 1205, "new");
        ++expected[120];
        QCOMPARE(read(), expected);
        QCOMPARE(sent, 6 + 20 + 12 + 12);

        // A move within a block keeps its total, and shows when that block's turn comes.
        server.run("ZADD", "k", 15, "0");
        --expected[0];
        ++expected[1];
        for (int turn = 0; turn < 19; ++turn) {
            read();
        }
        QCOMPARE(read(), expected);
    }

    void init() { m_server.run("FLUSHALL"); }

    void scanFindsOnlySortedSetsInScope()
    {
        const QByteArray binary("shop:\xfe\0b", 8);
        for (const QByteArray& key : Names{"shop:a", "shop:ab", binary, "other"}) {
            m_server.run("ZADD", key, 1, "m");
        }
        m_server.run("EVAL", "for n = 1, 3000 do redis.call('SET', 'shop:text:' .. n, n) end", 0);
        TestSession session(m_server.adminLogin(), {.scope = {"shop:*"}});
        QCOMPARE(scanAll(*session), (Names{"shop:a", "shop:ab", binary}));
        QCOMPARE(scanAll(*session, "*a"), Names{"shop:a"});
    }

    void keyOpensByNameWhenScanIsDenied()
    {
        m_server.run("ZADD", "k", 1, "m");
        TestSession session(m_server.addUser("app", "~* +zcard +zrange"));
        QCOMPARE(errorKindOf(KeyScan(*session).step()), ErrorKind::CommandDenied);
        QCOMPARE(must(describeKey(*session, "k")).members, 1);
        QCOMPARE(session->clock.source(), Clock::Source::Local);
    }

    void otherTypesAndMissingKeysAreToldApart()
    {
        m_server.run("HSET", "hash", "f", "v");
        TestSession session(m_server.adminLogin());
        QCOMPARE(errorOf(describeKey(*session, "hash")).cause, "hash holds a hash, not a sorted set.");
        QCOMPARE(must(describeKey(*session, "gone")).members, 0);
    }

    void infiniteScoresStayOutsideTheRange()
    {
        m_server.run("ZADD", "k", "-inf", "low", 5, "five", "inf", "high");
        TestSession session(m_server.adminLogin());
        const KeyFacts facts = must(describeKey(*session, "k"));
        QCOMPARE(facts.finiteRange, (ScoreRange{5, 5}));
        QCOMPARE(namesOn(must(readPage(*session, {.key = "k"}))), (Names{"low", "five", "high"}));
        const Histogram histogram = must(readHistogram(*session, "k", {5, 5}, 2));
        QCOMPARE(histogram.counts, (QList<qint64>{0, 1}));
        QCOMPARE(histogram.below, 1);
        QCOMPARE(histogram.above, 1);
    }

    void binsAreHalfOpenExceptTheLast()
    {
        m_server.run("ZADD", "k", 0, "a", 5, "b", 9, "c", 10, "d", 11, "e");
        TestSession session(m_server.adminLogin());
        QCOMPARE(must(readHistogram(*session, "k", {0, 10}, 2)).counts, (QList<qint64>{1, 3}));
        QCOMPARE(errorKindOf(readHistogram(*session, "k", {10, 0}, 2)), ErrorKind::BadInput);
    }

    void pagesFollowNumbersInBothDirections()
    {
        m_server.run("ZADD", "k", 100, "hundred", 9, "", 10, "\x80\x01", 1, "one");
        TestSession session(m_server.adminLogin());
        QCOMPARE(namesOn(must(readPage(*session, {.key = "k", .range = {9, 100}}))),
                 (Names{"", "\x80\x01", "hundred"}));
        const MemberPage page =
            must(readPage(*session, {.key = "k", .startRank = 2, .count = 2, .reversed = true}));
        QCOMPARE(namesOn(page), (Names{"\x80\x01", ""}));
        QCOMPARE(page.rows[0].rank, 2);
        QCOMPARE(must(findMember(*session, "k", "hundred")).value().rank, 3);
        QVERIFY(!must(findMember(*session, "k", "absent")));
    }

    void pagingThroughOneScoreNeitherRepeatsNorSkips()
    {
        m_server.run("EVAL", "for n = 1, 50000 do redis.call('ZADD', KEYS[1], 7, n) end", 1, "k");
        TestSession session(m_server.adminLogin());
        Names paged;
        for (qint64 offset = 0; offset < 50'000; offset += 7000) {
            paged += namesOn(
                must(readPage(*session, {.key = "k", .range = {7, 7}, .offset = offset, .count = 7000})));
        }
        QCOMPARE(paged.size(), 50'000);
        QCOMPARE(paged, m_server.members("k"));
    }

    void forbiddenRecordIsUnknownNotMissing()
    {
        m_server.run("SET", "shop:big", QByteArray(100'000, 'x'));
        m_server.run("HSET", "shop:hash", "plan", "trial");
        TestSession session(m_server.addUser("app", QString("~shop:* ") + typicalAppRules));
        QCOMPARE(must(readRecord(*session, {"shop:gone"})).summary.presence, Presence::Missing);
        QCOMPARE(must(readRecord(*session, {"secret"})).summary.presence, Presence::Unknown);
        QCOMPARE(must(readRecord(*session, {"shop:hash"})).fields.value(0).second, "trial");
        QCOMPARE(must(readRecord(*session, {"shop:hash", "plan"})).value, "trial");
        const Record big = must(readRecord(*session, {"shop:big"}));
        QVERIFY(big.isCut);
        QCOMPARE(big.value.value().size(), 65'536);
    }

    void sidekiqScheduleShowsItsTrueDates()
    {
        m_server.loadFixture("sidekiq.resp");
        TestSession session(m_server.adminLogin(), {});
        const KeyFacts facts = must(describeKey(*session, "schedule"));
        QStringList dates;
        for (const MemberRow& row : must(readPage(*session, {.key = "schedule"})).rows) {
            dates.append(isoText(facts.timeOf(row.member.score).value()));
        }
        QCOMPARE(dates, (QStringList{"2026-12-20T09:00:05.000Z", "2026-12-20T09:01:00.000Z",
                                     "2026-12-20T09:01:00.000Z", "2026-12-20T09:15:00.250Z",
                                     "2026-12-20T10:00:00.000Z", "2026-12-21T09:00:00.000Z",
                                     "2027-01-19T09:00:00.000Z"}));
    }
};

SCORELINE_TEST(BrowsingTest);

} // namespace scoreline

#include "browsing_test.moc"
