#include "models/health/capacity/outage.h"
#include "models/health/capacity/plan_store.h"
#include "tests/models/health/capacity_kit.h"
#include "tests/support/cli_runner.h"

#include <QSignalSpy>

#include <cmath>

namespace scoreline {

using namespace history;
using namespace health;
using namespace std::chrono_literals;
using capacity::fill;

class CapacityTest : public QObject {
    Q_OBJECT

    static double nowMs() { return std::floor(ScoreCodec().scoreOf(localNow())); }
    static bool isNear(double value, double expected, double share)
    {
        return std::abs(value - expected) <= share * expected;
    }

    /// Rises by 2/s, and is cleaned every 10 min.
    static QList<Sample> sawtooth()
    {
        QList<Sample> samples;
        for (int second = 0; second <= 3000; second += 10) {
            const qint64 members = 1000 + (2 * (second % 600));
            samples.append({.time = Instant(std::chrono::seconds(second)),
                            .members = members,
                            .bytes = members * 80,
                            .interval = 10s});
        }
        return samples;
    }

    static QString sourcesOf(const Outage& outage)
    {
        QStringList sources;
        for (const OutageInput& input : outage.inputs) {
            sources << sourceName(input.source);
        }
        return sources.join(u' ');
    }

    Login reader() { return m_server.addUser("reader", "~shop:* +@read +@connection -@dangerous"); }

    TestServer m_server;
    QTemporaryDir m_files;

private slots:
    void init()
    {
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "SET", "maxmemory", 0);
    }

    /// A real set grows by 1,000 members for each minute of a made-up clock, and then on as forecast.
    void forecastComesTrueAtAKnownRate()
    {
        TestSession session(m_server.adminLogin());
        QList<Sample> samples;
        for (qint64 minute = 1; minute <= 20; ++minute) {
            fill(m_server, "k", (1000 * minute) - 999, 1000 * minute);
            samples += must(takeSamples(*session, {"k"}, 1min));
            samples.last().time = Instant(std::chrono::minutes(minute));
        }
        const KeyFacts facts = must(describeKey(*session, "k"));
        const auto memory = [&] { return must(readCapacity(*session, facts)).memory.value(); };
        constexpr qint64 room = 4'000'000;
        const qint64 usedBefore = memory().used;
        m_server.run("CONFIG", "SET", "maxmemory", usedBefore + room);

        const Forecast forecast = forecastOf(samples, 50'000, memory());
        QVERIFY(isNear(forecast.growth.value().membersPerSecond, 1000.0 / 60, 0.001));
        QVERIFY(isNear(secondsOf(forecast.untilPlan.value()), 30 * 60, 0.001));
        VERIFY_CONTAINS(forecast.headline,
                        "will reach its planned maximum of 50,000 members in about 30 min");
        VERIFY_CONTAINS(forecastOf(samples, 500'000, memory()).headline, "will fill maxmemory");

        m_server.run("CONFIG", "SET", "maxmemory", 0);
        fill(m_server, "k", 20'001,
             20'000 + std::llround(secondsOf(forecast.untilMaxmemory.value()) * 1000 / 60));
        const auto taken = static_cast<double>(memory().used - usedBefore);
        // Redis 8's MEMORY USAGE grows faster than its used memory, which makes the forecast early.
        const bool isEarly = m_server.admin().server().text().startsWith("Redis 8");
        QVERIFY2(isNear(taken, isEarly ? 0.75 * room : room, 0.25), qPrintable(QString::number(taken)));

        const Forecast far = forecastOf(samples, 1e9, std::nullopt);
        QVERIFY(!far.untilPlan);
        VERIFY_CONTAINS(far.detail, "too far to forecast");
        VERIFY_CONTAINS(far.detail, "maxmemory is unknown");
        QCOMPARE(forecastOf(samples, 19'999, std::nullopt).verdictName(), "over-plan");
        QCOMPARE(forecastOf(samples.first(5), 50'000, std::nullopt).verdictName(), "declined");
    }

    void measuresCleanupFromASawtooth()
    {
        const Assessment seen =
            assess({{Figure::CleanupEvery, 300}, {Figure::InsertRate, 2}}, sawtooth(), {});
        QCOMPARE(seen.forecast.verdictName(), "level");
        QCOMPARE(seen.measured[Figure::InsertRate].text, "at least 2/s");
        QVERIFY(!seen.measured[Figure::InsertRate].isOverPlan);
        QCOMPARE(seen.measured[Figure::CleanupEvery].value, 600);
        QVERIFY(seen.measured[Figure::CleanupEvery].isOverPlan);
        QCOMPARE(seen.measured[Figure::LargestDelete].value, 1180);
        QCOMPARE(seen.measured[Figure::MaxMembers].value, 2180);
    }

    void aSweepCountsOnceAndExactly()
    {
        QList<Sample> samples = sawtooth();
        samples[7].replyBytes = 9000;
        samples.last().replyBytes = 3000;
        const Assessment seen = assess({{Figure::LargestReply, 8192}}, samples, {},
                                       {{Instant(1195s), Mark::sweep, "Swept.", 1200},
                                        {Instant(1300s), Mark::restore, "5,000 of 5,000 restored"}});
        QCOMPARE(seen.measured[Figure::CleanupEvery].value, 600);
        QCOMPARE(seen.measured[Figure::LargestDelete].value, 1200);
        QCOMPARE(seen.measured[Figure::LargestReply].value, 9000);
        QVERIFY(seen.measured[Figure::LargestReply].isOverPlan);
    }

    void aRealSweepGivesTheLargestDelete()
    {
        fill(m_server, "shop:swept", 1, 1234, nowMs() - 600'000);
        fill(m_server, "shop:swept", 2001, 4000, nowMs() + 600'000);
        QCOMPARE(
            runCli(m_server.adminLogin(), "sweep shop:swept --role expiry --action unlist --apply").status,
            0);
        const QJsonObject answer = runCli(reader(), "--json capacity shop:swept").json();
        QCOMPARE(answer["figures"][3]["measured"], 1234);
    }

    void aRiseThatHasEndedStillGivesARate()
    {
        QList<Sample> samples;
        for (qint64 second = 0; second <= 3000; second += 10) {
            samples.append({.time = Instant(std::chrono::seconds(second)),
                            .members = std::min<qint64>(6 * second, 6000)});
        }
        const Assessment seen = assess({}, samples, {});
        QCOMPARE(seen.forecast.verdictName(), "level");
        QCOMPARE(seen.measured[Figure::InsertRate].text, "at least 2/s");
    }

    void doesNotCallItCalmTooSoon()
    {
        const Forecast early = forecastOf(sawtooth().first(100), 5000, std::nullopt);
        QCOMPARE(early.verdictName(), "declined");
        VERIFY_CONTAINS(early.detail, "grown at a net rate of 2/s since the only cleanup");
        VERIFY_CONTAINS(forecastOf(sawtooth(), 5000, ServerMemory{.used = 999, .maximum = 1000}).headline,
                        "is at its maxmemory");
    }

    void outageAgreesWithRunningIt()
    {
        const Plan plan{
            {Figure::InsertRate, 5}, {Figure::LargestDelete, 10'000}, {Figure::MaxMembers, 100'000}};
        const Outage outage = must(outageOf(assess(plan, sawtooth(), {}), 6h));
        QCOMPARE(outage.members, 1000 + 108'000);
        QCOMPARE(outage.addedBytes, 108'000 * 80);
        QVERIFY(outage.exceedsPlan && !outage.exceedsMaxmemory.has_value());
        QCOMPARE(sourcesOf(outage), "planned measured planned measured");
        Duration taken{};
        for (qint64 backlog = 108'000; backlog > 0; backlog += (5 * 600) - 10'000) {
            taken += 10min;
        }
        QCOMPARE(outage.catchUp, taken);

        const Outage unplanned = must(outageOf(assess({}, sawtooth(), {}), 6h));
        QCOMPARE(sourcesOf(unplanned), "measured measured assumed measured");
        VERIFY_CONTAINS(unplanned.text, "Assumed: largest catch-up delete.");
        VERIFY_CONTAINS(must(outageOf(assess({{Figure::LargestDelete, 1200}}, sawtooth(), {}), 6h)).text,
                        "never catches up");
        VERIFY_CONTAINS(errorOf(outageOf(assess({}, sawtooth().first(1), {}), 6h)).remedy,
                        "Add an insert rate");
    }

    void aSlightNetRiseDoesNotHideTheInsertsOfAnOutage()
    {
        const Outage byCounts = must(outageOf(assess({}, sawtooth(), {}), 6h));
        VERIFY_CONTAINS(byCounts.text, "It may gain more: counts show only net growth.");
        const CapacityReading busy{.comingDue = MemberFlow{360'000, 1h}};
        const Outage byDeadlines = must(outageOf(assess({}, sawtooth(), busy), 6h));
        QCOMPARE(byDeadlines.addedMembers, 6 * 360'000);
        QVERIFY(!byDeadlines.text.contains("net growth"));
        const CapacityReading quiet{.comingDue = MemberFlow{1, 1h}};
        QCOMPARE(must(outageOf(assess({}, sawtooth(), quiet), 6h)).addedMembers, byCounts.addedMembers);
    }

    void anExpiryIndexKnownByItsNameGivesTheRateOfItsDeadlines()
    {
        // Ten sessions a second, which live for ten minutes.
        fill(m_server, "shop:expiry", 1, 6000, nowMs(), 100);
        const QJsonObject answer = runCli(reader(), "--json capacity shop:expiry --outage 6h").json();
        QVERIFY(isNear(answer["outage"]["added_members"].toDouble(), 216'000, 0.02));
    }

    void scoresGiveATrueInsertRateAndReplySize()
    {
        fill(m_server, "shop:orders", 1, 14'400, nowMs() - 7'200'000, 500);
        const QJsonObject answer = runCli(reader(), "--json capacity shop:orders --role index").json();
        QVERIFY(isNear(answer["figures"][1]["measured"].toDouble(), 2, 0.02));
        // A name of about 6 bytes and a score of 13 digits, for each member.
        QVERIFY(isNear(answer["figures"][4]["measured"].toDouble(), 100 * 19, 0.05));
        VERIFY_CONTAINS(answer["figures"][4]["how"].toString(), "All 14,400 at once: about 2");
        QVERIFY(answer["maxmemory"].isNull());
        QCOMPARE(answer["forecast"]["verdict"], "declined");
        QVERIFY(isNear(answer["outage"]["added_members"].toDouble(), 43'200, 0.02));

        fill(m_server, "shop:ends", 1, 7200, nowMs() - 600'000, 1000);
        const QJsonObject ends =
            runCli(reader(), "--json capacity shop:ends --role expiry --outage 1h").json();
        QVERIFY(ends["figures"][1]["measured"].isNull());
        QCOMPARE(ends["outage"]["inputs"][0]["source"], "assumed");
        QCOMPARE(ends["outage"]["added_members"], 3600);
    }

    void commandForecastsFromTheHistoryAndATeamsPlan()
    {
        fill(m_server, "shop:k", 1, 10'000);
        capacity::recordGrowth(reader(), "shop:k", 10'000, 2);
        const QString plans = writeFile(m_files.filePath("team.json"), R"({"format": 1, "plans": [
            {"key": "shop:k", "cleanup_every": "1m"},
            {"key": "shop:*", "insert_rate": "600/min", "cleanup_every": "1h", "largest_delete": 9}]})");
        const QString line = "capacity shop:k --max-members 17200 --largest-delete 1,200 --plans " + plans;
        const CliRun run = runCli(reader(), "--json " + line);
        QCOMPARE(run.column("figures", "planned"), "[17200,10,60,1200,null]");
        const QJsonObject answer = run.json();
        const QDateTime reached =
            QDateTime::fromString(answer["forecast"]["plan_reached_at"].toString(), Qt::ISODateWithMs);
        QVERIFY(isNear(static_cast<double>(QDateTime::currentDateTime().secsTo(reached)), 3600, 0.02));
        QCOMPARE(answer["outage"]["catch_up_ms"], 6 * 3'600'000);
        VERIFY_CONTAINS(runCli(reader(), line).output,
                        "If cleanup stops for 6 h: The key gains 216,000 members");
        for (const char* bad :
             {"--outage 0s", "--outage 6", "--insert-rate 5", "--max-members 0", "--plans no"}) {
            QCOMPARE(runCli(reader(), QString("capacity shop:k ") + bad).status, 2);
        }
        QCOMPARE(runCli(reader(), "capacity other").status, 3);
    }

    void figuresReadBackAsTheyAreWritten()
    {
        const QList<std::pair<Figure, QString>> entries{
            {Figure::InsertRate, "50/s"},   {Figure::InsertRate, "7/min"},   {Figure::InsertRate, "34000/d"},
            {Figure::CleanupEvery, "90m"},  {Figure::LargestReply, "64KiB"}, {Figure::LargestReply, "1000B"},
            {Figure::LargestDelete, "5000"}};
        for (const auto& [figure, text] : entries) {
            QCOMPARE(figureEntry(figure, must(parseFigure(figure, text))), text);
        }
        for (const char* text : {"200.000", "1,5", "-4", "0", "1e3", "9999999999999999999", "", "nan"}) {
            QVERIFY2(!parseFigure(Figure::MaxMembers, text), text);
        }
    }

    void badFileIsRefusedWithItsPlace()
    {
        const auto fault = [this](const QByteArray& plan) {
            const QByteArray content = R"({"format": 1, "plans": [{"key": "a"}, )" + plan + "]}";
            return errorOf(readJsonFile(writeFile(m_files.filePath("bad.json"), content), planFormat)).cause;
        };
        VERIFY_CONTAINS(fault(R"({"key": "b", "insert_rate": "fast"})"), R"(plan 2, "insert_rate": "fast")");
        VERIFY_CONTAINS(fault(R"({"key": "b", "cleanup": "5m"})"), "no such field");
        VERIFY_CONTAINS(fault(R"({"key": "b", "max_members": 0})"), "be above zero");
        VERIFY_CONTAINS(fault(R"({"largest_delete": 5})"), "It is missing");
        VERIFY_CONTAINS(fault("\n{,"), "line 2");
    }

    void twoBooksKeepEachOthersPlansAndSpareANewerFile()
    {
        const QString path = m_files.filePath("plans.json");
        PlanStore first(path);
        PlanStore second(path);
        first.set("shop:*", Figure::InsertRate, 5);
        first.set("shop:*", Figure::LargestDelete, 7);
        QTRY_VERIFY(!first.isBusy());
        second.set("shop:k", Figure::InsertRate, 9);
        QTRY_VERIFY(!second.isBusy());
        QCOMPARE(planFor("shop:k", {}, must(readJsonFile(path, planFormat))),
                 Plan({{Figure::InsertRate, 9}, {Figure::LargestDelete, 7}}));

        const QByteArray newer = R"({"format": 2})";
        writeFile(path, newer);
        QSignalSpy failures(&first, &PlanStore::fileFailed);
        first.set("shop:*", Figure::InsertRate, 6);
        QVERIFY(failures.wait());
        QCOMPARE(contentOf(path), newer);
        QCOMPARE(planFor("shop:x", {}, first.plans())[Figure::InsertRate], 6);
    }
};

SCORELINE_TEST(CapacityTest);

} // namespace scoreline

#include "capacity_test.moc"
