#include "ui/views/limiter/replay_chart.h"

#include "models/base/values/number_text.h"
#include "models/keys/timeline/axis.h"
#include "ui/kit/widgets/accessible_chart.h"
#include "ui/views/limiter/limiter_marks.h"

#include <QPainterPath>

namespace scoreline::views {

using namespace limiters;

namespace {

constexpr double axisHeight = 24;
constexpr double titleWidth = 132;
constexpr double figureWidth = 58;
constexpr double tickSpacing = 70;
constexpr double minRowHeight = 22;
/// From this height on, a lane has room for a line of text as well.
constexpr double roomyRowHeight = 50;
constexpr double markSpacing = 15;

ScoreRange rangeOf(const ReplayScene& scene)
{
    ScoreRange range{infiniteScore, -infiniteScore};
    for (const ReplayRow& row : scene.rows) {
        if (!row.replay.verdicts.isEmpty()) {
            range = {std::min(range.from, row.replay.verdicts.first().at),
                     std::max(range.to, row.replay.verdicts.last().at)};
        }
    }
    if (range.from > range.to) {
        range = {scene.origin, scene.origin};
    }
    const double margin = std::max(range.width() * 0.06, scene.width * 0.01);
    return {range.from - margin, range.to + margin};
}

struct Cluster {
    double x = 0;
    qint64 count = 0;
};

/// Overlapping marks are drawn as one, with their count.
QList<Cluster> clustersOf(const RequestReplay& replay, bool admitted, const Scale& scale, double spacing)
{
    QList<Cluster> clusters;
    for (const RequestVerdict& verdict : replay.verdicts) {
        const double x = scale.xOf(verdict.at);
        if (verdict.admitted != admitted) {
            continue;
        }
        if (clusters.isEmpty() || x - clusters.last().x >= spacing) {
            clusters.append({x, 0});
        }
        ++clusters.last().count;
    }
    return clusters;
}

void paintMarks(QPainter& painter, const ReplayRow& row, const LaneFrame& frame, const QRectF& worst,
                Colour worstInk)
{
    const bool isRoomy = frame.area.height() >= roomyRowHeight;
    const double dotY = frame.area.center().y() - (isRoomy ? -1 : 3);
    const double crossY = std::min(dotY + 16, frame.area.bottom() - 5);
    for (const Cluster& denials : clustersOf(row.replay, false, frame.scale, 5)) {
        drawCross(painter, {denials.x, crossY}, Colour::Danger);
    }
    const double spacing = row.replay.admitted() > 200 ? 2.4 * markSpacing : markSpacing;
    for (const Cluster& cluster : clustersOf(row.replay, true, frame.scale, spacing)) {
        const Colour colour =
            cluster.x >= worst.left() && cluster.x <= worst.right() ? worstInk : Colour::Muted;
        if (cluster.count == 1) {
            drawDot(painter, {cluster.x, dotY}, 4.5, themeColour(colour));
            continue;
        }
        const QString number = compactCountText(cluster.count);
        QRectF plate(0, 0, std::max(labelWidth(number, Font::SmallStrong) + 5, 14.0), 14);
        plate.moveCenter({cluster.x, dotY});
        painter.setPen(Qt::NoPen);
        painter.setBrush(themeColour(colour));
        painter.drawRoundedRect(plate, 7, 7);
        drawLabel(painter, plate.center(), Qt::AlignHCenter, number, Colour::Panel, Font::SmallStrong);
    }
}

void paintRow(QPainter& painter, const ReplayScene& scene, const ReplayRow& row, const LaneFrame& frame)
{
    const QRectF& area = frame.area;
    const bool isRoomy = area.height() >= roomyRowHeight;
    const bool hasTwoLines = area.height() >= 36 && row.placeholder.isEmpty();
    const double titleY = area.center().y() - (hasTwoLines ? 8 : 0);
    painter.fillRect(QRectF(0, area.top(), area.right() + figureWidth, 1), themeColour(Colour::Line));
    drawLabel(painter, {12, titleY}, Qt::AlignLeft, row.title, Colour::Text, Font::SmallStrong);
    if (!row.placeholder.isEmpty()) {
        drawLabel(painter, {area.left() + 8, area.center().y()}, Qt::AlignLeft, row.placeholder,
                  Colour::Muted);
        return;
    }
    if (hasTwoLines) {
        drawLabel(painter, {12, titleY + 15}, Qt::AlignLeft,
                  tr("%1 of %2").arg(countText(row.replay.admitted()), countText(row.replay.verdicts.size())),
                  Colour::Muted);
    }
    const WorstWindow worst = row.replay.worstWindow(scene.width);
    const bool exceeds = worst.count > scene.limit;
    const Colour colour = exceeds ? Colour::Warning : Colour::Accent;
    drawLabel(painter, {area.right() + figureWidth - 12, area.center().y()}, Qt::AlignRight,
              (exceeds ? "▲ " : "") + compactCountText(worst.count), exceeds ? Colour::Warning : Colour::Text,
              Font::Strong);

    painter.save();
    painter.setClipRect(area, Qt::IntersectClip);
    if (row.showsResets) {
        paintResets(painter, frame, scene.width);
    }
    const QRectF band(QPointF(frame.scale.xOf(worst.span.from) - 11, area.top() + 3),
                      QPointF(frame.scale.xOf(worst.span.to) + 11, area.bottom() - 2));
    if (worst.count > 0) {
        painter.setPen(QPen(themeColour(colour, 0.5), 1));
        painter.setBrush(themeColour(colour, 0.1));
        painter.drawRoundedRect(band, 5, 5);
    }
    if (worst.count > 0 && isRoomy) {
        const QString text = worstWindowText(worst, scene.codec);
        const double x = std::min(band.left() + 6, area.right() - labelWidth(text, Font::SmallStrong) - 4);
        drawLabel(painter, {x, area.top() + 12}, Qt::AlignLeft, text, colour, Font::SmallStrong);
    }
    paintMarks(painter, row, frame, band, colour);
    painter.restore();
}

void paintAxis(QPainter& painter, const ReplayScene& scene, const Scale& scale, const QRectF& plot)
{
    drawLabel(painter, {12, axisHeight / 2}, Qt::AlignLeft, scene.caption, Colour::Muted);
    drawLabel(painter, {plot.right() + figureWidth - 12, axisHeight / 2}, Qt::AlignRight, tr("worst"),
              Colour::Muted);
    for (const Tick& tick : relativeTicks(scale.range, scene.origin, scene.codec,
                                          static_cast<int>(plot.width() / tickSpacing))) {
        const double x = scale.xOf(tick.score);
        painter.fillRect(QRectF(x - 0.5, plot.top(), 1, plot.height()), themeColour(Colour::Line, 0.6));
        if (x + labelWidth(tick.label) / 2 < plot.right() + 8) {
            drawLabel(painter, {x, axisHeight / 2}, Qt::AlignHCenter,
                      tick.score == scene.origin ? "0" : tick.label, Colour::Muted);
        }
    }
}

} // namespace

ReplayChart::ReplayChart(const QString& name, const QString& accessibleName)
{
    setObjectName(name);
    presentAsChart(*this, [this] { return accessibleDescription(); });
    setAccessibleName(accessibleName);
    setToolTip(tr("Dots are admitted requests, and crosses are denied ones. The box marks the window with "
                  "the most admitted requests."));
    setMinimumHeight(static_cast<int>(axisHeight + 5 * minRowHeight + 4));
}

void ReplayChart::present(const ReplayScene& scene)
{
    m_scene = scene;
    m_text.clear();
    QStringList lines;
    for (const ReplayRow& row : scene.rows) {
        const QString worst = worstWindowText(row.replay.worstWindow(scene.width), scene.codec);
        lines.append(tr("%1: %2").arg(row.title, row.placeholder.isEmpty() ? worst : row.placeholder));
    }
    setAccessibleDescription(lines.join(u'\n'));
    update();
}

void ReplayChart::showMessage(const QString& text)
{
    m_scene = {};
    m_text = text;
    setAccessibleDescription(text);
    update();
}

void ReplayChart::paintEvent(QPaintEvent* /*event*/)
{
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    QPainterPath card;
    card.addRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 8, 8);
    painter.fillPath(card, themeColour(Colour::Panel));
    if (m_scene.rows.isEmpty()) {
        const int margin = std::max((width() - 460) / 2, 20);
        painter.setPen(themeColour(Colour::Muted));
        painter.drawText(rect().adjusted(margin, 0, -margin, 0), Qt::AlignCenter | Qt::TextWordWrap, m_text);
    } else {
        const QRectF plot(titleWidth, axisHeight, std::max(width() - titleWidth - figureWidth, 20.0),
                          height() - axisHeight - 2);
        const Scale scale{rangeOf(m_scene), plot.left(), plot.width()};
        paintAxis(painter, m_scene, scale, plot);
        const double rowHeight = std::floor(plot.height() / static_cast<double>(m_scene.rows.size()));
        QRectF area(plot.topLeft(), QSizeF(plot.width(), rowHeight));
        for (const ReplayRow& row : std::as_const(m_scene.rows)) {
            paintRow(painter, m_scene, row, {area, scale, m_scene.codec, std::nullopt});
            area.translate(0, rowHeight);
        }
    }
    painter.strokePath(card, themeColour(Colour::Line));
}

} // namespace scoreline::views
