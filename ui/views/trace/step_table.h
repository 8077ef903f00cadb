#pragma once

#include "models/traces/replay/playback.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

/// The selected steps with their effects. Its selection is the playhead.
class StepTable : public RowTable {
    Q_OBJECT

public:
    explicit StepTable(traces::Playback& playback);

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    void showPage();
    void followPlayhead();

    traces::Playback& m_playback;
};

} // namespace scoreline::views
