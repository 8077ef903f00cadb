#include "models/base/values/score.h"
#include "models/base/values/score_codec.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/unit_guess.h"
#include "models/keys/timeline/histogram.h"
#include "tests/support/checks.h"

#include <ctime>

namespace scoreline {
namespace {

using namespace std::chrono_literals;

QString typedAsUtc(const QString& typed)
{
    return isoText(std::get<Instant>(must(parseMoment(typed))));
}

QString dateOf(Unit unit, double score)
{
    const std::optional<Instant> instant = ScoreCodec(unit).instantOf(score);
    return instant ? isoText(*instant) : "none";
}

QString guessFor(const QList<double>& scores)
{
    return unitName(guessUnit(scores).value().unit);
}

} // namespace

class TimeTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("TZ", "Europe/Berlin");
        tzset();
    }

    void scoresAreWrittenInFull()
    {
        QCOMPARE(scoreText(250000000070000), "250000000070000");
        QCOMPARE(scoreText(1700000000.123), "1700000000.123");
        QCOMPARE(scoreText(-infiniteScore), "-inf");
        QCOMPARE(scoreText(parseScore("1e+17").value()), "100000000000000000");
        QCOMPARE(scoreText(parseScore("9007199254740993").value()), "9007199254740992");
    }

    void whatIsNoScoreIsRefused()
    {
        for (const char* text : {"", "(", "nan", "1,5", "5 ", "+-1", "0x10", "1e999"}) {
            QVERIFY2(!parseScore(text), text);
        }
    }

    void durationsAreRead()
    {
        QCOMPARE(must(parseDuration("500ms")), 500ms);
        QCOMPARE(must(parseDuration(" 1h 30m ")), 90min);
        QCOMPARE(must(parseDuration("1.5d")), 36h);
        QCOMPARE(must(parseSpan("60")), Span(RawScore{60}));
        for (const char* text : {"", "60", "-5s", "5x", "1h30", "1,5s", "5M", "inf", "99999w"}) {
            QVERIFY2(!parseDuration(text), text);
        }
    }

    void instantsAreRead()
    {
        QCOMPARE(typedAsUtc("2016-02-28T20:09:21.247Z"), "2016-02-28T20:09:21.247Z");
        QCOMPARE(typedAsUtc("2026-12-20T09:00:00-03:30"), "2026-12-20T12:30:00.000Z");
        QCOMPARE(typedAsUtc("2026-12-20 09:00:00 UTC"), "2026-12-20T09:00:00.000Z");
        QCOMPARE(must(parseMoment("now-5m")), Moment(FromNow{-5min}));
        QCOMPARE(must(parseMoment("2100")), Moment(RawScore{2100}));
    }

    void timeWithoutAZoneIsLocal()
    {
        QCOMPARE(typedAsUtc("2026-12-20 09:00"), "2026-12-20T08:00:00.000Z");
        QCOMPARE(typedAsUtc("2026-07-01"), "2026-06-30T22:00:00.000Z");
        VERIFY_CONTAINS(errorOf(parseMoment("2026-03-29T02:30")).cause, "a clock change skips it");
    }

    void malformedTimesAreRefused()
    {
        for (const char* text :
             {"", "soon", "2026-02-30", "2026-12-20T25:00", "01/02/2026", "now5m", "now-5", "now--5m"}) {
            QVERIFY2(!parseMoment(text), text);
        }
    }

    void eachUnitGivesTheSameDate()
    {
        QCOMPARE(dateOf(Unit::Seconds, 1456690161.247), "2016-02-28T20:09:21.247Z");
        QCOMPARE(dateOf(Unit::Milliseconds, 1456690161247), "2016-02-28T20:09:21.247Z");
        QCOMPARE(dateOf(Unit::Microseconds, 1456690161247000), "2016-02-28T20:09:21.247Z");
        QCOMPARE(dateOf(Unit::Nanoseconds, 1.456690161247e18), "2016-02-28T20:09:21.247Z");
        QCOMPARE(dateOf(Unit::Seconds, -0.5), "1969-12-31T23:59:59.500Z");
        QCOMPARE(dateOf(Unit::Plain, 1456690161), "none");
        QCOMPARE(dateOf(Unit::Seconds, infiniteScore), "none");
        QCOMPARE(dateOf(Unit::Seconds, 1456690161247), "none");
    }

    void lengthsMustSuitTheKey()
    {
        QCOMPARE(must(ScoreCodec(Unit::Seconds).lengthOf(Span(1500ms))), 1.5);
        VERIFY_CONTAINS(errorOf(ScoreCodec(Unit::Seconds).lengthOf(Span(RawScore{60}))).remedy,
                        "60s or 60ms");
        VERIFY_CONTAINS(errorOf(ScoreCodec(Unit::Plain).lengthOf(Span(60s))).cause, "plain numbers");
    }

    void lengthsReadWell()
    {
        QCOMPARE(durationText(250ms), "250 ms");
        QCOMPARE(durationText(125s), "2 min 5 s");
        QCOMPARE(durationText(72h), "3 d");
        QCOMPARE(ScoreCodec(Unit::Seconds).relativeText(1000, 1044), "44 s ago");
        QCOMPARE(ScoreCodec(Unit::Seconds).relativeText(infiniteScore, 1044), "never");
        QCOMPARE(ScoreCodec(Unit::Plain).relativeText(100, 150), "50 before now");
    }

    void unitsAreToldApart()
    {
        QCOMPARE(guessFor({1797757205}), "s");
        QCOMPARE(guessFor({1797757205000}), "ms");
        QCOMPARE(guessFor({1797757205000000}), "us");
        QCOMPARE(guessFor({1.797757205e18}), "ns");
        QCOMPARE(guessFor({100, 120, 170}), "plain");
        QCOMPARE(guessFor({250000000070000}), "plain");
        QCOMPARE(guessFor({0, -1, infiniteScore, 1797757205}), "s");
        QCOMPARE(guessUnit({1797757205, 1797757205000}).value().timeUnitsSeen.size(), 2);
        QVERIFY(!guessUnit({}));
    }

    void edgesDivideTheRangeEvenly()
    {
        QCOMPARE(evenEdges({0, 10}, 4), (QList<double>{0, 2.5, 5, 7.5, 10}));
        QCOMPARE(evenEdges({7, 7}, 2), (QList<double>{7, 7, 7}));
        QCOMPARE(evenEdges({-1.5e308, 1.5e308}, 2), (QList<double>{-1.5e308, 0, 1.5e308}));
    }
};

SCORELINE_TEST(TimeTest);

} // namespace scoreline

#include "time_test.moc"
