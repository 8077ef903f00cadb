#pragma once

// What the tests of checking and of repairing an index share.

#include "models/indexes/reconcile/repair.h"
#include "models/keys/edits/change_runner.h"
#include "tests/models/indexes/orders_fixture.h"

namespace scoreline::orders {

using namespace indexes;

/// Of 20 orders, 1 and 2 lose their record, 3 and 4 their member, and 5 and 6 their score.
inline void createDrift(TestServer& server)
{
    fill(server, 20);
    server.run("UNLINK", "shop:o:1");
    server.run("UNLINK", "shop:o:2");
    server.run("ZREM", indexKey, "o:3", "o:4");
    addMembers(server, 5, 6, indexKey, 60'000);
}

/// Orphans, missing, wrong scores; unknown, no score, unmapped.
inline QString countsOf(const IndexSurvey& survey)
{
    QStringList counts;
    for (const DifferenceKind kind : allDifferenceKinds()) {
        counts.append(QString::number(survey.of(kind).count));
    }
    return counts.join(u' ');
}

struct Reconciler {
    explicit Reconciler(const Login& login, const Policy& policy = {.readOnly = false})
        : session(login, policy)
    {
    }

    IndexSurvey survey(const IndexRecords& records)
    {
        return must(surveyIndex(*session, records, ProgressControl()));
    }
    IndexSurvey survey() { return survey(recordsOf(*session)); }
    RepairPlan plan(const IndexRecords& records)
    {
        return planRepair(*session, survey(records), repairableKinds());
    }
    RepairPlan plan() { return plan(recordsOf(*session)); }

    Task<RepairReport> run(const RepairPlan& plan, const ProgressControl& control = {})
    {
        return runRepair(*session, journal, plan, Force::No, control);
    }

    void undo()
    {
        must(runChange(*session, journal, must(planUndo(*session, journal, std::nullopt)), Force::No));
    }

    TestSession session;
    UndoJournal journal{inMemory, "test"};
};

} // namespace scoreline::orders
