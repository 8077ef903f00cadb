#pragma once

#include "ui/window/traffic_form.h"
#include "ui/window/window_pane.h"

namespace scoreline {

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

} // namespace scoreline
