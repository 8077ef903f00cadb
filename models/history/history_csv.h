#pragma once

#include "models/history/measure.h"

namespace scoreline::history {

QByteArray historyCsvHeader();
/// A line for each period. No cell starts a formula, and an unknown value is an empty cell.
QByteArray historyCsvLines(const QByteArray& key, const QList<Period>& periods);

} // namespace scoreline::history
