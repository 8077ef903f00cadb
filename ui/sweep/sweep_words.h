#pragma once

// What the Sweep tab says about a plan.

#include "models/retention/sweep_preview.h"
#include "ui/widgets/details_panel.h"
#include "ui/widgets/row_table.h"

namespace scoreline {

class KeyHistory;

/// False for a time index or a queue, where a time in the past does not mean that the member should go.
bool membersExpire(const KeyFacts& facts);

/// Why there is no preview yet, and how to get one.
QString noCutoffHeadline(const KeyFacts& facts);
QString noCutoffAdvice(const KeyFacts& facts);

/// "3,000 members have expired". The detail goes on with the sentence.
QString sweepHeadline(const SweepPlan& plan);
QString sweepDetail(const SweepPlan& plan, const KeyHistory& history);
TableRow previewRow(const SweepPlan& plan, const SweepRow& row, std::optional<double> now);

/// Whether the user may run the sweep's commands. Empty while that is being asked.
struct Rights {
    QString text;
    Tone tone = Tone::Calm;
};

/// From the answer of findDeniedRules().
Rights rightsOf(const QString& user, const Result<std::optional<QStringList>>& denied);

Details noPreviewDetails();
Details sweepDetails(const SweepPlan& plan, const Rights& rights);

} // namespace scoreline
