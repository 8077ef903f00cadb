#include "ui/kit/timeline/scene_text.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/timeline/timeline_scene.h"

#include <algorithm>

namespace scoreline::inline kit {
namespace {

QString countInView(const Density& density, ScoreRange view)
{
    if (density.histogram.counts.isEmpty()) {
        return countText(std::ranges::count_if(
            density.marks, [&](const Member& mark) { return view.contains(mark.score); }));
    }
    return tr("about %1").arg(countText(density.countBefore(view.to) - density.countBefore(view.from)));
}

QString laneText(const Lane& lane, ScoreRange view)
{
    QStringList parts{lane.subtitle()};
    if (const auto* members = dynamic_cast<const DensityLane*>(&lane)) {
        parts.append(tr("%1 in view").arg(countInView(members->density(), view)));
    }
    parts.removeAll(QString());
    return parts.isEmpty() ? lane.title() + u'.' : tr("%1: %2.").arg(lane.title(), parts.join(", "));
}

} // namespace

QString sceneText(const TimelineScene& scene)
{
    const auto at = [&](double score) { return exactText(score, scene.codec); };
    QStringList sentences{tr("From %1 to %2.").arg(at(scene.view.from), at(scene.view.to))};
    for (const Lane* lane : scene.lanes) {
        sentences.append(laneText(*lane, scene.view));
    }
    if (scene.cutoff) {
        sentences.append(tr("The cutoff is at %1.").arg(at(*scene.cutoff)));
    }
    if (scene.selection) {
        sentences.append(tr("Selected: %1 to %2.").arg(at(scene.selection->from), at(scene.selection->to)));
    }
    if (scene.typedRange) {
        sentences.append(tr("In the console, %1.").arg(scene.typedRange->text()));
    }
    if (scene.focus) {
        sentences.append(tr("Selected member: %1 at %2.")
                             .arg(previewText(scene.focus->member.name, 60), at(scene.focus->member.score)));
    }
    return sentences.join(u' ');
}

} // namespace scoreline::inline kit
