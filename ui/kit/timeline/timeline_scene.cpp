#include "ui/kit/timeline/timeline_scene.h"

#include "models/base/values/bytes.h"
#include "models/base/values/time_text.h"
#include "models/keys/timeline/axis.h"
#include "models/keys/timeline/job_label.h"
#include "ui/kit/timeline/flat_fill.h"

#include <QPainterPath>

namespace scoreline::inline kit {
namespace {

constexpr double axisHeight = 28;
constexpr double minimapHeight = 32;
/// In a lower picture, the lanes need the room.
constexpr double minHeightWithMinimap = 170;
constexpr double tickSpacing = 88;
constexpr double shortTickSpacing = 66;
constexpr double cornerRadius = 8;

void drawRule(QPainter& painter, double y, double width)
{
    painter.fillRect(QRectF(0, std::round(y), width, 1), themeColour(Colour::Line));
}

/// The date that the ticks leave out.
QString axisCaption(const TimelineScene& scene)
{
    const std::optional<Instant> start = scene.codec.instantOf(scene.view.from);
    if (!start || !scene.codec.instantOf(scene.view.to)) {
        return tr("score");
    }
    const bool ticksAreDays =
        scene.view.width() > std::abs(scene.codec.lengthOf(Duration(std::chrono::days(2))));
    return toDateTime(*start).toString(ticksAreDays ? "yyyy " : "MMM d ") + zoneText(*start);
}

/// Where the scores are plain numbers, the labels of the markers have them too.
QString markerText(const TimelineScene& scene, const QString& name, double score)
{
    return scene.codec.isTime() ? name : name + u' ' + exactText(score, scene.codec);
}

/// The "now" label moves aside where it would overlap the "cutoff" label.
double nowLabelX(const TimelineScene& scene, double now)
{
    const double x = scene.scale().xOf(now);
    if (!scene.cutoff) {
        return x;
    }
    const double cutoffX = scene.scale().xOf(*scene.cutoff);
    const double apart =
        labelWidth(markerText(scene, scene.nowLabel, now) + markerText(scene, tr("cutoff"), *scene.cutoff),
                   Font::SmallStrong) /
            2 +
        20;
    return x >= cutoffX ? std::max(x, cutoffX + apart) : std::min(x, cutoffX - apart);
}

void paintAxis(QPainter& painter, const TimelineScene& scene)
{
    const QRectF plot = scene.plot();
    const Scale scale = scene.scale();
    const bool relative = scene.relativeAxis && scene.now && scene.codec.isTime();
    const bool hasShortNumbers = !scene.codec.isTime() && std::max(-scene.view.from, scene.view.to) < 1e5;
    const int maxTicks =
        static_cast<int>(plot.width() / (relative || hasShortNumbers ? shortTickSpacing : tickSpacing));
    drawLabel(painter, {12, axisHeight / 2}, Qt::AlignLeft, relative ? tr("from now") : axisCaption(scene),
              Colour::Muted);
    const auto isUnderMarkerLabel = [&](double x, double half) {
        const auto reachOf = [&](const QString& name, double score) {
            return half +
                   std::max(30.0, labelWidth(markerText(scene, name, score), Font::SmallStrong) / 2 + 12);
        };
        return (scene.now &&
                std::abs(nowLabelX(scene, *scene.now) - x) < reachOf(scene.nowLabel, *scene.now)) ||
               (scene.cutoff &&
                std::abs(scale.xOf(*scene.cutoff) - x) < reachOf(tr("cutoff"), *scene.cutoff));
    };
    for (const Tick& tick : relative ? relativeTicks(scene.view, *scene.now, scene.codec, maxTicks)
                                     : axisTicks(scene.view, scene.codec, maxTicks)) {
        const double x = scale.xOf(tick.score);
        const double half = labelWidth(tick.label) / 2;
        fillColumn(painter, QRectF(x - 0.5, plot.top(), 1, plot.height()),
                   blended(themeColour(Colour::Line), 0.6));
        if (x - half > plot.left() - 4 && x + half < plot.right() - 4 && !isUnderMarkerLabel(x, half)) {
            drawLabel(painter, {x, axisHeight / 2}, Qt::AlignHCenter, tick.label, Colour::Muted);
        }
    }
}

void paintLanes(QPainter& painter, const TimelineScene& scene)
{
    for (qsizetype index = 0; index < scene.lanes.size(); ++index) {
        const Lane& lane = *scene.lanes[index];
        const LaneFrame frame = scene.frameOf(index);
        const bool hasTwoLines = frame.area.height() >= 34;
        const double titleY =
            frame.area.top() + std::min(17.0, frame.area.height() / 2 - (hasTwoLines ? 7 : 0));
        drawRule(painter, frame.area.top(), scene.size.width());
        drawLabel(painter, {12, titleY}, Qt::AlignLeft, lane.title(), Colour::Text, Font::SmallStrong);
        const QPointF beside(17 + labelWidth(lane.title(), Font::SmallStrong), titleY);
        drawLabel(painter, hasTwoLines ? QPointF(12, titleY + 15) : beside, Qt::AlignLeft, lane.subtitle(),
                  Colour::Muted);
        painter.save();
        painter.setClipRect(frame.area, Qt::IntersectClip);
        lane.paint(painter, frame);
        painter.restore();
    }
}

void paintMinimap(QPainter& painter, const TimelineScene& scene)
{
    const QRectF area = scene.minimapArea();
    drawRule(painter, area.top(), scene.size.width());
    drawLabel(painter, {12, area.center().y()}, Qt::AlignLeft, tr("Whole set"), Colour::Muted);
    const Scale scale = scene.minimapScale();
    const Histogram histogram = scene.overview ? scene.overview->histogram : Histogram();
    const auto tallest = std::max_element(histogram.counts.begin(), histogram.counts.end());
    painter.save();
    painter.setClipRect(area, Qt::IntersectClip);
    painter.setRenderHint(QPainter::Antialiasing, false);
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        if (histogram.counts[bin] > 0) {
            const double share = static_cast<double>(histogram.counts[bin]) / static_cast<double>(*tallest);
            const double height = 2 + share * (area.height() - 13);
            const double left = scale.xOf(histogram.edges[bin]);
            const double width = std::max((scale.xOf(histogram.edges[bin + 1]) - left) * 0.6, 1.5);
            painter.fillRect(QRectF(left, area.bottom() - 5 - height, std::round(width), height),
                             themeColour(Colour::Faint));
        }
    }
    const double left = std::clamp(scale.xOf(scene.view.from), area.left(), area.right() - 7);
    const double right = std::clamp(scale.xOf(scene.view.to), left + 4, area.right() - 3);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(themeColour(Colour::Accent, 0.2));
    painter.drawRoundedRect(QRectF(QPointF(left, area.top() + 3), QPointF(right, area.bottom() - 3)), 4, 4);
    painter.restore();
}

void paintSelection(QPainter& painter, const TimelineScene& scene)
{
    const QRectF plot = scene.plot();
    const double left = scene.scale().xOf(scene.selection->from);
    const QRectF band(left, plot.top(), std::max(scene.scale().xOf(scene.selection->to) - left, 2.0),
                      plot.height());
    // Dimming the rest shows the range even over solid columns.
    painter.fillRect(QRectF(plot.topLeft(), band.bottomLeft()).intersected(plot),
                     themeColour(Colour::Panel, 0.55));
    painter.fillRect(QRectF(band.topRight(), plot.bottomRight()).intersected(plot),
                     themeColour(Colour::Panel, 0.55));
    painter.setPen(themeColour(Colour::Accent));
    painter.setBrush(themeColour(Colour::Accent, 0.14));
    painter.drawRect(band.intersected(plot));
}

void paintTypedRange(QPainter& painter, const TimelineScene& scene)
{
    // The members at its ends lie inside the band.
    constexpr double margin = 2;
    const RangePreview& preview = *scene.typedRange;
    const Colour colour = preview.effect == RangeQuery::Effect::Removes ? Colour::Danger : Colour::Good;
    const QRectF plot = scene.plot();
    QRectF band = plot;
    if (preview.scores) {
        const auto xOf = [&](double score) {
            return scene.scale().xOf(std::clamp(score, scene.view.from, scene.view.to));
        };
        band.setLeft(xOf(preview.scores->from) - margin);
        band.setRight(xOf(preview.scores->to) + margin);
        painter.setPen(QPen(themeColour(colour), 1, Qt::DashLine));
        painter.setBrush(themeColour(colour, 0.13));
        painter.drawRect(band.intersected(plot));
    }
    drawPill(painter, {band.center().x(), plot.bottom() - 14}, preview.text(), colour, plot);
}

void paintMarker(QPainter& painter, const TimelineScene& scene, double score, const QString& name,
                 Colour colour, double labelX)
{
    const QRectF plot = scene.plot();
    const double x = scene.scale().xOf(score);
    if (scene.view.contains(score)) {
        painter.fillRect(QRectF(x - 0.75, axisHeight - 6, 1.5, plot.height() + 6), themeColour(colour));
        drawPill(painter, {labelX, axisHeight / 2}, markerText(scene, name, score), colour,
                 QRectF(plot.left(), 0, plot.width() - 3, axisHeight));
    }
}

void paintFocus(QPainter& painter, const TimelineScene& scene)
{
    const QPointF target = scene.placeOf(*scene.focus);
    const QPointF point = scene.focusOrigin + (target - scene.focusOrigin) * scene.focusProgress;
    const QRectF plot = scene.plot();
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(themeColour(Colour::Panel), 5));
    painter.drawEllipse(point, 7, 7);
    painter.setPen(QPen(themeColour(Colour::Text), 2));
    painter.drawEllipse(point, 7, 7);
    QString label =
        jsonJobLabel(scene.focus->member.name).value_or(previewText(scene.focus->member.name, 28));
    if (scene.focus->member.score < scene.view.from && target.x() <= plot.left() + 9) {
        label.prepend("← ");
    } else if (scene.focus->member.score > scene.view.to && target.x() >= plot.right() - 9) {
        label.append(" →");
    }
    drawPill(painter, point - QPointF(0, 20), label, Colour::Text, plot);
}

void paintPointer(QPainter& painter, const TimelineScene& scene)
{
    const std::optional<qsizetype> lane = scene.laneAt(*scene.pointer);
    if (!lane) {
        return;
    }
    const QRectF plot = scene.plot();
    const double x = scene.pointer->x();
    const std::optional<Pick> pick = scene.lanes[*lane]->pickAt(*scene.pointer, scene.frameOf(*lane));
    painter.fillRect(QRectF(x - 0.5, plot.top(), 1, plot.height()), themeColour(Colour::Muted, 0.7));
    drawPill(painter, {x, axisHeight / 2},
             pick ? pick->description : exactText(scene.scale().scoreAt(x), scene.codec), Colour::Muted,
             QRectF(3, 0, scene.size.width() - 6, axisHeight));
}

} // namespace

void TimelineScene::paint(QPainter& painter) const
{
    QPainterPath card;
    card.addRoundedRect(QRectF(QPointF(), size).adjusted(0.5, 0.5, -0.5, -0.5), cornerRadius, cornerRadius);
    // Antialiasing so large a shape is slow, and the border covers its edge.
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillPath(card, themeColour(Colour::Panel));
    painter.setRenderHint(QPainter::Antialiasing);
    paintAxis(painter, *this);
    paintLanes(painter, *this);
    if (showsMinimap()) {
        paintMinimap(painter, *this);
    }
    if (selection) {
        paintSelection(painter, *this);
    }
    for (qsizetype lane = 0; lane < lanes.size(); ++lane) {
        const LaneFrame frame = frameOf(lane);
        painter.save();
        painter.setClipRect(frame.area, Qt::IntersectClip);
        lanes[lane]->paintCaptions(painter, frame);
        painter.restore();
    }
    if (now) {
        paintMarker(painter, *this, *now, nowLabel, cutoff ? Colour::Muted : Colour::Text,
                    nowLabelX(*this, *now));
    }
    if (cutoff) {
        paintMarker(painter, *this, *cutoff, tr("cutoff"), Colour::Text, scale().xOf(*cutoff));
    }
    if (typedRange) {
        paintTypedRange(painter, *this);
    }
    if (focus) {
        paintFocus(painter, *this);
    }
    if (pointer) {
        paintPointer(painter, *this);
    }
    drawBorder(painter, QRectF(QPointF(), size), cornerRadius,
               themeColour(hasKeyboardFocus ? Colour::Accent : Colour::Line));
}

QRectF TimelineScene::plot() const
{
    return {titleWidth, axisHeight, std::max(size.width() - titleWidth - 1, 20.0),
            std::max(size.height() - axisHeight - (showsMinimap() ? minimapHeight : 4), 20.0)};
}

LaneFrame TimelineScene::frameOf(qsizetype lane) const
{
    constexpr double foldedHeight = 20;
    QRectF area = plot();
    double total = 0;
    double shared = area.height();
    for (const auto& each : lanes) {
        total += each->weight();
        shared -= each->weight() == 0 ? foldedHeight : 0;
    }
    const auto heightOf = [&](qsizetype index) {
        if (total == 0 || shared < foldedHeight) {
            return plot().height() / static_cast<double>(lanes.size());
        }
        return lanes[index]->weight() == 0 ? foldedHeight : shared * lanes[index]->weight() / total;
    };
    double top = area.top();
    for (qsizetype index = 0; index < lane; ++index) {
        top += heightOf(index);
    }
    area.setTop(std::round(top));
    area.setBottom(std::round(top + heightOf(lane)));
    return {area, scale(), codec, now};
}

std::optional<qsizetype> TimelineScene::laneAt(QPointF point) const
{
    for (qsizetype lane = 0; lane < lanes.size(); ++lane) {
        if (frameOf(lane).area.contains(point)) {
            return lane;
        }
    }
    return std::nullopt;
}

bool TimelineScene::showsMinimap() const
{
    return hasMinimap && size.height() >= minHeightWithMinimap;
}

QRectF TimelineScene::minimapArea() const
{
    return showsMinimap() ? QRectF(plot().bottomLeft(), QSizeF(plot().width(), minimapHeight)) : QRectF();
}

Scale TimelineScene::minimapScale() const
{
    return {overview ? overview->range : view, plot().left(), plot().width()};
}

QPointF TimelineScene::placeOf(const FocusMark& mark) const
{
    const QPointF place = lanes[mark.lane]->placeOf(mark.member, frameOf(mark.lane));
    return {std::clamp(place.x(), plot().left() + 9, plot().right() - 9), place.y()};
}

} // namespace scoreline::inline kit
