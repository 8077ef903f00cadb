#include "ui/timeline/picture_export.h"

#include "models/store/json_file.h"

#include <QBuffer>
#include <QSvgGenerator>

namespace scoreline {
namespace {

constexpr int sharpness = 2;

void paintOn(QPaintDevice& device, TimelineScene scene)
{
    scene.pointer.reset();
    scene.hasKeyboardFocus = false;
    QPainter painter(&device);
    scene.paint(painter);
}

} // namespace

QImage imageOf(const TimelineScene& scene)
{
    QImage image(scene.size.toSize() * sharpness, QImage::Format_ARGB32_Premultiplied);
    image.setDevicePixelRatio(sharpness);
    image.fill(Qt::transparent);
    paintOn(image, scene);
    return image;
}

Result<Done> savePicture(const TimelineScene& scene, const QString& path)
{
    QBuffer bytes;
    if (path.endsWith(".svg", Qt::CaseInsensitive)) {
        QSvgGenerator svg;
        svg.setOutputDevice(&bytes);
        svg.setTitle(tr("Timeline"));
        svg.setDescription({});
        svg.setViewBox(QRectF(QPointF(), scene.size));
        paintOn(svg, scene);
    } else {
        imageOf(scene).save(&bytes, "PNG");
    }
    return replaceFile(path, bytes.data());
}

} // namespace scoreline
