#pragma once

#include "models/traces/steps/step_selection.h"

namespace scoreline::traces {

/// What to draw for one stretch of a trace. Times are Unix microseconds.
struct TracePicture {
    struct Request {
        StepSelection steps;
        ScoreRange range;
        int pixels = 1;
        /// The key whose size is drawn.
        std::optional<int> sizeKey;
        /// These get a lane before busier ones do.
        QList<int> preferredClients;
    };

    /// One step, or the steps of one group if there is no room for each.
    struct Box {
        qint64 first = 0;
        qint64 last = 0;
        double from = 0;
        double to = 0;
        StepRow::Look look = StepRow::Look::Read;
        bool isInGroup = false;
        QString text;
        QString description;
    };

    struct ClientLane {
        /// Several if there are more clients than lanes.
        QList<int> clients;
        /// Either boxes, or the number of steps in each of some equal columns.
        QList<Box> boxes;
        QList<qint64> columns;
    };

    /// The size from this time on. nullopt if it is unknown.
    struct SizePoint {
        double time = 0;
        std::optional<qint64> size;
    };

    ScoreRange range;
    QList<ClientLane> lanes;
    QList<SizePoint> sizes;
};

inline constexpr qsizetype maxClientLanes = 5;

/// It may pass over all steps, so the window calls it on another thread.
TracePicture pictureOf(const Trace& trace, const TracePicture::Request& request);

inline double axisValueOf(Instant time)
{
    return static_cast<double>(time.time_since_epoch().count());
}

} // namespace scoreline::traces
