#pragma once

#include "models/limiters/traffic_plan.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLineEdit;
class QPushButton;

namespace scoreline::views {

/// The fields that describe traffic, and the button that starts it. An empty field shows what it stands for.
class TrafficForm : public QWidget {
    Q_OBJECT

public:
    TrafficForm(limiters::TrafficClock clock, limiters::TrafficShape shape, QPushButton* start);

    void addField(const QString& label, QWidget* field);
    void setRule(const std::optional<limiters::WindowRule>& rule);
    [[nodiscard]] Result<limiters::TrafficPlan> plan() const;

signals:
    void edited();
    void submitted();

private:
    [[nodiscard]] limiters::TrafficShape shape() const;
    void showDefaults();

    limiters::TrafficClock m_clock;
    std::optional<limiters::WindowRule> m_rule;
    QGridLayout* m_grid;
    int m_fieldCount = 0;
    QComboBox* m_shape;
    QLineEdit* m_requests;
    QLineEdit* m_length;
    QLineEdit* m_connections;
    QLineEdit* m_seed;
};

/// Nothing for an empty field.
Result<std::optional<Span>> optionalSpan(const QLineEdit& field);
/// A length in the unit of a plan, as it would be typed.
QString typedLength(double length, ScoreCodec codec);

} // namespace scoreline::views
