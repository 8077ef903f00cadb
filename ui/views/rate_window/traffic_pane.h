#pragma once

#include "ui/views/rate_window/traffic_form.h"
#include "ui/views/rate_window/window_pane.h"

namespace scoreline::views {

/// Describes traffic for the open key. The view sends it.
class TrafficPane : public WindowPane {
    Q_OBJECT

public:
    TrafficPane();

    [[nodiscard]] const TrafficForm& form() const { return *m_form; }

protected:
    void targetChanged() override;

private:
    void describe();

    TrafficForm* m_form;
    QLabel* m_description;
};

} // namespace scoreline::views
