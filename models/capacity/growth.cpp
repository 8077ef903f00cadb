#include "models/capacity/growth.h"

#include "models/core/number_text.h"
#include "models/core/time_text.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace scoreline {
namespace {

using Samples = std::span<const Sample>;

constexpr std::size_t mostPointsInFit = 96;
constexpr qsizetype recentCleanups = 12;
/// A change counts when it is this many times the typical stray of a sample.
constexpr double clearOfNoise = 10;
/// A trend must hold for this share of the history before it replaces the earlier one.
constexpr int shortestShareOfHistory = 32;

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
    return std::ssize(samples) >= fewestSamplesForGrowth && lengthOf(samples) >= shortestTimeForGrowth;
}

/// The median of the slopes between all pairs. A pair weighs as much as the time it spans, so that a burst
/// of samples does not outvote a day.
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
    QList<double> strays;
    for (const Point& point : points) {
        strays.append(point.value - (line.slope * point.seconds));
    }
    const double level = medianOf(strays);
    for (double& stray : strays) {
        stray = std::abs(stray - level);
    }
    line.noise = medianOf(strays);
    return line;
}

template <typename Value>
QList<Point> pointsOf(Samples samples, Value value)
{
    QList<Point> points;
    const std::size_t count = std::min(samples.size(), mostPointsInFit);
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

bool standsClear(double change, double noise)
{
    return std::abs(change) > std::max(clearOfNoise * noise, 3.0);
}

Growth growthAlong(Samples samples)
{
    const Line line = membersLine(samples);
    Growth growth{.membersPerSecond = line.slope, .observed = lengthOf(samples)};
    growth.isSteady = standsClear(line.slope * secondsOf(growth.observed), line.noise);
    if (const QList<Point> bytes = pointsOf(samples, &Sample::bytes); bytes.size() > 1) {
        growth.bytesPerSecond = lineThrough(bytes).slope;
    }
    return growth;
}

/// The longest ending of the samples that no later part clearly contradicts.
Samples presentStretch(Samples samples)
{
    Samples stretch = samples;
    double slope = membersLine(samples).slope;
    for (int share = 2; share <= shortestShareOfHistory; share *= 2) {
        const Instant start = samples.back().time - (lengthOf(samples) / share);
        const Samples recent(std::ranges::lower_bound(samples, start, {}, &Sample::time), samples.end());
        // What follows a long gap is too short a look to overrule the whole.
        if (!areEnough(recent) || lengthOf(recent) * shortestShareOfHistory * 2 < lengthOf(samples)) {
            break;
        }
        const Line line = membersLine(recent);
        const double difference = std::abs(line.slope - slope);
        if (difference > std::abs(slope) / 20 &&
            standsClear(difference * secondsOf(lengthOf(recent)), line.noise)) {
            stretch = recent;
            slope = line.slope;
        }
    }
    return stretch;
}

/// The least fall that is neither jitter nor a trifle beside the key's ups and downs.
double leastCleanup(const QList<Sample>& samples)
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

Growth growthOfRemainders(const QList<Cleanup>& cleanups, const QList<Sample>& samples)
{
    QList<Sample> remainders;
    QList<double> sizes;
    for (const Cleanup& cleanup : cleanups) {
        remainders.append(samples[cleanup.trough]);
        sizes.append(static_cast<double>(cleanup.removed));
    }
    Growth growth = growthAlong(remainders);
    // A sample falls anywhere after its cleanup, so remainders differ by a part of a tooth anyway.
    growth.isSteady = growth.isSteady && cleanups.size() > 2 &&
                      std::abs(growth.membersPerSecond) * secondsOf(growth.observed) > medianOf(sizes) / 2;
    return growth;
}

} // namespace

QList<Cleanup> cleanupsIn(const QList<Sample>& samples)
{
    if (samples.size() < 2) {
        return {};
    }
    const double least = leastCleanup(samples);
    QList<Cleanup> cleanups;
    Cleanup fall;
    const auto keep = [&] {
        // A fall that takes much of the whole time is the trend itself.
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

std::optional<Duration> cadenceOf(const QList<Cleanup>& cleanups, const QList<Sample>& samples)
{
    QList<Duration> waits;
    for (qsizetype index = std::max<qsizetype>(1, cleanups.size() - recentCleanups); index < cleanups.size();
         ++index) {
        waits.append(samples[cleanups[index].trough].time - samples[cleanups[index - 1].trough].time);
    }
    std::sort(waits.begin(), waits.end());
    return waits.isEmpty() ? std::nullopt : std::optional(waits[(waits.size() - 1) / 2]);
}

Result<Growth> growthOf(const QList<Sample>& samples)
{
    const QString remedy = tr("Keep the key open in the window, or run scoreline-cli sample with --every.");
    if (!areEnough(samples)) {
        return fail(ErrorKind::BadInput,
                    tr("A trend needs %1 samples over %2, and the history has %3 over %4.")
                        .arg(countText(fewestSamplesForGrowth), durationText(shortestTimeForGrowth),
                             countText(samples.size()), durationText(lengthOf(samples))),
                    remedy);
    }
    const QList<Cleanup> all = cleanupsIn(samples);
    if (all.isEmpty()) {
        return growthAlong(presentStretch(samples));
    }
    const QList<Cleanup> cleanups = all.last(std::min(all.size(), recentCleanups));
    const Samples since = Samples(samples).subspan(static_cast<std::size_t>(cleanups.last().trough));
    const std::optional<Duration> cadence = cadenceOf(cleanups, samples);
    if (cadence && (lengthOf(since) <= 2 * *cadence || !areEnough(since))) {
        return growthOfRemainders(cleanups, samples);
    }
    if (!areEnough(since)) {
        return fail(ErrorKind::BadInput,
                    tr("The count fell by %1, and there are too few samples since then to show a trend.")
                        .arg(countText(cleanups.last().removed)),
                    remedy);
    }
    Growth growth = growthAlong(presentStretch(since));
    // Until it is well past the last peak, a rise may be just the next tooth.
    const qint64 usualPeak = samples[cleanups.last().peak].members + (cleanups.last().removed / 2);
    growth.isSteady = growth.isSteady && (growth.membersPerSecond < 0 || samples.last().members > usualPeak);
    return growth;
}

} // namespace scoreline
