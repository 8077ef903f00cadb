#include "ui/views/view_registry.h"

#include "models/queues/libraries/library_queues.h"
#include "ui/views/capacity/capacity_view.h"
#include "ui/views/checklist/checklist_view.h"
#include "ui/views/findings/findings_view.h"
#include "ui/views/history/history_view.h"
#include "ui/views/history/look_back_view.h"
#include "ui/views/hot_keys/hot_keys_view.h"
#include "ui/views/jobs/jobs_view.h"
#include "ui/views/limiter/limiter_view.h"
#include "ui/views/migration/migrate_view.h"
#include "ui/views/reconcile/reconcile_view.h"
#include "ui/views/sweep/sweep_view.h"
#include "ui/views/timeline/timeline_view.h"

namespace scoreline::views {

using namespace queues;

namespace {

template <typename Concrete>
View* make(ViewContext& context)
{
    return new Concrete(context);
}

} // namespace

QList<ViewKind> viewKinds()
{
    return {
        {"timeline", tr("Timeline"), tr("What is in this set, and when?"), std::nullopt, make<TimelineView>},
        {"window", tr("Rate window"), tr("Who is throttled, and until when?"), Role::Window,
         make<LimiterView>},
        {"jobs", tr("Jobs"), tr("Why has this job not run?"), Role::Queue, make<JobsView>},
        {"sweep", tr("Sweep"), tr("What has expired, and how do I drain it safely?"), Role::Expiry,
         make<SweepView>, tr("Retention")},
        {"reconcile", tr("Reconcile"), tr("Which members are orphans?"), std::nullopt, make<ReconcileView>,
         tr("Retention")},
        {"migrate", tr("Migrate"), tr("How do I move this index to a new version?"), std::nullopt,
         make<MigrateView>, tr("Retention")},
        {"history", tr("History"), tr("Is this key leaking?"), std::nullopt, make<HistoryView>,
         tr("History")},
        {"look-back", tr("Look back"), tr("What did this set look like earlier?"), std::nullopt,
         make<LookBackView>, tr("History")},
        {"findings", tr("Findings"), tr("What is wrong on this server?"), std::nullopt, make<FindingsView>,
         tr("Health"), false},
        {"hot-keys", tr("Hot keys"), tr("Which keys and slots carry the load?"), std::nullopt,
         make<HotKeysView>, tr("Health")},
        {"capacity", tr("Capacity"), tr("When will the planned size or maxmemory be reached?"), std::nullopt,
         make<CapacityView>, tr("Health")},
        {"checklist", tr("Checklist"), tr("Is this key ready for production?"), std::nullopt,
         make<ChecklistView>, tr("Health")}};
}

std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen)
{
    // A busy third-party queue may have no set of due jobs, so any of its sets opens the Jobs view.
    const std::optional<Role> role =
        facts.role != Role::Window && libraryQueueOf(session, facts) != nullptr ? Role::Queue : facts.role;
    // A new queue or limiter starts as an empty key, so stay on the current view.
    const bool isKnown = facts.members > 0 || (role && !facts.roleIsGuess());
    if (!isKnown || shown.role == role || (wasChosen && !shown.role)) {
        return std::nullopt;
    }
    const QList<ViewKind> kinds = viewKinds();
    const auto suited = std::ranges::find_if(kinds, [&](const ViewKind& kind) { return kind.role == role; });
    if (suited == kinds.end() && !shown.role) {
        return std::nullopt;
    }
    return (suited != kinds.end() ? *suited : kinds.first()).name;
}

} // namespace scoreline::views
