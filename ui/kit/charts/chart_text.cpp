#include "ui/kit/charts/chart_text.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/history/value_axis.h"

namespace scoreline::inline kit {

using namespace history;

QString lineDescription(const QList<Stretch>& stretches, Measure measure)
{
    Stretch points;
    for (const Stretch& stretch : stretches) {
        points += stretch;
    }
    if (points.isEmpty()) {
        return tr("No samples.");
    }
    const auto [lowest, highest] = std::ranges::minmax(points, {}, &SeriesPoint::value);
    const QString course =
        tr("From %1 to %2 in the %3 up to %4. Lowest %5, highest %6.")
            .arg(measureText(measure, points.first().value), measureText(measure, points.last().value),
                 durationText(points.last().time - points.first().time), zonedTimeText(points.last().time),
                 measureText(measure, lowest.value), measureText(measure, highest.value));
    return stretches.size() > 1 ? course + u' ' +
                                      countText(stretches.size() - 1, tr("%1 gap without samples."),
                                                tr("%1 gaps without samples."))
                                : course;
}

} // namespace scoreline::inline kit
