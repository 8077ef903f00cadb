#pragma once

#include "models/base/values/time_text.h"
#include "ui/kit/view/view.h"

namespace scoreline::inline kit {

/// For a view of past samples. Empty unless some of them are made up.
inline QList<BoxItem> simulationNote(const ViewContext& context)
{
    const std::optional<Instant> until = context.source.simulatedUntil();
    if (!until) {
        return {};
    }
    QLabel* note = statusLabel("simulationNote", "muted");
    note->setText(tr("The shop's history before %1 is simulated. Later samples are measured.")
                      .arg(zonedTimeText(*until)));
    return {note};
}

} // namespace scoreline::inline kit
