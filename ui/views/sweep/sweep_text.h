#pragma once

// The Sweep tab's text about a plan.

#include "models/history/key_history.h"
#include "models/indexes/retention/sweep_preview.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"

namespace scoreline::views {

/// False for a time index or a queue, where a time in the past does not mean that the member should go.
bool membersExpire(const KeyFacts& facts);

/// Why there is no preview yet, and how to get one.
QString noCutoffHeadline(const KeyFacts& facts);
QString noCutoffAdvice(const KeyFacts& facts);

/// "3,000 members have expired". sweepDetail() continues the sentence.
QString sweepHeadline(const indexes::SweepPlan& plan);
QString sweepDetail(const indexes::SweepPlan& plan, const history::KeyHistory& history);
TableRow previewRow(const indexes::SweepPlan& plan, const indexes::SweepRow& row, std::optional<double> now);

/// Whether the user has permission to run the sweep's commands. Empty while that is being checked.
struct PermissionStatus {
    QString text;
    Tone tone = Tone::Neutral;
};

/// Describes the result of findDeniedRules().
PermissionStatus permissionStatusOf(const QString& user, const Result<std::optional<QStringList>>& denied);

Details noPreviewDetails();
Details sweepDetails(const indexes::SweepPlan& plan, const PermissionStatus& permissions);

} // namespace scoreline::views
