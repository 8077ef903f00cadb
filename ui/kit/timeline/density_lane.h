#pragma once

#include "ui/kit/timeline/density_changes.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::inline kit {

/// A set as columns of counts, or as labelled marks where few members are in sight.
class DensityLane : public Lane {
public:
    /// The most members that are drawn one by one.
    static constexpr qint64 mostMarks = 40;

    struct Style {
        Ink before = Ink::Accent;
        Ink after = Ink::Accent;
        /// Marks are crosses, and have no labels.
        bool crosses = false;
    };

    DensityLane(const QString& title, int weight, Style style) : Lane(title, weight), m_style(style) {}

    /// What differs from the last one is shown for a moment.
    void setDensity(Density density);
    /// Forgets all that was read, so that no figure of one key is shown for the next.
    void clear();
    void setStyle(Style style) { m_style = style; }
    void setLogarithmic(bool logarithmic) { m_isLogarithmic = logarithmic; }
    /// Colours change at this score and not at now, and the part before it is tinted.
    void setCutoff(std::optional<double> cutoff) { m_cutoff = cutoff; }
    /// Names the part before now or the cutoff: "1,204 overdue".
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
        /// It found no free row, and lies on the lane's floor.
        bool isCrowdedOut = false;
    };

    [[nodiscard]] QList<PlacedMark> placeMarks(const Density& density, const LaneFrame& frame) const;
    [[nodiscard]] Ink inkAt(double score, const LaneFrame& frame) const;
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
