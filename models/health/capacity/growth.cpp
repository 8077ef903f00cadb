#include "models/health/capacity/growth.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/plan.h"

#include <cmath>
#include <span>

namespace scoreline::health {

using namespace history;

namespace {

using Samples = std::span<const Sample>;

constexpr std::size_t maxPointsInFit = 96;
constexpr qsizetype recentCleanups = 12;
/// A change is significant at this multiple of a sample's typical deviation.
constexpr double noiseFactor = 10;
/// A new trend must last for 1/N of the history before it replaces the earlier one.
constexpr int maxHistoryDivisor = 32;
/// A trend carries over a long gap only if this fraction of the predicted change really happened.
constexpr double minShareOfTrend = 2.0 / 3;

struct Point {
    double seconds = 0;
    double value = 0;
};

struct Line {
    double slope = 0;
    /// How far a typical point is from the line.
    double noise = 0;
};

double medianOf(QList<double> values)
{
    if (values.isEmpty()) {
        return 0;
    }
    const auto middle = values.begin() + (values.size() / 2);
    std::nth_element(values.begin(), middle, values.end());
    return *middle;
}

Duration lengthOf(Samples samples)
{
    return samples.empty() ? Duration() : samples.back().time - samples.front().time;
}

bool areEnough(Samples samples)
{
    return std::ssize(samples) >= minSamplesForGrowth && lengthOf(samples) >= minTimeForGrowth;
}

/// The median of the slopes between all pairs (Theil-Sen). Each pair is weighted by its time span, so that a
/// burst of samples does not outweigh a day.
Line lineThrough(const QList<Point>& points)
{
    QList<std::pair<double, double>> slopes;
    double weight = 0;
    for (qsizetype first = 0; first < points.size(); ++first) {
        for (qsizetype second = first + 1; second < points.size(); ++second) {
            if (const double span = points[second].seconds - points[first].seconds; span > 0) {
                slopes.append({(points[second].value - points[first].value) / span, span});
                weight += span;
            }
        }
    }
    std::sort(slopes.begin(), slopes.end());
    Line line;
    double passed = 0;
    for (const auto& [slope, span] : std::as_const(slopes)) {
        line.slope = slope;
        passed += span;
        if (passed >= weight / 2) {
            break;
        }
    }
    QList<double> residuals =
        mapped(points, [&](const Point& point) { return point.value - (line.slope * point.seconds); });
    const double level = medianOf(residuals);
    for (double& residual : residuals) {
        residual = std::abs(residual - level);
    }
    line.noise = medianOf(residuals);
    return line;
}

template <typename Value>
QList<Point> pointsOf(Samples samples, Value value)
{
    QList<Point> points;
    const std::size_t count = std::min(samples.size(), maxPointsInFit);
    for (std::size_t step = 0; step < count; ++step) {
        const Sample& sample = samples[step * (samples.size() - 1) / std::max<std::size_t>(count - 1, 1)];
        if (const std::optional<qint64> known = std::invoke(value, sample)) {
            points.append({secondsOf(sample.time - samples.front().time), static_cast<double>(*known)});
        }
    }
    return points;
}

Line membersLine(Samples samples)
{
    return lineThrough(pointsOf(samples, &Sample::members));
}

bool exceedsNoise(double change, double noise)
{
    return std::abs(change) > std::max(noiseFactor * noise, 3.0);
}

Growth growthAlong(Samples samples)
{
    const Line line = membersLine(samples);
    Growth growth{.membersPerSecond = line.slope, .observed = lengthOf(samples)};
    growth.isSteady = exceedsNoise(line.slope * secondsOf(growth.observed), line.noise);
    if (const QList<Point> bytes = pointsOf(samples, &Sample::bytes); bytes.size() > 1) {
        growth.bytesPerSecond = lineThrough(bytes).slope;
    }
    return growth;
}

/// The longest suffix of the samples whose trend no later part clearly contradicts.
Samples currentTrendSamples(Samples samples)
{
    Samples stretch = samples;
    double slope = membersLine(samples).slope;
    for (int share = 2; share <= maxHistoryDivisor; share *= 2) {
        const Instant start = samples.back().time - (lengthOf(samples) / share);
        const Samples recent(std::ranges::lower_bound(samples, start, {}, &Sample::time), samples.end());
        // The samples after a long gap may span too little time to override the whole.
        if (!areEnough(recent) || lengthOf(recent) * maxHistoryDivisor * 2 < lengthOf(samples)) {
            break;
        }
        const Line line = membersLine(recent);
        const double difference = std::abs(line.slope - slope);
        if (difference > std::abs(slope) / 20 &&
            exceedsNoise(difference * secondsOf(lengthOf(recent)), line.noise)) {
            stretch = recent;
            slope = line.slope;
        }
    }
    return stretch;
}

QString samplingRemedy()
{
    return tr("Keep the key open in Scoreline, or run scoreline-cli sample with --every.");
}

/// Many samples before a long gap outweigh a few after it. Their trend is carried across the gap only if the
/// count has really changed that much.
Result<Growth> currentGrowth(Samples samples)
{
    const Samples stretch = currentTrendSamples(samples);
    const Growth growth = growthAlong(stretch);
    Duration gap{};
    Samples after;
    for (std::size_t index = 1; index < stretch.size(); ++index) {
        if (const Duration wait = stretch[index].time - stretch[index - 1].time; wait > gap) {
            gap = wait;
            after = stretch.subspan(index);
        }
    }
    const auto change = static_cast<double>(stretch.back().members - stretch.front().members);
    if (!growth.isSteady || gap * 3 <= growth.observed ||
        change / (growth.membersPerSecond * secondsOf(growth.observed)) > minShareOfTrend) {
        return growth;
    }
    if (!areEnough(after)) {
        return fail(
            ErrorKind::BadInput,
            tr("The earlier trend did not continue across a gap of %1, and there are too few samples since.")
                .arg(durationText(gap)),
            samplingRemedy());
    }
    return growthAlong(currentTrendSamples(after));
}

/// The smallest drop that is neither jitter nor negligible compared with the count's range.
double minCleanupSize(const QList<Sample>& samples)
{
    QList<double> bends;
    for (qsizetype index = 2; index < samples.size(); ++index) {
        bends.append(std::abs(static_cast<double>(samples[index].members - (2 * samples[index - 1].members) +
                                                  samples[index - 2].members)));
    }
    const auto [lowest, highest] = std::ranges::minmax_element(samples, {}, &Sample::members);
    return std::max(
        {6 * medianOf(bends), static_cast<double>(highest->members - lowest->members) / 1000, 3.0});
}

double usualSizeOf(const QList<Cleanup>& cleanups)
{
    const QList<double> sizes =
        mapped(cleanups, [](const Cleanup& cleanup) { return static_cast<double>(cleanup.removed); });
    return medianOf(sizes);
}

Growth growthOfRemainders(const QList<Cleanup>& cleanups, const QList<Sample>& samples)
{
    const QList<Sample> remainders =
        mapped(cleanups, [&](const Cleanup& cleanup) { return samples[cleanup.trough]; });
    Growth growth = growthAlong(remainders);
    // Samples come at any time after a cleanup, so the troughs vary by a fraction of a cleanup anyway.
    growth.isSteady =
        growth.isSteady && cleanups.size() > 2 &&
        std::abs(growth.membersPerSecond) * secondsOf(growth.observed) > usualSizeOf(cleanups) / 2;
    return growth;
}

} // namespace

QList<Cleanup> cleanupsIn(const QList<Sample>& samples)
{
    if (samples.size() < 2) {
        return {};
    }
    const double least = minCleanupSize(samples);
    QList<Cleanup> cleanups;
    Cleanup fall;
    const auto keep = [&] {
        // A drop that spans much of the history is the trend itself, not a cleanup.
        if ((samples[fall.trough].time - samples[fall.peak].time) * 3 <= lengthOf(samples)) {
            cleanups.append(fall);
        }
    };
    for (qsizetype index = 1; index < samples.size(); ++index) {
        const qint64 members = samples[index].members;
        const bool hasFallen = static_cast<double>(fall.removed) > least;
        if (members < samples[fall.trough].members) {
            fall.trough = index;
            fall.removed = samples[fall.peak].members - members;
        } else if (hasFallen && static_cast<double>(members - samples[fall.trough].members) > least) {
            keep();
            fall = {index, index};
        } else if (!hasFallen && members >= samples[fall.peak].members) {
            fall = {index, index};
        }
    }
    if (static_cast<double>(fall.removed) > least) {
        keep();
    }
    return cleanups;
}

std::optional<Duration> medianIntervalBetween(const QList<Instant>& times)
{
    QList<Duration> waits;
    for (qsizetype index = std::max<qsizetype>(1, times.size() - recentCleanups); index < times.size();
         ++index) {
        waits.append(times[index] - times[index - 1]);
    }
    std::sort(waits.begin(), waits.end());
    return waits.isEmpty() ? std::nullopt : std::optional(waits[(waits.size() - 1) / 2]);
}

QString trendText(const Result<Growth>& growth)
{
    if (!growth) {
        return tr("not known. %1").arg(growth.error().cause);
    }
    const QString period = durationText(growth->observed);
    if (!growth->isSteady) {
        return tr("no clear trend over %1").arg(period);
    }
    return (growth->membersPerSecond > 0 ? tr("up %1 over %2") : tr("down %1 over %2"))
        .arg(flowText(growth->membersPerSecond), period);
}

Result<Growth> growthOf(const QList<Sample>& samples)
{
    const QString remedy = samplingRemedy();
    if (!areEnough(samples)) {
        return fail(ErrorKind::BadInput,
                    tr("A trend needs %1 samples over %2, and the history has %3 over %4.")
                        .arg(countText(minSamplesForGrowth), durationText(minTimeForGrowth),
                             countText(samples.size()), durationText(lengthOf(samples))),
                    remedy);
    }
    const QList<Cleanup> all = cleanupsIn(samples);
    if (all.isEmpty()) {
        return currentGrowth(samples);
    }
    const QList<Cleanup> cleanups = all.last(std::min(all.size(), recentCleanups));
    const Samples since = Samples(samples).subspan(static_cast<std::size_t>(cleanups.last().trough));
    const QList<Instant> times =
        mapped(cleanups, [&](const Cleanup& cleanup) { return samples[cleanup.trough].time; });
    const std::optional<Duration> cadence = medianIntervalBetween(times);
    if (cadence && (lengthOf(since) <= 2 * *cadence || !areEnough(since))) {
        return growthOfRemainders(cleanups, samples);
    }
    if (!areEnough(since)) {
        return fail(ErrorKind::BadInput,
                    tr("The count fell by %1, and there are too few samples since then to show a trend.")
                        .arg(countText(cleanups.last().removed)),
                    remedy);
    }
    // Until it clearly exceeds what a cleanup usually removes, a rise may be the normal sawtooth.
    const auto rise = static_cast<double>(since.back().members - since.front().members);
    return currentGrowth(since).map([&](Growth growth) {
        growth.isSteady =
            growth.isSteady && (growth.membersPerSecond < 0 || rise > 1.5 * usualSizeOf(cleanups));
        return growth;
    });
}

} // namespace scoreline::health
