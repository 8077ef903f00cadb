#pragma once

#include "models/limiters/sliding_log/limiter.h"

namespace scoreline::limiters {

inline constexpr qint64 maxTrafficRequests = 10'000;
inline constexpr qint64 maxTrafficConnections = 50;

enum class TrafficShape { Steady, Bursty, Boundary, Random };

QList<TrafficShape> allTrafficShapes();
/// The name in options and JSON: steady, bursty, boundary, random.
QString trafficShapeName(TrafficShape shape);
QString trafficShapeTitle(TrafficShape shape);
/// A sentence that describes how the requests arrive.
QString trafficShapeDescription(TrafficShape shape);
Result<TrafficShape> parseTrafficShape(const QString& name);

/// Whether traffic runs in real time, or immediately with simulated timestamps.
enum class TrafficClock { Real, Simulated };

/// Options that are not set are derived from the rule.
struct TrafficOptions {
    TrafficShape shape = TrafficShape::Steady;
    std::optional<qint64> requests;
    std::optional<Span> length;
    qint64 connections = 4;
    qint64 seed = 1;
};

struct PlannedRequest {
    /// The time since the start of the traffic.
    double at = 0;
    int connection = 0;
    bool operator==(const PlannedRequest&) const = default;
};

/// When each request is sent, and by which connection. The same options and rule always give the same plan.
struct TrafficPlan {
    static Result<TrafficPlan> make(const TrafficOptions& options, const LimiterRule& rule,
                                    TrafficClock clock);

    /// "40 requests in bursts over 10 s, from 4 connections, seed 1"
    [[nodiscard]] QString text() const;

    TrafficShape shape = TrafficShape::Steady;
    int connections = 1;
    qint64 seed = 1;
    /// The unit of all times here: milliseconds, or plain numbers for a plain key.
    ScoreCodec codec;
    double length = 0;
    /// For boundary traffic: the time that must coincide with the start of a fixed window.
    std::optional<double> boundary;
    /// In order of time.
    QList<PlannedRequest> requests;
};

} // namespace scoreline::limiters
