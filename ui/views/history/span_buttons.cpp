#include "ui/views/history/span_buttons.h"

#include "models/base/values/time_text.h"
#include "ui/kit/widgets/controls.h"
#include "ui/views/history/history_charts.h"

#include <QButtonGroup>

namespace scoreline::views {

using namespace history;

QList<QWidget*> spanButtons(HistoryCharts& charts)
{
    const QStringList labels{tr("1 min"), tr("5 min"), tr("1 h"), tr("24 h"), tr("7 d"), tr("30 d")};
    auto* group = new QButtonGroup(&charts);
    QList<QWidget*> buttons;
    for (const Duration span : chartSpans) {
        const QString& label = labels.at(buttons.size());
        QPushButton* choice = button("span" + spanText(span), label);
        choice->setToolTip(tr("Show the last %1").arg(label));
        choice->setCheckable(true);
        choice->setChecked(span == charts.shownSpan());
        group->addButton(choice);
        buttons.append(choice);
        QObject::connect(choice, &QPushButton::clicked, &charts, [&charts, span] { charts.setSpan(span); });
        QObject::connect(&charts, &HistoryCharts::plotted, choice, [&charts, choice, span] {
            if (span == charts.shownSpan()) {
                choice->setChecked(true);
            }
        });
    }
    QPushButton* zoomOut = button("zoomOut", tr("Zoom out"));
    zoomOut->setEnabled(false);
    QObject::connect(zoomOut, &QPushButton::clicked, &charts, &HistoryCharts::zoomOut);
    QObject::connect(&charts, &HistoryCharts::plotted, zoomOut,
                     [&charts, zoomOut] { zoomOut->setEnabled(charts.isZoomed()); });
    return buttons << zoomOut;
}

} // namespace scoreline::views
