#pragma once

#include "models/health/capacity/forecast.h"
#include "models/health/capacity/plan.h"
#include "models/history/mark.h"

namespace scoreline::health {

struct Measurement {
    /// In the figure's unit. `nullopt` if it could not be measured.
    std::optional<double> value;
    /// "at least 12/s"
    QString text;
    /// How it was measured, or why not, in sentences.
    QString how;
    bool isOverPlan = false;
    /// True if it was derived from member counts, so the real figure may be far higher.
    bool isNet = false;
};

/// A key's plan compared with its measurements.
struct Assessment {
    Plan plan;
    QMap<Figure, Measurement> measured;
    Forecast forecast;
    CapacityReading reading;
    history::Sample latest;
};

/// `samples` are oldest first and not empty, and end with the present.
Assessment assess(const Plan& plan, const QList<history::Sample>& samples, const CapacityReading& reading,
                  const QList<history::Mark>& marks = {});

} // namespace scoreline::health
