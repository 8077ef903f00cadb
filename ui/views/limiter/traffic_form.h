#pragma once

#include "models/limiters/traffic/traffic_plan.h"

#include <QWidget>

class QComboBox;
class QGridLayout;
class QLineEdit;
class QPushButton;

namespace scoreline::views {

/// The traffic options and the start button. An empty field shows its default as a placeholder.
class TrafficForm : public QWidget {
    Q_OBJECT

public:
    TrafficForm(limiters::TrafficClock clock, limiters::TrafficShape shape, QPushButton* start);

    void addField(const QString& label, QWidget* field);
    void setRule(const std::optional<limiters::LimiterRule>& rule);
    [[nodiscard]] Result<limiters::TrafficPlan> plan() const;

    [[nodiscard]] QPushButton& startButton() const { return *m_start; }

signals:
    void edited();
    void submitted();

private:
    [[nodiscard]] limiters::TrafficShape shape() const;
    void showDefaults();

    QPushButton* m_start;
    limiters::TrafficClock m_clock;
    std::optional<limiters::LimiterRule> m_rule;
    QGridLayout* m_grid;
    int m_fieldCount = 0;
    QComboBox* m_shape;
    QLineEdit* m_requests;
    QLineEdit* m_length;
    QLineEdit* m_connections;
    QLineEdit* m_seed;
};

/// nullopt for an empty field.
Result<std::optional<Span>> optionalSpan(const QLineEdit& field);
/// Formats a length in a plan's unit as the user would type it.
QString typedLength(double length, ScoreCodec codec);

} // namespace scoreline::views
