#pragma once

#include "models/timeline/member_page.h"
#include "models/window/window_trace.h"
#include "ui/window/window_pane.h"

namespace scoreline {

class RowTable;
class TimelineCanvas;

/// The requests in the window, or in the range that is selected in the picture.
class RequestPane : public WindowPane {
    Q_OBJECT

public:
    RequestPane(Session& session, TimelineCanvas& canvas, const WindowTrace& trace);

protected:
    void targetChanged() override;

private:
    Task<MemberPage> read();
    void showPage(const Result<MemberPage>& page);
    void choose(const std::optional<QByteArray>& id);

    Session& m_session;
    TimelineCanvas& m_canvas;
    const WindowTrace& m_trace;
    RowTable* m_table;
    Poller m_poller;
};

} // namespace scoreline
