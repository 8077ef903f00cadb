#pragma once

#include "models/traces/replay/playback.h"
#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/views/trace/trace_lanes.h"

#include <deque>

namespace scoreline::views {

/// One lane for each client above the key's size, with the playhead. It is for one replay, and must be
/// deleted with it.
class TraceChart : public TimelineCanvas {
    Q_OBJECT

public:
    explicit TraceChart(traces::Playback& playback);

    /// Zooms so that the step at the playhead and its neighbours can be read, unless they can already.
    void zoomToStep();
    [[nodiscard]] bool isSettled() const { return !m_drawing.isBusy(); }

private:
    void showOccurrence();
    void followPlayhead();
    void redraw();
    void present(const traces::TracePicture& picture, std::optional<int> sizeKey);

    traces::Playback& m_playback;
    traces::Replay& m_replay;
    TraceMarks m_marks;
    std::deque<CommandLane> m_commandLanes;
    SizeLane m_sizeLane{m_marks};
    qint64 m_stepsDone = 0;
    std::optional<int> m_sizeKey;
    bool m_isOutdated = false;
    TaskSlot m_drawing;
};

} // namespace scoreline::views
