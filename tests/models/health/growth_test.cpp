#include "models/health/capacity/cleanup_runs.h"
#include "tests/support/checks.h"

#include <QRandomGenerator>

#include <cmath>

namespace scoreline {

using namespace history;
using namespace health;
using namespace std::chrono_literals;

class GrowthTest : public QObject {
    Q_OBJECT

    /// A sample every 10 s, each off by up to `jitter`.
    static QList<Sample> series(int seconds, const std::function<double(int)>& members, int jitter = 0,
                                quint32 seed = 1)
    {
        QRandomGenerator random(seed);
        QList<Sample> samples;
        for (int second = 0; second <= seconds; second += 10) {
            const qint64 count = std::llround(members(second)) + random.bounded(-jitter, jitter + 1);
            samples.append({.time = Instant(1'700'000'000s + std::chrono::seconds(second)),
                            .members = count,
                            .bytes = count * 100,
                            .interval = 10s});
        }
        return samples;
    }

    static void verifyRate(const QList<Sample>& samples, double expected)
    {
        const Growth growth = must(growthOf(samples));
        QVERIFY2(std::abs(growth.membersPerSecond / expected - 1) < 0.05,
                 qPrintable(QString::number(growth.membersPerSecond)));
        QVERIFY(std::abs(growth.bytesPerSecond.value() / (100 * expected) - 1) < 0.05);
        QVERIFY(growth.isSteady);
    }

    static double tooth(int second) { return 5000 + (3 * (second % 600)); }

private slots:
    void findsAKnownRateUnderNoise()
    {
        for (quint32 seed = 1; seed <= 20; ++seed) {
            verifyRate(series(
                           7200, [](int second) { return 1000 + (2.5 * second); }, 100, seed),
                       2.5);
            verifyRate(series(
                           7200, [](int second) { return 90000 - (2.5 * second); }, 100, seed),
                       -2.5);
        }
    }

    void noiseIsNoTrend()
    {
        for (quint32 seed = 1; seed <= 20; ++seed) {
            QVERIFY(!must(growthOf(series(
                              3600, [](int) { return 1000; }, 100, seed)))
                         .isSteady);
        }
    }

    void aSawtoothIsNoTrendWhereverItEnds()
    {
        for (int end = 1300; end < 5000; end += 70) {
            QVERIFY2(!must(growthOf(series(end, tooth, 10))).isSteady, qPrintable(QString::number(end)));
        }
        const QList<Sample> samples = series(3300, tooth);
        QCOMPARE(cleanupsIn(samples).size(), 5);
        QCOMPARE(cadenceOf(cleanupRunsIn(samples, {})), Duration(600s));
    }

    void aDailyWaveIsNoTrend()
    {
        const auto wave = [](int second) { return 5000 + (2000 * std::sin(second / 500.0)); };
        for (int end = 10000; end < 14000; end += 300) {
            QVERIFY(!must(growthOf(series(end, wave, 5))).isSteady);
        }
    }

    void seesALeakUnderASawtooth()
    {
        verifyRate(series(
                       7000, [](int second) { return tooth(second) + (0.4 * second); }, 10),
                   0.4);
    }

    void followsTheRiseOnceCleanupStops()
    {
        const auto batches = [](int at) { return at < 18000 ? tooth(at) : 5000 + (3 * (at - 18000)); };
        verifyRate(series(20000, batches, 10), 3);
        const auto continuous = [](int at) { return 5000 + (3 * std::max(at - 18000, 0)); };
        verifyRate(series(20000, continuous, 10), 3);
    }

    void oneImportIsNoTrend()
    {
        QVERIFY(!must(growthOf(series(
                          7200, [](int at) { return at < 4000 ? 100 : 9000; }, 3)))
                     .isSteady);
    }

    void gapsChangeNothing()
    {
        QList<Sample> rising = series(
            20000, [](int second) { return 2 * second; }, 20);
        rising.remove(100, 1800);
        verifyRate(rising, 2);
        QList<Sample> cleaned = series(20300, tooth, 10);
        cleaned.remove(200, 1810);
        QVERIFY(!must(growthOf(cleaned)).isSteady);
    }

    void anOldRiseIsNotCarriedOverAGapThatBeliesIt()
    {
        for (const double later : {2000, 7200}) {
            const auto members = [=](int second) { return second <= 3600 ? 2.0 * second : later; };
            QList<Sample> reopened = series(14'400, members);
            reopened.remove(361, reopened.size() - 363);
            VERIFY_CONTAINS(errorOf(growthOf(reopened)).cause, "did not continue across a gap of 3 h");
            QList<Sample> longer = series(14'400, members);
            longer.remove(361, longer.size() - 371);
            QVERIFY(!must(growthOf(longer)).isSteady);
        }
        QList<Sample> stillRising = series(14'400, [](int second) { return 2 * second; });
        stillRising.remove(361, stillRising.size() - 363);
        verifyRate(stillRising, 2);
    }

    void declinesOnTooLittleData()
    {
        VERIFY_CONTAINS(errorOf(growthOf({})).cause, "needs 10 samples");
        VERIFY_CONTAINS(errorOf(growthOf(series(80, tooth))).cause, "has 9 over 80 s");
        VERIFY_CONTAINS(errorOf(growthOf(series(620, tooth))).cause, "fell by 1,770");
    }
};

SCORELINE_TEST(GrowthTest);

} // namespace scoreline

#include "growth_test.moc"
