#include "ui/kit/timeline/image_export.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"

#include <QBuffer>
#include <QSvgGenerator>

namespace scoreline::inline kit {
namespace {

constexpr int exportScale = 2;
constexpr double titleHeight = 32;
constexpr double titleIndent = 12;

QRectF exportArea(const TimelineScene& scene)
{
    return {0, 0, scene.size.width(), scene.size.height() + titleHeight};
}

void paintOn(QPaintDevice& device, TimelineScene scene, const QString& title)
{
    scene.pointer.reset();
    scene.hasKeyboardFocus = false;
    QPainter painter(&device);
    painter.fillRect(exportArea(scene), themeColour(Colour::Panel));
    const QString fitted = QFontMetricsF(themeFont(Font::Strong))
                               .elidedText(title, Qt::ElideMiddle, scene.size.width() - 2 * titleIndent);
    drawLabel(painter, {titleIndent, titleHeight / 2}, Qt::AlignLeft, fitted, Colour::Text, Font::Strong);
    painter.translate(0, titleHeight);
    scene.paint(painter);
}

QByteArray svgOf(const TimelineScene& scene, const QString& title)
{
    QBuffer bytes;
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setTitle(tr("Timeline"));
    svg.setDescription({});
    svg.setViewBox(exportArea(scene));
    paintOn(svg, scene, title);
    return bytes.data();
}

} // namespace

QImage imageOf(const TimelineScene& scene, const QString& title)
{
    QImage image(exportArea(scene).size().toSize() * exportScale, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(exportScale);
    image.fill(Qt::transparent);
    paintOn(image, scene, title);
    return image;
}

Task<Done> saveImage(const TimelineScene& scene, const QString& title, const QString& path)
{
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        return runInBackground<Done>([path, svg = svgOf(scene, title)] { return replaceFile(path, svg); });
    }
    return runInBackground<Done>([path, image = imageOf(scene, title)] {
        QBuffer bytes;
        image.save(&bytes, "PNG");
        return replaceFile(path, bytes.data());
    });
}

} // namespace scoreline::inline kit
