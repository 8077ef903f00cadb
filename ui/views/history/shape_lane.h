#pragma once

#include "models/history/shape.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// A shape's columns, parted at its own now.
class ShapeLane : public Lane {
public:
    /// A lane with a `momentName` draws its own now line under that name.
    ShapeLane(QString title, QString momentName);

    /// `emptyText` stands in for a shape that is missing.
    void show(const std::optional<history::Shape>& shape, const QString& emptyText);
    /// The members per unit of score that fill the lane. Lanes that share it can be compared.
    void setFullDensity(double density) { m_fullDensity = density; }
    void setPastIsOverdue(bool overdue) { m_pastInk = overdue ? Ink::Warning : Ink::Faint; }

    [[nodiscard]] const std::optional<history::Shape>& shape() const { return m_shape; }
    /// Of its fullest column.
    [[nodiscard]] double highestDensity() const;

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    QString m_momentName;
    std::optional<history::Shape> m_shape;
    QString m_emptyText;
    double m_fullDensity = 1;
    Ink m_pastInk = Ink::Faint;
};

} // namespace scoreline::views
