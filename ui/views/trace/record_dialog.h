#pragma once

#include "models/traces/recorder/recorder.h"
#include "ui/kit/view/view.h"

namespace scoreline::views {

/// Says what MONITOR costs, and asks what to record. With a member, it starts from the open key alone.
void showRecordDialog(View& view, const std::optional<QByteArray>& member,
                      const std::function<void(const traces::RecordingOptions&)>& onChosen);

} // namespace scoreline::views
