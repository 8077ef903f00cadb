#pragma once

#include "models/history/watcher.h"
#include "ui/kit/view/key_view.h"

// The inspector's paragraphs in the History tab.

namespace scoreline::views {

class HistoryCharts;

/// nullopt if no period has a value.
std::optional<history::Extremes> extremesOf(const QList<history::Period>& periods, history::Measure measure);

/// The lowest and highest value of each chart, and the latest marks.
void describeCharts(Details& details, const HistoryCharts& charts);
/// How this key is sampled. `watch` starts watching it.
void describeSampling(Details& details, ViewContext& context, const QByteArray& key,
                      const std::function<void()>& watch);
/// How a whole queue or family is sampled.
void describeSampling(Details& details, health::Overview& overview, const health::Subject& whole);

} // namespace scoreline::views
