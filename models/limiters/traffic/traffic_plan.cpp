#include "models/limiters/traffic/traffic_plan.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QRandomGenerator>

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr qint64 defaultRequestsPerLimit = 8;
constexpr double defaultWindows = 3;
constexpr double defaultWindowsAtBoundary = 0.2;
constexpr double maxDefaultRealMs = 10'000;
constexpr qint64 minBursts = 4;
constexpr qint64 maxSeed = std::numeric_limits<quint32>::max();

Result<Done> checkRange(qint64 value, qint64 minimum, qint64 maximum, const QString& what)
{
    if (value < minimum || value > maximum) {
        return fail(ErrorKind::BadInput, what.arg(countText(value)),
                    tr("Use a whole number from %1 to %2.").arg(countText(minimum), countText(maximum)));
    }
    return Done{};
}

/// `count` requests in simultaneous groups, each at a random time within its own slice of `range`.
QList<double> groupedTimes(qint64 count, qint64 groupSize, ScoreRange range, QRandomGenerator& random)
{
    const qint64 groups = (count + groupSize - 1) / groupSize;
    QList<double> times;
    for (qint64 group = 0; group < groups; ++group) {
        const double share = (static_cast<double>(group) + random.bounded(1.0)) / static_cast<double>(groups);
        times.insert(times.size(), std::min(groupSize, count - times.size()),
                     range.from + share * range.width());
    }
    return times;
}

QList<double> timesOf(const TrafficPlan& plan, qint64 count, qint64 limit)
{
    QRandomGenerator random(static_cast<quint32>(plan.seed));
    if (plan.shape == TrafficShape::Bursty) {
        const qint64 size = std::min((count + minBursts - 1) / minBursts, 2 * limit);
        return groupedTimes(count, size, {0, plan.length}, random);
    }
    if (plan.boundary) {
        const QList<double> before = groupedTimes(count / 2, plan.connections, {0, *plan.boundary}, random);
        return before +
               groupedTimes(count - count / 2, plan.connections, {*plan.boundary, plan.length}, random);
    }
    QList<double> times;
    for (qint64 index = 0; index < count; ++index) {
        times.append(plan.shape == TrafficShape::Steady
                         ? static_cast<double>(index) * plan.length / static_cast<double>(count)
                         : random.bounded(plan.length));
    }
    std::sort(times.begin(), times.end());
    return times;
}

Result<double> lengthOf(const TrafficOptions& options, const LimiterRule& rule, ScoreCodec codec,
                        TrafficClock clock)
{
    if (!options.length) {
        const double usual =
            rule.length() *
            (options.shape == TrafficShape::Boundary ? defaultWindowsAtBoundary : defaultWindows);
        return clock == TrafficClock::Real ? std::min(usual, maxDefaultRealMs) : usual;
    }
    return codec.lengthOf(*options.length).and_then([](double length) -> Result<double> {
        if (length <= 0) {
            return fail(ErrorKind::BadInput, tr("The traffic's duration must be longer than zero."),
                        tr("Use a duration such as 10s."));
        }
        return length;
    });
}

} // namespace

QList<TrafficShape> allTrafficShapes()
{
    return {TrafficShape::Steady, TrafficShape::Bursty, TrafficShape::Boundary, TrafficShape::Random};
}

QString trafficShapeName(TrafficShape shape)
{
    return QStringList{"steady", "bursty", "boundary", "random"}.at(static_cast<int>(shape));
}

QString trafficShapeTitle(TrafficShape shape)
{
    return QStringList{tr("Steady"), tr("Bursty"), tr("Boundary"), tr("Random")}.at(static_cast<int>(shape));
}

QString trafficShapeDescription(TrafficShape shape)
{
    return QStringList{tr("Requests arrive at even intervals."),
                       tr("Requests arrive in simultaneous bursts, with pauses in between."),
                       tr("Half of the requests arrive just before a fixed window would reset, and half just "
                          "after. All connections send together."),
                       tr("Requests arrive at random times.")}
        .at(static_cast<int>(shape));
}

Result<TrafficShape> parseTrafficShape(const QString& name)
{
    for (const TrafficShape shape : allTrafficShapes()) {
        if (trafficShapeName(shape) == name) {
            return shape;
        }
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a traffic shape.").arg(previewText(name.toUtf8(), 30)),
                tr("Use steady, bursty, boundary or random."));
}

Result<TrafficPlan> TrafficPlan::make(const TrafficOptions& options, const LimiterRule& rule,
                                      TrafficClock clock)
{
    const ScoreCodec codec(std::holds_alternative<Duration>(rule.window) ? Unit::Milliseconds : Unit::Plain);
    if (clock == TrafficClock::Real && !codec.isTime()) {
        return fail(ErrorKind::BadInput,
                    tr("Traffic runs in real time, but this key's scores are plain numbers, not timestamps."),
                    tr("Compare the limiters instead, which needs no clock, or set the key's unit."));
    }
    const qint64 count =
        options.requests.value_or(std::min(defaultRequestsPerLimit * rule.limit, maxTrafficRequests));
    for (const Result<Done>& check :
         {checkRange(count, 1, maxTrafficRequests, tr("The number of requests, %1, is out of range.")),
          checkRange(options.connections, 1, maxTrafficConnections,
                     tr("The number of connections, %1, is out of range.")),
          checkRange(options.seed, 0, maxSeed, tr("The seed %1 is out of range."))}) {
        if (!check) {
            return fail(check.error());
        }
    }
    return lengthOf(options, rule, codec, clock).map([&](double length) {
        TrafficPlan plan{options.shape, static_cast<int>(options.connections), options.seed, codec, length};
        // Whole milliseconds are easier to read in the log, so round when the traffic is long enough.
        const auto rounded = [length](double at) { return length >= 1000 ? std::floor(at) : at; };
        if (options.shape == TrafficShape::Boundary) {
            plan.boundary = rounded(length / 2);
        }
        for (const double at : timesOf(plan, count, rule.limit)) {
            plan.requests.append({rounded(at), static_cast<int>(plan.requests.size() % plan.connections)});
        }
        return plan;
    });
}

QString TrafficPlan::text() const
{
    const QStringList manners{tr("at even intervals"), tr("in bursts"), tr("around a boundary"),
                              tr("at random")};
    return tr("%1 %2 over %3, from %4, seed %5")
        .arg(countText(requests.size(), tr("%1 request"), tr("%1 requests")),
             manners.at(static_cast<int>(shape)), codec.lengthText(length),
             countText(connections, tr("%1 connection"), tr("%1 connections")))
        .arg(seed);
}

} // namespace scoreline::limiters
