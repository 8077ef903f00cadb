#include "ui/views/history/span_buttons.h"

#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/history/history_charts.h"

#include <QButtonGroup>

namespace scoreline::views {

using namespace history;

QList<QWidget*> spanButtons(HistoryCharts& charts)
{
    const QList<std::pair<QString, Duration>> spans = {{tr("5 min"), 5min},
                                                       {tr("1 h"), 1h},
                                                       {tr("24 h"), 24h},
                                                       {tr("7 d"), 7 * 24h},
                                                       {tr("30 d"), sampleRetention}};
    auto* group = new QButtonGroup(&charts);
    QList<QWidget*> buttons;
    for (const auto& [label, span] : spans) {
        QPushButton* choice = button("span" + spanText(span), label);
        choice->setToolTip(tr("Show the last %1").arg(label));
        choice->setCheckable(true);
        choice->setChecked(span == 1h);
        group->addButton(choice);
        buttons.append(choice);
        QObject::connect(choice, &QPushButton::clicked, &charts,
                         [&charts, length = span] { charts.setSpan(length); });
    }
    QPushButton* zoomOut = button("zoomOut", tr("Zoom out"));
    zoomOut->setEnabled(false);
    QObject::connect(zoomOut, &QPushButton::clicked, &charts, &HistoryCharts::zoomOut);
    QObject::connect(&charts, &HistoryCharts::plotted, zoomOut,
                     [&charts, zoomOut] { zoomOut->setEnabled(charts.isZoomed()); });
    return buttons << zoomOut;
}

} // namespace scoreline::views
