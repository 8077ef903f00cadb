#pragma once

#include "models/limiters/rate_window.h"

namespace scoreline::limiters {

inline constexpr qint64 maxTrafficRequests = 10'000;
inline constexpr qint64 maxTrafficConnections = 50;

enum class TrafficShape { Steady, Bursty, Boundary, Random };

QList<TrafficShape> allTrafficShapes();
/// The name in options and JSON: steady, bursty, boundary, random.
QString trafficShapeName(TrafficShape shape);
QString trafficShapeTitle(TrafficShape shape);
/// A sentence on how its requests come.
QString trafficShapeWords(TrafficShape shape);
Result<TrafficShape> parseTrafficShape(const QString& name);

/// Whether traffic takes the time that it describes, or runs at once on a clock that is passed in.
enum class TrafficClock { Real, Simulated };

/// What the user asks for. What is left out follows from the rule.
struct TrafficWish {
    TrafficShape shape = TrafficShape::Steady;
    std::optional<qint64> requests;
    std::optional<Span> length;
    qint64 connections = 4;
    qint64 seed = 1;
};

struct PlannedRequest {
    /// From the start of the traffic.
    double at = 0;
    int connection = 0;
    bool operator==(const PlannedRequest&) const = default;
};

/// When each request is sent, and by which connection. The same wish and rule always give the same plan.
struct TrafficPlan {
    static Result<TrafficPlan> make(const TrafficWish& wish, const WindowRule& rule, TrafficClock clock);

    /// "40 requests in bursts over 10 s, from 4 connections, seed 1"
    [[nodiscard]] QString text() const;

    TrafficShape shape = TrafficShape::Steady;
    int connections = 1;
    qint64 seed = 1;
    /// Of every time here: milliseconds, or plain numbers for a plain key.
    ScoreCodec codec;
    double length = 0;
    /// For traffic that straddles one: the moment that must fall on the start of a fixed window.
    std::optional<double> boundary;
    /// In order of time.
    QList<PlannedRequest> requests;
};

} // namespace scoreline::limiters
