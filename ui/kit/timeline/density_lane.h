#pragma once

#include "ui/kit/timeline/density_changes.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::inline kit {

/// Draws a set as a histogram, or as labelled marks when few members are visible.
class DensityLane : public Lane {
public:
    /// The maximum number of members that are drawn individually.
    static constexpr qint64 maxMarks = 40;

    struct Style {
        Colour before = Colour::Accent;
        Colour after = Colour::Accent;
        /// Marks are crosses, and have no labels.
        bool crosses = false;
    };

    DensityLane(const QString& title, int weight, Style style) : Lane(title, weight), m_style(style) {}

    /// Differences from the previous density are highlighted briefly.
    void setDensity(Density density);
    /// Clears all data, so that one key's figures are never shown for the next.
    void clear();
    void setStyle(Style style) { m_style = style; }
    void setLogarithmic(bool logarithmic) { m_isLogarithmic = logarithmic; }
    /// Colours change at this score instead of at the current time, and the part before it is tinted.
    void setCutoff(std::optional<double> cutoff) { m_cutoff = cutoff; }
    /// Labels the part before the current time or the cutoff: "1,204 overdue".
    void setCaption(const QString& caption) { m_caption = caption; }
    [[nodiscard]] const Density& density() const { return m_density; }

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    void paintCaptions(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;
    [[nodiscard]] QPointF placeOf(const Member& member, const LaneFrame& frame) const override;

    [[nodiscard]] bool isAnimating() const override { return m_changes.strength() > 0; }
    [[nodiscard]] const DensityChanges& changes() const { return m_changes; }

private:
    struct PlacedMark {
        Member member;
        QPointF point;
        /// Empty where there is no room.
        QString label;
        bool labelOnLeft = false;
        /// No row was free, so the mark is drawn at the bottom of the lane.
        bool isCrowdedOut = false;
    };

    [[nodiscard]] QList<PlacedMark> placeMarks(const Density& density, const LaneFrame& frame) const;
    [[nodiscard]] Colour colourAt(double score, const LaneFrame& frame) const;
    void paintColumns(QPainter& painter, const Density& density, const LaneFrame& frame) const;
    void paintMarks(QPainter& painter, const Density& density, const LaneFrame& frame) const;
    void paintPulses(QPainter& painter, const LaneFrame& frame) const;

    Style m_style;
    Density m_density;
    DensityChanges m_changes;
    std::optional<double> m_cutoff;
    QString m_caption;
    bool m_isLogarithmic = false;
};

} // namespace scoreline::inline kit
