#pragma once

#include <QWidget>

namespace scoreline::views {

class HistoryCharts;

/// Buttons that choose the charts' span, and one that ends a zoom.
QList<QWidget*> spanButtons(HistoryCharts& charts);

} // namespace scoreline::views
