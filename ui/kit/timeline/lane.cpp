#include "ui/kit/timeline/lane.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/keys/timeline/job_label.h"

#include <QCache>
#include <QCoreApplication>
#include <QStaticText>

namespace scoreline::inline kit {
namespace {

constexpr int maxLabelsKept = 400;

struct ShapedLabel {
    QFont font;
    QStaticText text;
    double width = 0;
    double height = 0;
};

/// Cached, because shaping labels would be a third of a frame's work. Valid until the next call.
const ShapedLabel& shaped(const QString& text, Font name)
{
    static QCache<std::pair<QString, int>, ShapedLabel> labels(maxLabelsKept);
    const std::pair key(text, static_cast<int>(name));
    if (const ShapedLabel* known = labels.object(key)) {
        return *known;
    }
    if (labels.isEmpty()) {
        // Fonts must not outlive the application.
        qAddPostRoutine([] { labels.clear(); });
    }
    const QFont font = themeFont(name);
    const QFontMetricsF metrics(font);
    auto* label = new ShapedLabel{font, QStaticText(QString(text).replace(u'\n', u' ')),
                                  metrics.horizontalAdvance(text), metrics.height()};
    label->text.setTextFormat(Qt::PlainText);
    labels.insert(key, label);
    return *label;
}

} // namespace

QPointF Lane::placeOf(const Member& member, const LaneFrame& frame) const
{
    return {frame.scale.xOf(member.score), frame.area.center().y()};
}

void drawLabel(QPainter& painter, QPointF point, Qt::AlignmentFlag side, const QString& text, Colour colour,
               Font font)
{
    const ShapedLabel& label = shaped(text, font);
    const double centredShift = side == Qt::AlignLeft ? 0 : label.width / 2;
    painter.setFont(label.font);
    painter.setPen(themeColour(colour));
    painter.drawStaticText(
        point - QPointF(side == Qt::AlignRight ? label.width : centredShift, label.height / 2), label.text);
}

QRectF drawPill(QPainter& painter, QPointF centre, const QString& text, Colour background,
                const QRectF& bounds)
{
    QRectF box(0, 0, labelWidth(text, Font::SmallStrong) + 18, 19);
    box.moveCenter(centre);
    box.moveLeft(std::max(std::min(box.left(), bounds.right() - box.width()), bounds.left()));
    box.moveTop(std::max(std::min(box.top(), bounds.bottom() - box.height()), bounds.top()));
    painter.setPen(Qt::NoPen);
    painter.setBrush(themeColour(background));
    painter.drawRoundedRect(box, 9.5, 9.5);
    drawLabel(painter, box.center(), Qt::AlignHCenter, text, Colour::Panel, Font::SmallStrong);
    return box;
}

void drawDot(QPainter& painter, QPointF centre, double radius, const QColor& colour)
{
    painter.setPen(Qt::NoPen);
    painter.setBrush(colour);
    painter.drawEllipse(centre, radius, radius);
}

void drawCross(QPainter& painter, QPointF centre, Colour colour)
{
    painter.setPen(QPen(themeColour(colour), 1.5, Qt::SolidLine, Qt::RoundCap));
    painter.drawLine(centre + QPointF(-3, -3), centre + QPointF(3, 3));
    painter.drawLine(centre + QPointF(-3, 3), centre + QPointF(3, -3));
}

double labelWidth(const QString& text, Font font)
{
    return shaped(text, font).width;
}

QString exactText(double score, ScoreCodec codec)
{
    const std::optional<Instant> time = codec.instantOf(score);
    return time ? dateTimeText(*time) + u' ' + zoneText(*time) : QString::number(score, 'g', 15);
}

Pick pickOf(const Member& member, ScoreCodec codec)
{
    return {.member = member,
            .description = jsonJobLabel(member.name).value_or(previewText(member.name, 40)) + " · " +
                           exactText(member.score, codec)};
}

} // namespace scoreline::inline kit
