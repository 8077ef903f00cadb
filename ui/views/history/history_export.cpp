#include "ui/views/history/history_export.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/history/history_csv.h"
#include "ui/kit/charts/history_chart.h"
#include "ui/kit/timeline/lane.h"

#include <QBuffer>

namespace scoreline::views {

using namespace history;

namespace {
constexpr int pixelRatio = 2;
constexpr int margin = 12;
constexpr int lineHeight = 20;
} // namespace

Task<Done> saveHistoryCsv(SampleStore& store, QList<ExportedSeries> exported,
                          std::span<const Measure> measures, std::pair<Instant, Instant> range, QString path)
{
    QList<QList<Period>> periods;
    for (const ExportedSeries& each : std::as_const(exported)) {
        const QList<Period> stored = co_await store.readAllPeriods(each.series, range.first, range.second);
        periods.append(stored);
    }
    const std::function<Result<Done>()> write = [exported, periods, measures, path] {
        QByteArray text = historyCsvHeader(measures);
        for (qsizetype index = 0; index < exported.size(); ++index) {
            text += historyCsvLines(exported[index].key, periods[index], measures);
        }
        return replaceFile(path, text);
    };
    co_return co_await runInBackground<Done>(write);
}

Task<Done> saveChartsImage(QWidget& charts, const QList<QByteArray>& keys, const QString& caption,
                           const QString& path)
{
    const int top = margin + lineHeight * static_cast<int>(keys.size() + 1);
    QImage image((charts.size() + QSize(2 * margin, top + margin)) * pixelRatio, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelRatio);
    image.fill(themeColour(Colour::Window));
    QPainter painter(&image);
    QPointF place(margin, margin + 4);
    for (qsizetype index = 0; index < keys.size(); ++index, place.ry() += lineHeight) {
        drawLabel(painter, place, Qt::AlignLeft, previewText(keys[index], 80),
                  keyColours.at(static_cast<std::size_t>(index)), Font::Strong);
    }
    drawLabel(painter, place, Qt::AlignLeft, caption, Colour::Muted);
    charts.render(&painter, {margin, top}, {}, QWidget::DrawChildren);
    painter.end();
    return runInBackground<Done>([path, image] {
        QBuffer bytes;
        image.save(&bytes, "PNG");
        return replaceFile(path, bytes.data());
    });
}

} // namespace scoreline::views
