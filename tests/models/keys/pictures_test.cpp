#include "models/base/decoding/content_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"
#include "models/keys/catalog/key_tree.h"
#include "models/keys/timeline/viewport.h"
#include "models/limiters/subjects/limiter_trace.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace limiters;
using namespace history;

/// The arithmetic behind the painted views.
class PicturesTest : public QObject {
    Q_OBJECT

    static QString labelsOf(const QList<Tick>& ticks)
    {
        QStringList labels;
        for (const Tick& tick : ticks) {
            labels.append(tick.label);
        }
        return labels.join(u'|');
    }

    static QString outline(const QList<KeyNode>& nodes, int parent = 0)
    {
        QStringList parts;
        for (const int child : nodes[parent].children) {
            parts.append(nodes[child].label +
                         (nodes[child].isFolder ? u'(' + outline(nodes, child) + u')' : QString()));
        }
        return parts.join(u' ');
    }

    static LimiterStatus statusAt(double now, const QList<Member>& requests)
    {
        return {.usage = {.now = now, .used = requests.size()}, .requests = requests};
    }

private slots:
    void ticksAreRound()
    {
        const ScoreCodec seconds(Unit::Seconds);
        const double nine = 1'797'757'200;
        QCOMPARE(labelsOf(axisTicks({nine - 10, nine + 70}, seconds, 4)), "09:00:00|09:00:30|09:01:00");
        QCOMPARE(labelsOf(axisTicks({nine, nine + 86'400}, seconds, 4)), "12:00|18:00|Dec 21|06:00");
        QCOMPARE(labelsOf(axisTicks({nine, nine + 300 * 86'400}, seconds, 4)),
                 "Jan 2027|Apr 2027|Jul 2027|Oct 2027");
        QCOMPARE(labelsOf(axisTicks({-0.05, 0.35}, ScoreCodec(Unit::Plain), 5)), "0|0.1|0.2|0.3");
        QCOMPARE(labelsOf(relativeTicks({nine - 70, nine + 40}, nine, seconds, 4)), "−60 s|−30 s||+30 s");
    }

    void localTicksFollowTheClocksAcrossAChange()
    {
        const auto restore = qScopeGuard([zone = qgetenv("TZ")] {
            setDisplayZone(Zone::Utc);
            qputenv("TZ", zone);
        });
        qputenv("TZ", "Europe/Berlin");
        setDisplayZone(Zone::Local);
        const ScoreCodec seconds(Unit::Seconds);
        // 2027-03-28 01:00 UTC, when the clocks go from 02:00 to 03:00.
        const double change = 1'806'195'600;
        QCOMPARE(labelsOf(axisTicks({change - 3600, change + 3600}, seconds, 4)),
                 "01:00|01:30|03:00|03:30|04:00");
        const QList<Tick> days = axisTicks({change - 86'400, change + 2 * 86'400}, seconds, 3);
        QCOMPARE(labelsOf(days), "Mar 28|Mar 29|Mar 30");
        QCOMPARE(days[1].score - days[0].score, 23 * 3600);
        QCOMPARE(seconds.pointText(change), "2027-03-28 03:00:00 CEST");
        VERIFY_CONTAINS(errorOf(parseMoment("2027-10-31 02:30")).cause, "occurs twice");
    }

    void valueTicksReachAboveThePeak()
    {
        QCOMPARE(labelsOf(valueTicks({{{Instant(), 3005}}}, Measure::Members, 2)), "0|2,000|4,000");
        QCOMPARE(labelsOf(valueTicks({{{Instant(), 2500}}}, Measure::Bytes, 2)),
                 "0 B|1.0 KiB|2.0 KiB|3.0 KiB");
        QCOMPARE(labelsOf(valueTicks({{{Instant(), 2100}}}, Measure::Bytes, 4)),
                 "0 B|512 B|1.0 KiB|1.5 KiB|2.0 KiB|2.5 KiB");
        QCOMPARE(labelsOf(valueTicks({{{Instant(), 900}}}, Measure::Bytes, 4)), "0 B|512 B|1.0 KiB");
    }

    void viewportStaysUsableAtTheExtremes()
    {
        Viewport viewport;
        viewport.fit({-1.7e308, 1.7e308}, 1);
        for (const double factor : {10.0, 0.1}) {
            for (int turn = 0; turn < 700; ++turn) {
                viewport.zoom(1.8e12, factor, std::nullopt);
                QVERIFY(std::isfinite(viewport.range().width()) && viewport.range().width() > 0);
            }
        }
    }

    void followingHoldsNowInItsPlace()
    {
        Viewport viewport;
        viewport.show({0, 100});
        viewport.follow(75);
        viewport.advance(85);
        QCOMPARE(viewport.range(), (ScoreRange{10, 110}));
        viewport.pan(0.5);
        viewport.advance(95);
        QCOMPARE(viewport.range(), (ScoreRange{60, 160}));
    }

    void keysFoldIntoFolders()
    {
        QCOMPARE(outline(buildKeyTree({"a", "a:b:u10", "a:b:u2", "a:c", "x:y:1", "x:y:2", "z:only"})),
                 "a z:only a(c b(u2 u10)) x:y(1 2)");
    }

    void traceKeepsPrunedRequestsAndKnowsWhenItIsExact()
    {
        const auto quotaOf = [](const LimiterStatus& log) { return Quota{.now = log.usage.now, .log = log}; };
        LimiterTrace trace;
        trace.restart(must(LimiterRule::make(5, RawScore{60}, ScoreCodec(Unit::Plain))));
        trace.observe(quotaOf(statusAt(130, {{"a", 100}, {"b", 120}})));
        trace.observe(quotaOf(statusAt(170, {{"b", 120}, {"c", 170}})));
        QCOMPARE(trace.steps(),
                 (QList<CountStep>{{100, 1}, {120, 2}, {160, 1}, {170, 2}, {180, 1}, {230, 0}}));
        QCOMPARE(trace.exactFrom(), 130);
        trace.observe(quotaOf(statusAt(250, {})));
        QCOMPARE(trace.exactFrom(), 250);
    }

    void jsonKeepsItsOrderAndDigits()
    {
        QCOMPARE(contentText("{\"z\":9007199254740993,\"a\":[\"x,\\\"y\",{}]}").text,
                 "{\n  \"z\": 9007199254740993,\n  \"a\": [\n    \"x,\\\"y\",\n    {}\n  ]\n}");
        QCOMPARE(contentText("\x80\x1b[31m").text, "80 1b 5b 33 31 6d       ..[31m");
        QCOMPARE(contentText("\x80").form, "bytes");
    }
};

SCORELINE_TEST(PicturesTest);

} // namespace scoreline

#include "pictures_test.moc"
