#include "ui/shell/view_registry.h"

#include "ui/history/history_view.h"
#include "ui/jobs/jobs_view.h"
#include "ui/members/timeline_view.h"
#include "ui/migration/migrate_view.h"
#include "ui/reconcile/reconcile_view.h"
#include "ui/sweep/sweep_view.h"
#include "ui/window/rate_window_view.h"

namespace scoreline {
namespace {

template <typename View>
KeyView* make(const ViewContext& context)
{
    return new View(context);
}

} // namespace

QList<ViewKind> viewKinds()
{
    return {{"timeline", tr("Timeline"), std::nullopt, make<TimelineView>},
            {"window", tr("Rate window"), Role::Window, make<RateWindowView>},
            {"jobs", tr("Jobs"), Role::Queue, make<JobsView>},
            {"sweep", tr("Sweep"), Role::Expiry, make<SweepView>, tr("Retention")},
            {"reconcile", tr("Reconcile"), std::nullopt, make<ReconcileView>, tr("Retention")},
            {"migrate", tr("Migrate"), std::nullopt, make<MigrateView>, tr("Retention")},
            {"history", tr("History"), std::nullopt, make<HistoryView>}};
}

} // namespace scoreline
