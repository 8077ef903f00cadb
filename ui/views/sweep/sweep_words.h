#pragma once

// What the Sweep tab says about a plan.

#include "models/indexes/retention/sweep_preview.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::history {
class KeyHistory;
} // namespace scoreline::history

namespace scoreline::views {

/// False for a time index or a queue, where a time in the past does not mean that the member should go.
bool membersExpire(const KeyFacts& facts);

/// Why there is no preview yet, and how to get one.
QString noCutoffHeadline(const KeyFacts& facts);
QString noCutoffAdvice(const KeyFacts& facts);

/// "3,000 members have expired". The detail goes on with the sentence.
QString sweepHeadline(const indexes::SweepPlan& plan);
QString sweepDetail(const indexes::SweepPlan& plan, const history::KeyHistory& history);
TableRow previewRow(const indexes::SweepPlan& plan, const indexes::SweepRow& row, std::optional<double> now);

/// Whether the user may run the sweep's commands. Empty while that is being asked.
struct Rights {
    QString text;
    Tone tone = Tone::Calm;
};

/// From the answer of findDeniedRules().
Rights rightsOf(const QString& user, const Result<std::optional<QStringList>>& denied);

Details noPreviewDetails();
Details sweepDetails(const indexes::SweepPlan& plan, const Rights& rights);

} // namespace scoreline::views
