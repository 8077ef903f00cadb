#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/timeline/viewport.h"
#include "models/server/redis/reply.h"
#include "ui/kit/theme/theme.h"

#include <QPainter>

namespace scoreline::inline kit {

/// The area, scale and current time for painting a lane.
struct LaneFrame {
    QRectF area;
    Scale scale;
    ScoreCodec codec;
    std::optional<double> now;
};

/// What lies under the pointer: one member, or a column of them.
struct Pick {
    std::optional<Member> member;
    std::optional<ScoreRange> range;
    QString description;
};

/// One horizontal band of a timeline.
class Lane {
public:
    /// `weight` is the lane's share of the height. With 0 it is one line high.
    Lane(QString title, int weight) : m_title(std::move(title)), m_weight(weight) {}
    Q_DISABLE_COPY_MOVE(Lane)
    virtual ~Lane() = default;

    virtual void paint(QPainter& painter, const LaneFrame& frame) const = 0;
    /// Paints text that a selection does not dim.
    virtual void paintCaptions(QPainter& /*painter*/, const LaneFrame& /*frame*/) const {}
    [[nodiscard]] virtual std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const = 0;
    /// True while the lane needs repainting soon.
    [[nodiscard]] virtual bool isAnimating() const { return false; }
    /// The position of this member's mark.
    [[nodiscard]] virtual QPointF placeOf(const Member& member, const LaneFrame& frame) const;

    [[nodiscard]] const QString& title() const { return m_title; }
    [[nodiscard]] const QString& subtitle() const { return m_subtitle; }
    [[nodiscard]] int weight() const { return m_weight; }
    void setWeight(int weight) { m_weight = weight; }
    void setTitle(const QString& title) { m_title = title; }
    void setSubtitle(const QString& subtitle) { m_subtitle = subtitle; }

private:
    QString m_title;
    QString m_subtitle;
    int m_weight;
};

// Drawing that the lanes and the canvas share.

/// Text beside a point: to its right for Qt::AlignLeft, to its left for Qt::AlignRight, or centred on it.
void drawLabel(QPainter& painter, QPointF point, Qt::AlignmentFlag side, const QString& text, Colour colour,
               Font font = Font::Small);
/// Text on a rounded background that is kept inside `bounds`. Returns the background's rectangle.
QRectF drawPill(QPainter& painter, QPointF centre, const QString& text, Colour background,
                const QRectF& bounds);
void drawDot(QPainter& painter, QPointF centre, double radius, const QColor& colour);
void drawCross(QPainter& painter, QPointF centre, Colour colour);
double labelWidth(const QString& text, Font font = Font::Small);

/// A score in full: its time to the millisecond with the zone, or the number.
QString exactText(double score, ScoreCodec codec);
Pick pickOf(const Member& member, ScoreCodec codec);

} // namespace scoreline::inline kit
