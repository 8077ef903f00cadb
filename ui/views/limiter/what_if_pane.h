#pragma once

#include "models/limiters/sliding_log/request_replay.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/limiter/limiter_pane.h"
#include "ui/views/limiter/replay_chart.h"

namespace scoreline::views {

/// Replays the key's recorded requests under a rule that the user tries out. It only reads.
class WhatIfPane : public LimiterPane {
    Q_OBJECT

public:
    /// The chart has no parent until the view places it.
    explicit WhatIfPane(Session& session);

    [[nodiscard]] QWidget* chart() const override { return m_chart; }
    [[nodiscard]] std::optional<PaneSummary> answer() const override;
    [[nodiscard]] std::optional<Details> details() const override;

protected:
    void targetChanged() override;

private:
    Task<limiters::WhatIf> read();
    void showReplay(const Result<limiters::WhatIf>& replay);
    void showRequests();

    Session& m_session;
    QLineEdit* m_limit;
    QLineEdit* m_window;
    RowTable* m_table;
    ReplayChart* m_chart;
    std::optional<limiters::WhatIf> m_replay;
    std::optional<Error> m_problem;
    Poller m_poller;
};

} // namespace scoreline::views
