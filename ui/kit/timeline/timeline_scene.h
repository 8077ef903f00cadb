#pragma once

#include "models/keys/console/range_preview.h"
#include "models/keys/timeline/density.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::inline kit {

/// The member that the user has selected.
struct FocusMark {
    qsizetype lane = 0;
    Member member;
    bool operator==(const FocusMark&) const = default;
};

/// One frame of a timeline: what is in it, where each part lies, and how it is painted.
struct TimelineScene {
    void paint(QPainter& painter) const;

    /// The lanes' common area, without the titles, the axis and the minimap.
    [[nodiscard]] QRectF plot() const;
    [[nodiscard]] Scale scale() const { return {view, plot().left(), plot().width()}; }
    [[nodiscard]] LaneFrame frameOf(qsizetype lane) const;
    [[nodiscard]] std::optional<qsizetype> laneAt(QPointF point) const;
    [[nodiscard]] bool showsMinimap() const;
    /// Empty if there is no minimap.
    [[nodiscard]] QRectF minimapArea() const;
    [[nodiscard]] Scale minimapScale() const;
    [[nodiscard]] QPointF placeOf(const FocusMark& mark) const;

    QSizeF size;
    /// Owned by the view.
    QList<Lane*> lanes;
    ScoreCodec codec;
    ScoreRange view;
    std::optional<double> now;
    std::optional<double> cutoff;
    /// The ticks are relative to the current time.
    bool relativeAxis = false;
    double titleWidth = 92;
    /// On the marker of the current time.
    QString nowLabel = tr("now");
    bool hasMinimap = true;
    /// The whole set, for the minimap.
    std::optional<Density> overview;
    std::optional<ScoreRange> selection;
    /// Of the command that is being typed in the console.
    std::optional<RangePreview> typedRange;
    std::optional<FocusMark> focus;
    /// While the focus mark animates to a new position: its start point and its progress.
    QPointF focusOrigin;
    double focusProgress = 1;
    std::optional<QPointF> pointer;
    bool hasKeyboardFocus = false;
};

} // namespace scoreline::inline kit
