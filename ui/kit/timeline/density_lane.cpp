#include "ui/kit/timeline/density_lane.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/timeline/job_label.h"
#include "ui/kit/timeline/flat_fill.h"

namespace scoreline::inline kit {
namespace {

constexpr double captionHeight = 24;
constexpr double minHeightForCaptions = 16;
/// Room for the count to the left of a cluster of dots.
constexpr double clusterCountWidth = 30;
constexpr double markRowHeight = 22;
constexpr double markRadius = 4.5;
constexpr double labelGap = 9;
constexpr double pickRadius = 9;
constexpr double cutoffTint = 0.08;
constexpr double maxLabelWidth = 170;
/// Keeps a lone member from looking like a peak.
constexpr qint64 minScaleCount = 3;

QString nameLabel(const QByteArray& name)
{
    const QFontMetricsF metrics(themeFont(Font::Small));
    if (const std::optional<QString> label = jsonJobLabel(name)) {
        return metrics.elidedText(*label, Qt::ElideMiddle, maxLabelWidth);
    }
    const QString text = name.isEmpty() ? QStringLiteral("\"\"") : displayText(name.left(80));
    return metrics.elidedText(text, Qt::ElideRight, maxLabelWidth);
}

/// A short plain score is easier to read here than off the axis.
QString markLabel(const Member& member, ScoreCodec codec)
{
    constexpr qsizetype maxScoreLength = 6;
    const QByteArray score = scoreText(member.score);
    const bool showsScore =
        !codec.isTime() && score.size() <= maxScoreLength && !member.name.endsWith(':' + score);
    return nameLabel(member.name) + (showsScore ? " · " + QString::fromLatin1(score) : QString());
}

/// Draws to the left of the cluster's first dot, or else to the right of its last.
void drawClusterCount(QPainter& painter, qint64 count, QPointF firstDot, double lastX, const QRectF& area)
{
    const QString text = tr("%1×").arg(count);
    const bool fitsLeft = firstDot.x() - labelGap - labelWidth(text, Font::SmallStrong) >= area.left();
    drawLabel(painter, {fitsLeft ? firstDot.x() - labelGap : lastX + labelGap, firstDot.y() - 2},
              fitsLeft ? Qt::AlignRight : Qt::AlignLeft, text, Colour::Muted, Font::SmallStrong);
}

QString offScreenText(const QString& form, qint64 count, const QString& infiniteForm, qint64 infinite)
{
    QStringList parts;
    if (count > infinite) {
        parts.append(form.arg(countText(count - infinite)));
    }
    if (infinite > 0) {
        parts.append(infiniteForm.arg(countText(infinite)));
    }
    return parts.join(", ");
}

} // namespace

void DensityLane::clear()
{
    setDensity({});
    setSubtitle({});
    setCaption({});
}

void DensityLane::setDensity(Density density)
{
    DensityChanges changes = DensityChanges::between(m_density, density);
    // A read that finds no changes does not interrupt the fade-out of the previous ones.
    if (!changes.isEmpty() || density.step != m_density.step) {
        m_changes = std::move(changes);
    }
    m_density = std::move(density);
}

void DensityLane::paint(QPainter& painter, const LaneFrame& frame) const
{
    if (m_cutoff) {
        QRectF tinted = frame.area;
        tinted.setRight(std::max(frame.scale.xOf(*m_cutoff), tinted.left()));
        painter.setRenderHint(QPainter::Antialiasing, false);
        painter.fillRect(tinted, themeColour(m_style.before, cutoffTint));
        painter.setRenderHint(QPainter::Antialiasing);
    }
    const double fading = m_changes.outgoing ? m_changes.strength() : 0;
    const auto paintDensity = [&](const Density& density, double opacity) {
        painter.setOpacity(opacity);
        paintColumns(painter, density, frame);
        paintMarks(painter, density, frame);
    };
    if (fading > 0) {
        paintDensity(*m_changes.outgoing, fading);
    }
    paintDensity(m_density, 1 - fading);
    painter.setOpacity(1);
    paintPulses(painter, frame);
}

std::optional<Pick> DensityLane::pickAt(QPointF point, const LaneFrame& frame) const
{
    for (const PlacedMark& mark : placeMarks(m_density, frame)) {
        QRectF target(mark.point.x() - pickRadius, mark.point.y() - pickRadius, 2 * pickRadius,
                      2 * pickRadius);
        const double reach = labelWidth(mark.label);
        target.adjust(mark.labelOnLeft ? -reach : 0, 0, mark.labelOnLeft ? 0 : reach, 0);
        if (target.contains(point)) {
            return pickOf(mark.member, frame.codec);
        }
    }
    const QList<double>& edges = m_density.histogram.edges;
    const qsizetype bin =
        std::upper_bound(edges.begin(), edges.end(), frame.scale.scoreAt(point.x())) - edges.begin() - 1;
    const qint64 count = m_density.histogram.counts.value(bin);
    if (count == 0) {
        return std::nullopt;
    }
    return Pick{.range = ScoreRange{edges[bin], std::nextafter(edges[bin + 1], edges[bin])},
                .description = tr("%1 in %2 from %3")
                                   .arg(countText(count), frame.codec.lengthText(edges[bin + 1] - edges[bin]),
                                        exactText(edges[bin], frame.codec))};
}

QPointF DensityLane::placeOf(const Member& member, const LaneFrame& frame) const
{
    for (const PlacedMark& mark : placeMarks(m_density, frame)) {
        if (mark.member == member) {
            return mark.point;
        }
    }
    return Lane::placeOf(member, frame);
}

QList<DensityLane::PlacedMark> DensityLane::placeMarks(const Density& density, const LaneFrame& frame) const
{
    const double room = frame.area.height() - captionHeight;
    // The few members of a small set stand in the middle of the lane.
    const auto mostRows = static_cast<int>(std::clamp<qint64>(density.total, 3, 12));
    const int rows = m_style.crosses ? 1 : std::clamp(static_cast<int>(room / markRowHeight), 1, mostRows);
    const double bottom =
        rows == 1 ? frame.area.center().y() : frame.area.bottom() - (room - (rows - 1) * markRowHeight) / 2;
    QList<double> takenUntil(rows, -infiniteScore);
    QList<PlacedMark> placed;
    qint64 rank = density.histogram.below;
    for (const Member& member : density.marks) {
        PlacedMark mark{member,
                        {frame.scale.xOf(member.score), 0},
                        m_style.crosses ? QString() : markLabel(member, frame.codec)};
        const double reach = labelWidth(mark.label) + labelGap;
        // A running clock's line passes over the labels, but one that stands still would hide them for good.
        const bool crossesNow = !frame.codec.isTime() && frame.now >= member.score &&
                                mark.point.x() + reach > frame.scale.xOf(*frame.now) &&
                                mark.point.x() - reach > frame.area.left();
        mark.labelOnLeft = crossesNow || mark.point.x() + reach > frame.area.right();
        const double start = mark.point.x() - (mark.labelOnLeft ? reach : markRadius);
        // Each mark tries the row of its rank first, so that marks keep their rows while the view moves.
        qsizetype chosen = rank++ % rows;
        for (int tried = 0; tried < rows && takenUntil[chosen] > start; ++tried) {
            chosen = (chosen + 1) % rows;
        }
        mark.isCrowdedOut =
            !m_style.crosses && (takenUntil[chosen] > start || (rows == 1 && density.marks.size() > 1));
        if (mark.isCrowdedOut || !frame.scale.range.contains(member.score)) {
            mark.label.clear();
        } else {
            takenUntil[chosen] = mark.point.x() + (mark.labelOnLeft ? 0 : reach) + labelGap;
        }
        mark.point.setY(mark.isCrowdedOut ? frame.area.bottom() - markRadius - 1
                                          : bottom - static_cast<double>(chosen) * markRowHeight);
        placed.append(mark);
    }
    return placed;
}

Colour DensityLane::colourAt(double score, const LaneFrame& frame) const
{
    const std::optional<double> split = m_cutoff ? m_cutoff : frame.now;
    return split && score <= *split ? m_style.before : m_style.after;
}

void DensityLane::paintColumns(QPainter& painter, const Density& density, const LaneFrame& frame) const
{
    const Histogram& histogram = density.histogram;
    const auto isInView = [&](ScoreRange column) {
        return column.to > frame.scale.range.from && column.from < frame.scale.range.to;
    };
    qint64 tallest = minScaleCount;
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        tallest = std::max(
            tallest, isInView({histogram.edges[bin], histogram.edges[bin + 1]}) ? histogram.counts[bin] : 0);
    }
    const auto scaled = [this](qint64 count) {
        return m_isLogarithmic ? std::log1p(static_cast<double>(count)) : static_cast<double>(count);
    };
    const double room = frame.area.height() - std::min(captionHeight, frame.area.height() / 2.6);
    const auto yOf = [&](qint64 count) {
        return frame.area.bottom() - (count == 0 ? 0 : std::max(room * scaled(count) / scaled(tallest), 2.0));
    };
    const auto fill = [&](ScoreRange column, qint64 low, qint64 high, const QColor& colour) {
        if (high > low && isInView(column)) {
            // Clipped manually, because SVG output ignores the painter's clip.
            const double left = std::max(frame.scale.xOf(column.from), frame.area.left());
            const double width = frame.scale.xOf(column.to) - left;
            fillColumn(painter,
                       QRectF(left, yOf(high), width - std::min(width * 0.35, 2.0),
                              std::max(yOf(low) - yOf(high), 2.0)),
                       colour);
        }
    };
    for (qsizetype bin = 0; bin < histogram.counts.size(); ++bin) {
        const ScoreRange column{histogram.edges[bin], histogram.edges[bin + 1]};
        fill(column, 0, histogram.counts[bin],
             themeColour(colourAt(std::midpoint(column.from, column.to), frame)));
    }
    // A column's gain is highlighted, and its loss fades out as a shadow.
    const double strength = m_changes.strength();
    for (const DensityChanges::Column& column :
         strength > 0 ? m_changes.columns : QList<DensityChanges::Column>()) {
        const double middle = std::midpoint(column.range.from, column.range.to);
        const QColor ground =
            blended(themeColour(m_style.before), m_cutoff && middle <= *m_cutoff ? cutoffTint : 0);
        fill(column.range, column.before, column.after,
             blended(themeColour(Colour::Text), strength * 0.8, themeColour(colourAt(middle, frame))));
        fill(column.range, column.after, column.before,
             blended(themeColour(Colour::Faint), strength, ground));
    }
}

void DensityLane::paintPulses(QPainter& painter, const LaneFrame& frame) const
{
    const double strength = m_changes.strength();
    painter.setBrush(Qt::NoBrush);
    for (const Member& member : strength > 0 ? m_changes.arrived + m_changes.departed : QList<Member>()) {
        const bool arrives = m_changes.arrived.contains(member);
        const double radius = markRadius + 10 * (arrives ? strength : 1 - strength);
        painter.setPen(QPen(themeColour(arrives ? Colour::Good : Colour::Muted, strength), 2,
                            arrives ? Qt::SolidLine : Qt::DotLine));
        painter.drawEllipse(placeOf(member, frame), radius, radius);
    }
}

void DensityLane::paintMarks(QPainter& painter, const Density& density, const LaneFrame& frame) const
{
    const QList<PlacedMark> marks = placeMarks(density, frame);
    if (m_style.crosses) {
        for (const PlacedMark& mark : marks) {
            drawCross(painter, mark.point, m_style.before);
        }
        return;
    }
    for (const PlacedMark& mark : marks) {
        painter.setPen(themeColour(colourAt(mark.member.score, frame), 0.35));
        painter.drawLine(mark.point, QPointF(mark.point.x(), frame.area.bottom()));
    }
    for (const PlacedMark& mark : marks) {
        drawDot(painter, mark.point, markRadius, themeColour(colourAt(mark.member.score, frame)));
        drawLabel(painter, mark.point + QPointF(mark.labelOnLeft ? -labelGap : labelGap, 0),
                  mark.labelOnLeft ? Qt::AlignRight : Qt::AlignLeft, mark.label, Colour::Text);
    }
    // Overlapping dots are labelled with their count.
    for (qsizetype first = 0; first < marks.size();) {
        qsizetype end = first + 1;
        qint64 count = marks[first].isCrowdedOut ? 1 : 0;
        // A cluster absorbs its near neighbours, whose own count would be drawn over it.
        const auto isNear = [&] {
            return marks[end].point.x() - marks[first].point.x() <
                   (count > 1 ? clusterCountWidth : 2 * markRadius);
        };
        for (; count > 0 && end < marks.size() && isNear(); ++end) {
            count += marks[end].isCrowdedOut ? 1 : 0;
        }
        if (count > 1) {
            drawClusterCount(painter, count, marks[first].point, marks[end - 1].point.x(), frame.area);
        }
        first = end;
    }
}

void DensityLane::paintCaptions(QPainter& painter, const LaneFrame& frame) const
{
    if (frame.area.height() < minHeightForCaptions) {
        return;
    }
    // A short lane's captions move up, to stay clear of its marks.
    const double y = frame.area.top() + std::clamp(frame.area.height() / 3.6, 8.0, captionHeight / 2);
    const QString earlier = offScreenText(tr("%1 earlier"), m_density.countBefore(frame.scale.range.from),
                                          tr("%1 at −∞"), m_density.atMinusInfinity);
    const QString later =
        offScreenText(tr("%1 later"), m_density.total - m_density.countBefore(frame.scale.range.to),
                      tr("%1 at +∞"), m_density.atInfinity);
    double freeFrom = frame.area.left() + 8;
    double freeTo = frame.area.right() - 8;
    // Drawn on a background, because a short lane's columns reach this high.
    const auto drawOffScreenCount = [&](double left, const QString& text) {
        painter.fillRect(QRectF(left - 3, y - 7, labelWidth(text) + 6, 14), themeColour(Colour::Panel, 0.85));
        drawLabel(painter, {left, y}, Qt::AlignLeft, text, Colour::Muted);
    };
    if (!earlier.isEmpty()) {
        drawOffScreenCount(freeFrom, "← " + earlier);
        freeFrom += labelWidth(earlier) + 30;
    }
    if (!later.isEmpty()) {
        drawOffScreenCount(freeTo - labelWidth(later + " →"), later + " →");
        freeTo -= labelWidth(later) + 30;
    }
    const std::optional<double> split = m_cutoff ? m_cutoff : frame.now;
    const double right = split ? std::min(frame.scale.xOf(*split) - 8, freeTo) : 0;
    if (right - labelWidth(m_caption, Font::SmallStrong) >= freeFrom) {
        drawLabel(painter, {right, y}, Qt::AlignRight, m_caption, m_style.before, Font::SmallStrong);
    }
}

} // namespace scoreline::inline kit
