#pragma once

#include "models/limiters/limiter_comparison.h"
#include "ui/views/rate_window/traffic_form.h"
#include "ui/views/rate_window/window_pane.h"

namespace scoreline::inline kit {
class RowTable;
} // namespace scoreline::inline kit

namespace scoreline::views {

class ReplayPicture;

/// Describes traffic for the five limiters, and shows what each made of it. The view runs them.
class ComparePane : public WindowPane {
    Q_OBJECT

public:
    /// The picture has no parent until the view places it.
    ComparePane();

    [[nodiscard]] const TrafficForm& form() const { return *m_form; }
    [[nodiscard]] Result<std::optional<Span>> skew() const { return optionalSpan(*m_skew); }
    void present(const std::optional<limiters::LimiterComparison>& comparison);

    [[nodiscard]] QWidget* picture() const override;
    [[nodiscard]] std::optional<PaneAnswer> answer() const override;
    [[nodiscard]] std::optional<Details> details() const override;

protected:
    void targetChanged() override;

private:
    void showFigures();

    TrafficForm* m_form;
    QLineEdit* m_skew;
    ReplayPicture* m_picture;
    RowTable* m_table;
    std::optional<limiters::LimiterComparison> m_comparison;
};

} // namespace scoreline::views
