#pragma once

#include "ui/views/limiter/limiter_pane.h"
#include "ui/views/limiter/traffic_form.h"

namespace scoreline::views {

/// The traffic form for the open key. The view sends the traffic.
class TrafficPane : public LimiterPane {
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
