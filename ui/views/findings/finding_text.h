#pragma once

#include "models/health/doctor/finding.h"
#include "ui/kit/view/key_view.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::views {

inline Tone toneOf(health::Severity severity)
{
    if (severity == health::Severity::Note) {
        return Tone::Neutral;
    }
    return severity == health::Severity::Critical ? Tone::Danger : Tone::Warning;
}

inline Colour toneColour(health::Severity severity)
{
    return severity == health::Severity::Note ? Colour::Accent : toneColour(toneOf(severity));
}

/// "Show in Sweep"
inline QString showLabel(const health::Finding& finding, const QList<ViewKind>& kinds)
{
    const auto kind = std::ranges::find(kinds, finding.view, &ViewKind::name);
    return tr("Show in %1").arg(kind != kinds.end() ? kind->title : finding.view);
}

/// With a shape, so that colour is not the only signal.
inline QString severityLabel(health::Severity severity)
{
    if (severity == health::Severity::Note) {
        return tr("○ note");
    }
    return severity == health::Severity::Critical ? tr("▲ critical") : tr("● warning");
}

} // namespace scoreline::views
