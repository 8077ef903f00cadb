#pragma once

#include "models/history/measure.h"

namespace scoreline::history {

QByteArray historyCsvHeader();
/// One line per period. No cell can be read as a spreadsheet formula, and an unknown value is an empty cell.
QByteArray historyCsvLines(const QByteArray& key, const QList<Period>& periods);

} // namespace scoreline::history
