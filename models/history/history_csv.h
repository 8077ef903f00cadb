#pragma once

#include "models/history/measure.h"

namespace scoreline::history {

QByteArray historyCsvHeader(std::span<const Measure> measures = keyMeasures);
/// One line per period. No cell can be read as a spreadsheet formula, and an unknown value is an empty cell.
QByteArray historyCsvLines(const QByteArray& key, const QList<Period>& periods,
                           std::span<const Measure> measures = keyMeasures);

} // namespace scoreline::history
