#include "ui/views/view_registry.h"

#include "models/queues/job_source_factory.h"
#include "models/queues/libraries/all_libraries.h"
#include "ui/views/capacity/capacity_view.h"
#include "ui/views/checklist/checklist_view.h"
#include "ui/views/failures/failures_view.h"
#include "ui/views/findings/findings_view.h"
#include "ui/views/history/history_view.h"
#include "ui/views/history/look_back_view.h"
#include "ui/views/hot_keys/hot_keys_view.h"
#include "ui/views/job_search/job_search_view.h"
#include "ui/views/jobs/jobs_view.h"
#include "ui/views/limiter/limiter_view.h"
#include "ui/views/limiter_test/limiter_test_view.h"
#include "ui/views/migration/migrate_view.h"
#include "ui/views/overview/overview_view.h"
#include "ui/views/reconcile/reconcile_view.h"
#include "ui/views/schedules/schedules_view.h"
#include "ui/views/sweep/sweep_view.h"
#include "ui/views/timeline/timeline_view.h"
#include "ui/views/trace/trace_view.h"
#include "ui/views/user_limits/user_limits_view.h"
#include "ui/views/workers/workers_view.h"

namespace scoreline::views {

using namespace queues;

namespace {

template <typename Concrete>
View* make(ViewContext& context)
{
    return new Concrete(context);
}

std::optional<Role> roleFor(Session& session, const KeyFacts& facts)
{
    // A busy third-party queue may have no set of due jobs, so any of its sets opens the Jobs view.
    return facts.role != Role::Window && facts.pattern.library && queueOf(session, facts) ? Role::Queue
                                                                                          : facts.role;
}

/// False for a tab that would have nothing to do with this key or its queue.
bool hasContentFor(const ViewKind& view, Session& session, const KeyFacts& facts)
{
    // The others write, or watch a server over time.
    if (session.client.policy().recording &&
        !QStringList{"timeline", "window", "jobs", "failures", "schedules", "reconcile", traceName}.contains(
            view.name)) {
        return false;
    }
    if (view.name == "test") {
        return facts.role == Role::Window;
    }
    if (view.role != Role::Queue || view.name == "jobs") {
        return true;
    }
    const std::optional<QueueAddress> queue = queueOf(session, facts);
    if (!queue || (queue->library == ownLibrary && !facts.hasQueueLayout)) {
        return false;
    }
    if (view.name == "failures") {
        return std::ranges::any_of(jobSourceFor(session, facts)->lanes(), &JobLane::holdsFailures);
    }
    return view.name != "schedules" || describeQueue(*queue).code->hasSchedules();
}

} // namespace

QList<ViewKind> viewKinds()
{
    using Needs = ViewKind::Needs;
    return {
        {"timeline", tr("Timeline"), tr("What is in this set, and when?"), std::nullopt, make<TimelineView>},
        {"window",
         tr("Rate window"),
         tr("Who is throttled, and until when?"),
         Role::Window,
         make<LimiterView>,
         {},
         Needs::Limiter},
        {"jobs", tr("Jobs"), tr("Why has this job not run?"), Role::Queue, make<JobsView>, {}, Needs::Queue},
        {"failures",
         tr("Failures"),
         tr("Why did these jobs fail?"),
         Role::Queue,
         make<FailuresView>,
         {},
         Needs::Queue},
        {"schedules",
         tr("Schedules"),
         tr("Which jobs repeat, and when do they run?"),
         Role::Queue,
         make<SchedulesView>,
         {},
         Needs::Queue},
        {"workers",
         tr("Workers"),
         tr("Who works on this queue, and how long do jobs take?"),
         Role::Queue,
         make<WorkersView>,
         {},
         Needs::Queue},
        {"sweep", tr("Sweep"), tr("What has expired, and how do I drain it safely?"), Role::Expiry,
         make<SweepView>, tr("Retention")},
        {"reconcile", tr("Reconcile"), tr("Which members are orphans?"), std::nullopt, make<ReconcileView>,
         tr("Retention")},
        {"migrate", tr("Migrate"), tr("How do I move this index to a new version?"), std::nullopt,
         make<MigrateView>, tr("Retention")},
        {"history", tr("History"), tr("Is this key leaking?"), std::nullopt, make<HistoryView>, tr("History"),
         Needs::AnyKey},
        {"look-back", tr("Look back"), tr("What did this set look like earlier?"), std::nullopt,
         make<LookBackView>, tr("History")},
        {"findings", tr("Findings"), tr("What is wrong on this server?"), std::nullopt, make<FindingsView>,
         tr("Health"), Needs::Nothing},
        {"hot-keys", tr("Hot keys"), tr("Which keys and slots carry the load?"), std::nullopt,
         make<HotKeysView>, tr("Health")},
        {"capacity", tr("Capacity"), tr("When will the planned size or maxmemory be reached?"), std::nullopt,
         make<CapacityView>, tr("Health")},
        {"checklist", tr("Checklist"), tr("Is this key ready for production?"), std::nullopt,
         make<ChecklistView>, tr("Health"), Needs::Queue},
        {"test",
         tr("Test"),
         tr("What is wrong with my rate limiter?"),
         Role::Window,
         make<LimiterTestView>,
         {},
         Needs::Nothing},
        {traceName,
         tr("Trace"),
         tr("Who changes this key, and where do clients race?"),
         std::nullopt,
         make<TraceView>,
         {},
         Needs::Nothing},
        {overviewName,
         tr("Overview"),
         tr("What is wrong, and why?"),
         std::nullopt,
         make<OverviewView>,
         {},
         Needs::Nothing},
        {jobSearchName,
         tr("Search all jobs"),
         tr("Which job has this in its payload?"),
         std::nullopt,
         make<JobSearchView>,
         {},
         Needs::Nothing},
        {userLimitsName,
         tr("Find a user's limits"),
         tr("Which rate limit blocks this user?"),
         std::nullopt,
         make<UserLimitsView>,
         {},
         Needs::Nothing}};
}

bool canShow(const ViewKind& view, const KeyFacts& facts)
{
    using Needs = ViewKind::Needs;
    return facts.isSortedSet || view.needs >= Needs::AnyKey ||
           view.needs == (facts.limiter ? Needs::Limiter : Needs::Queue);
}

QList<bool> viewsSuitedTo(const QList<ViewKind>& views, Session& session, const KeyFacts& facts)
{
    // A name alone is too weak a reason to hide a tab of a key that is still empty.
    const std::optional<Role> known = roleFor(session, facts);
    const bool isOpen = !known || (facts.members == 0 && facts.roleIsGuess() && !facts.limiter);
    const Role role = known.value_or(Role::Index);
    return mapped(views, [&](const ViewKind& view) {
        // A queue's jobs can lose their records, and its finished jobs can be swept.
        const bool suitsRetention =
            role != Role::Window && (view.name == "reconcile" || facts.role != Role::Queue);
        const bool suitsRole =
            view.group == tr("Retention") ? suitsRetention : view.role.value_or(role) == role;
        return canShow(view, facts) && (isOpen || suitsRole) && hasContentFor(view, session, facts);
    });
}

std::optional<QString> viewThatSuits(Session& session, const KeyFacts& facts, const ViewKind& shown,
                                     bool wasChosen)
{
    const std::optional<Role> role = roleFor(session, facts);
    // A new queue or limiter starts as an empty key, so stay on the current view.
    const bool isKnown = facts.members > 0 || facts.limiter || (role && !facts.roleIsGuess());
    if (!isKnown || (shown.role == role && hasContentFor(shown, session, facts)) ||
        (wasChosen && !shown.role && canShow(shown, facts))) {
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
