#pragma once

#include "models/doctor/finding.h"
#include "ui/shell/view_registry.h"
#include "ui/widgets/controls.h"

namespace scoreline {

inline Tone toneOf(Severity severity)
{
    if (severity == Severity::Note) {
        return Tone::Calm;
    }
    return severity == Severity::Critical ? Tone::Danger : Tone::Warning;
}

inline Ink inkOf(Severity severity)
{
    return severity == Severity::Note ? Ink::Accent : inkOf(toneOf(severity));
}

/// "Show in Sweep"
inline QString showLabel(const Finding& finding)
{
    const QList<ViewKind> kinds = viewKinds();
    const auto kind = std::ranges::find(kinds, finding.view, &ViewKind::name);
    return tr("Show in %1").arg(kind != kinds.end() ? kind->title : finding.view);
}

/// With a shape, so that colour is not the only signal.
inline QString severityLabel(Severity severity)
{
    if (severity == Severity::Note) {
        return tr("○ note");
    }
    return severity == Severity::Critical ? tr("▲ critical") : tr("● warning");
}

} // namespace scoreline
