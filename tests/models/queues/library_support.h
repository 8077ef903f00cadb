#pragma once

#include "models/queues/actions/job_action_run.h"
#include "models/queues/actions/job_undo.h"
#include "models/queues/job_source_factory.h"
#include "tests/support/library_peer.h"

namespace scoreline {

using namespace queues;

inline constexpr const char* readerRules = "+@read +@connection -@dangerous";

/// A library's queue as one user sees it.
struct SeenQueue {
    SeenQueue(const Login& login, const QByteArray& key);

    [[nodiscard]] Job job(const QByteArray& id) const { return must(source->readJob(id)); }
    [[nodiscard]] QString why(const QByteArray& id) const { return job(id).why; }
    [[nodiscard]] QueueStatus status() const { return must(readSettledStatus(*source)); }
    /// "Delayed 1, Waiting ?"
    [[nodiscard]] QString lanes() const;
    /// The lane of the jobs that a worker can take at once.
    [[nodiscard]] qsizetype readyLane() const;
    /// From the first lane with this state.
    [[nodiscard]] JobPage page(JobState state, const PageRequest& request = {}) const;
    [[nodiscard]] Names ids(JobState state, const PageRequest& request = {}) const;
    [[nodiscard]] Names readyIds(const PageRequest& request = {}) const;
    [[nodiscard]] JobActionPlan plan(const QByteArray& id, JobAction action = JobAction::RunNow);
    [[nodiscard]] JobActionPlan planAll(const JobFilter& filter, JobAction action);
    /// Its interruption counts as an error.
    Result<JobActionReport> run(const JobActionPlan& plan, const ProgressControl& control = {});
    JobActionReport act(const QByteArray& id, JobAction action) { return must(run(plan(id, action))); }
    JobUndoReport undo(const JobActionReport& report);

    TestSession session;
    std::shared_ptr<JobSource> source;
    UndoJournal journal{inMemory, "test"};
};

/// Runs the plan, and returns the writes that MONITOR saw its script make, and those that it reported.
std::pair<QStringList, QStringList> writesOfRunning(TestServer& server, SeenQueue& queue,
                                                    const JobActionPlan& plan);

/// Every key with its whole value, to show that nothing was written.
QMap<QByteArray, QByteArray> everythingIn(TestServer& server);

} // namespace scoreline

/// Waits until the text holds the part.
#define TRY_CONTAINS(text, part) QTRY_VERIFY2_WITH_TIMEOUT((text).contains(part), qPrintable(text), 20'000)
#define TRY_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, 20'000)
