#pragma once

#include "models/timeline/member_page.h"
#include "ui/view/key_view.h"
#include "ui/window/window_lanes.h"

namespace scoreline {

class RowTable;
class TimelineCanvas;

/// The Rate window tab: how much of the limit is used, when the next request gets in, and a button to try.
class RateWindowView : public KeyView {
    Q_OBJECT

public:
    explicit RateWindowView(const ViewContext& context);

protected:
    void keyOpened() override;
    void factsUpdated(const KeyFacts& before) override;

private:
    struct Reading {
        WindowStatus status;
        MemberPage page;
    };

    Task<std::optional<Reading>> read();
    void adoptRule();
    void frameWindow();
    void editRule();
    void send();
    void showReading(const Result<std::optional<Reading>>& reading);
    void showAnswer(const WindowStatus& status);
    void showRequests(const Reading& reading);
    void showDetails();

    WindowTrace m_trace;
    RequestLane m_requestLane;
    CountLane m_countLane;
    TimelineCanvas* m_canvas;
    RowTable* m_table;
    QPushButton* m_send;
    QLineEdit* m_limit;
    QLineEdit* m_window;
    /// Why the key's stored limit and window cannot be used.
    std::optional<Error> m_ruleProblem;
    std::optional<WindowDecision> m_decision;
    Poller m_poller;
};

} // namespace scoreline
