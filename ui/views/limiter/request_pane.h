#pragma once

#include "models/keys/timeline/member_page.h"
#include "models/limiters/subjects/limiter_trace.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/views/limiter/limiter_pane.h"

namespace scoreline::views {

/// The requests in the window, or in the range selected on the timeline.
class RequestPane : public LimiterPane {
    Q_OBJECT

public:
    RequestPane(Session& session, TimelineCanvas& canvas, const limiters::LimiterTrace& trace);

protected:
    void targetChanged() override;

private:
    Task<MemberPage> read();
    void showPage(const Result<MemberPage>& page);
    void choose(const std::optional<QByteArray>& id);

    Session& m_session;
    TimelineCanvas& m_canvas;
    const limiters::LimiterTrace& m_trace;
    RowTable* m_table;
    Poller m_poller;
};

} // namespace scoreline::views
