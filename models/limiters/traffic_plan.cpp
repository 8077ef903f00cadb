#include "models/limiters/traffic_plan.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QRandomGenerator>

#include <cmath>

namespace scoreline::limiters {
namespace {

constexpr qint64 usualRequestsPerLimit = 8;
constexpr double usualWindows = 3;
constexpr double usualWindowsAtBoundary = 0.2;
constexpr double longestUsualRealMs = 10'000;
constexpr qint64 leastBursts = 4;
constexpr qint64 maxSeed = std::numeric_limits<quint32>::max();

Result<Done> checkRange(qint64 value, qint64 least, qint64 most, const QString& what)
{
    if (value < least || value > most) {
        return fail(ErrorKind::BadInput, what.arg(countText(value)),
                    tr("Give a whole number from %1 to %2.").arg(countText(least), countText(most)));
    }
    return Done{};
}

/// `count` requests in groups that share an instant, each group somewhere in its own part of `range`.
QList<double> volleys(qint64 count, qint64 groupSize, ScoreRange range, QRandomGenerator& random)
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
        const qint64 size = std::min((count + leastBursts - 1) / leastBursts, 2 * limit);
        return volleys(count, size, {0, plan.length}, random);
    }
    if (plan.boundary) {
        const QList<double> before = volleys(count / 2, plan.connections, {0, *plan.boundary}, random);
        return before + volleys(count - count / 2, plan.connections, {*plan.boundary, plan.length}, random);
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

Result<double> lengthOf(const TrafficWish& wish, const WindowRule& rule, ScoreCodec codec, TrafficClock clock)
{
    if (!wish.length) {
        const double usual =
            rule.length() * (wish.shape == TrafficShape::Boundary ? usualWindowsAtBoundary : usualWindows);
        return clock == TrafficClock::Real ? std::min(usual, longestUsualRealMs) : usual;
    }
    return codec.lengthOf(*wish.length).and_then([](double length) -> Result<double> {
        if (length <= 0) {
            return fail(ErrorKind::BadInput, tr("The traffic has no length."),
                        tr("Give more than zero, such as 10s."));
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

QString trafficShapeWords(TrafficShape shape)
{
    return QStringList{
        tr("The requests come at even intervals."),
        tr("The requests come in bursts, each in one instant, with pauses between."),
        tr("Half of the requests come just before a fixed window would start again, and half just "
           "after. All connections send together."),
        tr("Each request comes at a random moment.")}
        .at(static_cast<int>(shape));
}

Result<TrafficShape> parseTrafficShape(const QString& name)
{
    for (const TrafficShape shape : allTrafficShapes()) {
        if (trafficShapeName(shape) == name) {
            return shape;
        }
    }
    return fail(ErrorKind::BadInput,
                tr("\"%1\" is not a shape of traffic.").arg(previewText(name.toUtf8(), 30)),
                tr("Use steady, bursty, boundary or random."));
}

Result<TrafficPlan> TrafficPlan::make(const TrafficWish& wish, const WindowRule& rule, TrafficClock clock)
{
    const ScoreCodec codec(std::holds_alternative<Duration>(rule.window) ? Unit::Milliseconds : Unit::Plain);
    if (clock == TrafficClock::Real && !codec.isTime()) {
        return fail(ErrorKind::BadInput, tr("Traffic takes time, and this key's scores are plain numbers."),
                    tr("Compare the limiters instead, which needs no clock, or set the key's unit."));
    }
    const qint64 count =
        wish.requests.value_or(std::min(usualRequestsPerLimit * rule.limit, maxTrafficRequests));
    for (const Result<Done>& check :
         {checkRange(count, 1, maxTrafficRequests, tr("%1 requests are out of range.")),
          checkRange(wish.connections, 1, maxTrafficConnections, tr("%1 connections are out of range.")),
          checkRange(wish.seed, 0, maxSeed, tr("The seed %1 is out of range."))}) {
        if (!check) {
            return fail(check.error());
        }
    }
    return lengthOf(wish, rule, codec, clock).map([&](double length) {
        TrafficPlan plan{wish.shape, static_cast<int>(wish.connections), wish.seed, codec, length};
        // Whole milliseconds read better in the log, where they are fine enough.
        const auto rounded = [length](double at) { return length >= 1000 ? std::floor(at) : at; };
        if (wish.shape == TrafficShape::Boundary) {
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
