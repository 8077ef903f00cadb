#include "models/keys/timeline/density.h"
#include "tests/support/checks.h"
#include "tests/support/properties.h"

#include <rapidcheck.h>

namespace scoreline {
namespace {

using std::chrono::milliseconds;

constexpr qint64 firstMillisecondOf2000 = 946'684'800'000;
/// Until then, milliseconds times 4096 are whole numbers that a score holds exactly.
constexpr qint64 lastExactMillisecond = (qint64{1} << 41) - 1;
constexpr qint64 setSize = 1500;
constexpr qint64 scoreSpan = 100'000;

Instant anyMillisecond()
{
    return Instant(milliseconds(anyBetween(firstMillisecondOf2000, lastExactMillisecond)));
}

} // namespace

/// The libraries' codecs, and the density's reuse of earlier counts.
class TimelinePropertiesTest : public QObject {
    Q_OBJECT

    TestServer m_server;
    TestSession m_session{m_server.adminLogin()};

    Density cached(DensityRequest& request)
    {
        request.previous = must(readDensity(*m_session, request));
        return request.previous;
    }

    bool agreesWithAFreshRead(const Density& density, DensityRequest request)
    {
        request.previous = {};
        const Density fresh = must(readDensity(*m_session, request));
        return density.histogram.counts == fresh.histogram.counts &&
               density.histogram.edges == fresh.histogram.edges &&
               density.histogram.below == fresh.histogram.below;
    }

    DensityRequest anyViewOfANewSet()
    {
        m_server.run("EVAL",
                     "redis.call('DEL', KEYS[1]) for n = 1, ARGV[1] do "
                     "redis.call('ZADD', KEYS[1], (n * n * ARGV[2]) % ARGV[3], n) end",
                     1, "k", setSize, anyBetween(1, 1000) * 2 + 1, scoreSpan);
        const auto from = static_cast<double>(anyBetween(-scoreSpan / 4, scoreSpan / 2));
        return {.key = "k",
                .codec = ScoreCodec(Unit::Plain),
                .range = {from, from + static_cast<double>(anyBetween(scoreSpan / 2, scoreSpan))},
                .columns = static_cast<int>(anyBetween(20, 120))};
    }

private slots:
    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
            qputenv("RC_PARAMS", "seed=3 max_success=100");
        }
    }

    void everySequenceNumberStandsForItsMillisecond()
    {
        const auto property = [] {
            const ScoreCodec codec(Unit::MillisecondsWithSequence);
            const Instant time = anyMillisecond();
            const auto first =
                static_cast<double>(std::chrono::floor<milliseconds>(time.time_since_epoch()).count() * 4096);
            const double score = first + static_cast<double>(anyBetween(0, 4096));
            RC_ASSERT(codec.scoreOf(time) == first);
            RC_ASSERT(codec.instantOf(score) == time);
            // An inclusive bound takes in the whole millisecond, and no more.
            RC_ASSERT(codec.maxScoreAtSameTime(score) == first + 4095);
            RC_ASSERT(codec.instantOf(first + 4096) == time + milliseconds(1));
        };
        QVERIFY(propertyHolds(property));
    }

    void negatedSecondsReadBackAndRunBackwards()
    {
        const auto property = [] {
            const ScoreCodec codec(Unit::NegatedSeconds);
            const Instant time = anyMillisecond() + Duration(anyBetween(0, 1000));
            const Instant later = time + Duration(anyBetween(1, 1'000'000'000));
            RC_ASSERT(codec.scoreOf(time) == -ScoreCodec(Unit::Seconds).scoreOf(time));
            RC_ASSERT(codec.instantOf(codec.scoreOf(time)) == time);
            RC_ASSERT(codec.scoreOf(later) < codec.scoreOf(time));
        };
        QVERIFY(propertyHolds(property));
    }

    void aRangeOfTimesHoldsExactlyItsScores()
    {
        const auto property = [this] {
            const ScoreCodec codec(*rc::gen::element(Unit::MillisecondsWithSequence, Unit::NegatedSeconds));
            const Instant from = anyMillisecond() - milliseconds(10);
            const Instant to = from + milliseconds(anyBetween(0, 4));
            const Instant time = from + milliseconds(anyBetween(-2, 7));
            const double sequence = codec.isTime() ? static_cast<double>(anyBetween(0, 4096)) : 0;
            const ScoreRange range = must(m_session->clock.rangeOf(from, to, codec));
            RC_ASSERT(range.contains(codec.scoreOf(time) + sequence) == (time >= from && time <= to));
        };
        QVERIFY(propertyHolds(property));
    }

    void reusedCountsAgreeWithFreshOnes()
    {
        const auto property = [this] {
            DensityRequest request = anyViewOfANewSet();
            for (int step = 0; step < 8; ++step) {
                const double width = request.range.width();
                const double shift = width * static_cast<double>(anyBetween(-30, 30)) / 100;
                const double zoom = *rc::gen::element(1.0, 1.0, 1.0, 0.9, 0.5, 2.0);
                request.range = {request.range.from + shift, request.range.from + shift + width * zoom};
                const qint64 score = anyBetween(0, scoreSpan);
                if (anyBetween(0, 2) == 0) {
                    m_server.run("ZADD", "k", score, "new" + QByteArray::number(step));
                } else {
                    m_server.run("ZREMRANGEBYSCORE", "k", score, score + anyBetween(0, 3000));
                }
                RC_ASSERT(agreesWithAFreshRead(cached(request), request));
            }
        };
        QVERIFY(propertyHolds(property));
    }

    void movesWithinABlockShowWithinOneRound()
    {
        const auto property = [this] {
            DensityRequest request = anyViewOfANewSet();
            const Density before = cached(request);
            for (int move = 0; move < 20; ++move) {
                m_server.run("ZINCRBY", "k", before.step, anyBetween(1, setSize));
            }
            // A block has twelve columns, and each read counts one block anew.
            for (qsizetype turn = 0; turn < before.histogram.counts.size() / 12; ++turn) {
                cached(request);
            }
            RC_ASSERT(agreesWithAFreshRead(request.previous, request));
        };
        QVERIFY(propertyHolds(property));
    }
};

SCORELINE_TEST(TimelinePropertiesTest);

} // namespace scoreline

#include "timeline_properties_test.moc"
