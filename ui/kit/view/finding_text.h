#pragma once

#include "models/base/values/bytes.h"
#include "ui/kit/view/view.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::inline kit {

inline Tone toneOf(Severity severity)
{
    if (severity == Severity::Note) {
        return Tone::Neutral;
    }
    return severity == Severity::Critical ? Tone::Danger : Tone::Warning;
}

inline Colour toneColour(Severity severity)
{
    return severity == Severity::Note ? Colour::Accent : toneColour(toneOf(severity));
}

/// "Show in Sweep"
inline QString showLabel(const health::Finding& finding, const QList<ViewKind>& kinds)
{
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

inline Colour statusColour(health::SubjectStatus status)
{
    constexpr std::array colours{Colour::Good, Colour::Muted, Colour::Accent, Colour::Warning,
                                 Colour::Danger};
    return colours.at(static_cast<std::size_t>(status));
}

inline void addEvidenceAndRemedy(Details& details, const health::Finding& finding)
{
    details.heading(tr("Evidence"));
    if (!finding.isAboutWholeQueue()) {
        details.fact(tr("Key"), previewText(finding.key));
    }
    for (const Fact& fact : finding.evidence) {
        details.fact(fact.label, fact.text);
    }
    details.heading(tr("Remedy")).paragraph(finding.remedy);
}

} // namespace scoreline::inline kit
