#pragma once

#include "models/history/shape.h"
#include "ui/kit/timeline/lane.h"

namespace scoreline::views {

/// Draws a shape's columns, split at the time it was taken.
class ShapeLane : public Lane {
public:
    /// A lane with a `momentName` draws its own now line under that name.
    ShapeLane(QString title, QString momentName);

    /// `emptyText` is shown if there is no shape.
    void show(const std::optional<history::Shape>& shape, const QString& emptyText);
    /// The density (members per score unit) drawn at full height. Lanes that share it can be compared.
    void setFullDensity(double density) { m_fullDensity = density; }
    void setPastIsOverdue(bool overdue) { m_pastInk = overdue ? Colour::Warning : Colour::Faint; }

    [[nodiscard]] const std::optional<history::Shape>& shape() const { return m_shape; }
    /// The density of its tallest column.
    [[nodiscard]] double highestDensity() const;

    void paint(QPainter& painter, const LaneFrame& frame) const override;
    [[nodiscard]] std::optional<Pick> pickAt(QPointF point, const LaneFrame& frame) const override;

private:
    QString m_momentName;
    std::optional<history::Shape> m_shape;
    QString m_emptyText;
    double m_fullDensity = 1;
    Colour m_pastInk = Colour::Faint;
};

} // namespace scoreline::views
