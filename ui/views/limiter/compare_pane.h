#pragma once

#include "models/limiters/traffic/limiter_comparison.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/limiter/limiter_pane.h"
#include "ui/views/limiter/replay_chart.h"
#include "ui/views/limiter/traffic_form.h"

namespace scoreline::views {

/// The traffic form and the results for the five limiters. The view runs the comparison.
class ComparePane : public LimiterPane {
    Q_OBJECT

public:
    /// The chart has no parent until the view places it.
    ComparePane();

    [[nodiscard]] const TrafficForm& form() const { return *m_form; }
    [[nodiscard]] Result<std::optional<Span>> skew() const { return optionalSpan(*m_skew); }
    void present(const std::optional<limiters::LimiterComparison>& comparison);

    [[nodiscard]] QWidget* chart() const override { return m_chart; }
    [[nodiscard]] std::optional<PaneSummary> answer() const override;
    [[nodiscard]] std::optional<Details> details() const override;

protected:
    void targetChanged() override;

private:
    void showResults();

    TrafficForm* m_form;
    QLineEdit* m_skew;
    ReplayChart* m_chart;
    RowTable* m_table;
    std::optional<limiters::LimiterComparison> m_comparison;
};

} // namespace scoreline::views
