#pragma once

#include "models/keys/facts/key_facts.h"
#include "ui/kit/timeline/density_lane.h"

namespace scoreline::views {

/// Another key on the open key's axis. It may be in another unit.
class KeyLane : public Lane {
public:
    KeyLane(const KeyFacts& facts, const QByteArray& besideKey, ScoreCodec axis);

    /// `request` is in the axis's unit.
    [[nodiscard]] DensityRequest translated(DensityRequest request) const;
    [[nodiscard]] DensityLane& content() { return m_content; }
    [[nodiscard]] const QByteArray& key() const { return m_key; }
    [[nodiscard]] ScoreCodec codec() const { return m_codec; }

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    void paintCaptions(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

    [[nodiscard]] bool isAnimating() const override { return m_content.isAnimating(); }

private:
    [[nodiscard]] LaneFrame translated(LaneFrame frame) const;

    QByteArray m_key;
    ScoreCodec m_codec;
    /// This key's score units per unit of the axis.
    double m_factor;
    DensityLane m_content;
};

/// Past members are late in a queue, an expiration index or a set of leases, and ordinary elsewhere.
DensityLane::Style styleFor(const KeyFacts& facts);

} // namespace scoreline::views
