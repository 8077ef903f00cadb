#include "ui/shell/connect/profile_colours.h"

#include "ui/kit/theme/theme.h"

#include <QPainter>

namespace scoreline::shell {

QColor colourOf(ProfileColour colour)
{
    constexpr std::array<QRgb, 7> values{0,          0xffdc3d43, 0xffef7a1a, 0xffe2b714,
                                         0xff2a9d5c, 0xff3478e5, 0xff9356d6};
    return QColor::fromRgba(values.at(static_cast<std::size_t>(colour)));
}

QString colourName(ProfileColour colour)
{
    const QStringList names{tr("No colour"), tr("Red"),  tr("Orange"), tr("Yellow"),
                            tr("Green"),     tr("Blue"), tr("Purple")};
    return names.at(static_cast<qsizetype>(colour));
}

QIcon colourDot(ProfileColour colour)
{
    QPixmap pixmap(32, 32);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(colour == ProfileColour::None ? themeColour(Colour::Border) : colourOf(colour), 2));
    painter.setBrush(colourOf(colour));
    painter.drawEllipse(QPointF(16, 16), 10, 10);
    painter.end();
    QIcon icon(pixmap);
    // Qt would tint it in a selected row.
    icon.addPixmap(pixmap, QIcon::Selected);
    return icon;
}

} // namespace scoreline::shell
