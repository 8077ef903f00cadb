#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/hot_keys/partition.h"
#include "models/health/report/key_report.h"
#include "models/indexes/migration/backfill.h"
#include "models/indexes/migration/swap.h"
#include "models/indexes/reconcile/repair.h"
#include "models/indexes/retention/sweep.h"
#include "models/server/redis/key_slots.h"
#include "models/training/labs/lab_keys.h"
#include "models/training/labs/lab_operation.h"

#include <set>

namespace scoreline::training {

using namespace indexes;
using namespace health;

namespace {

using Kind = LabParameter::Kind;

// These operations pass Force::Yes: the keys belong to the lab, and safety stops protect other data.

Result<Done> checkComplete(const BatchOutcome& ending)
{
    const std::optional<Error> problem = ending.problem();
    return problem ? Result<Done>(fail(*problem)) : Done{};
}

Task<IndexRecords> recordsOf(LabCall call)
{
    const KeyFacts facts = co_await call.facts();
    const QByteArray field = co_await call.text("field");
    co_return IndexRecords::make(facts, field.isEmpty() ? std::nullopt : std::optional(field));
}

Task<Done> sweep(LabCall call)
{
    const KeyFacts facts = co_await call.facts();
    const SweepAction action =
        call.action.values["action"] == "delete" ? SweepAction::Delete : SweepAction::RemoveFromIndex;
    const Moment now = FromNow();
    const SweepPlan plan = co_await previewSweep(call.session(), facts, action, now);
    const ProgressControl control{.maxPerSecond = [rate = call.count("rate")] { return rate; }};
    const SweepReport report = co_await runSweep(call.session(), plan, Force::Yes, control);
    call.addOutput(report.summary());
    call.saveResult("unlisted", report.removed);
    call.saveResult("deleted", report.recordsDeleted);
    co_return checkComplete(report.ending);
}

Task<IndexSurvey> surveyOf(LabCall call)
{
    const IndexRecords records = co_await recordsOf(call);
    const ProgressControl control;
    const IndexSurvey survey = co_await surveyIndex(call.session(), records, control);
    co_await checkComplete(survey.ending);
    call.addOutput(survey.summary());
    call.saveResult("orphans", survey.of(DifferenceKind::Orphan).count);
    call.saveResult("missing", survey.of(DifferenceKind::Missing).count);
    call.saveResult("wrong_score", survey.of(DifferenceKind::WrongScore).count);
    call.saveResult("differences", survey.differences());
    co_return survey;
}

Task<Done> reconcile(LabCall call)
{
    co_await surveyOf(call);
    co_return Done{};
}

Task<Done> repair(LabCall call)
{
    const IndexSurvey survey = co_await surveyOf(call);
    UndoJournal journal(inMemory, call.session().client.endpoint().address());
    const RepairPlan plan = planRepair(call.session(), survey, repairableKinds());
    const ProgressControl control;
    const RepairReport report = co_await runRepair(call.session(), journal, plan, Force::Yes, control);
    call.addOutput(report.summary());
    co_return checkComplete(report.ending);
}

Task<Done> backfill(LabCall call)
{
    const IndexRecords records = co_await recordsOf(call);
    MigrationStore store(inMemory, call.session().client.endpoint().address());
    UndoJournal journal(inMemory, call.session().client.endpoint().address());
    const BackfillPlan plan = co_await planBackfill(call.session(), store, journal, records);
    const ProgressControl control;
    const BackfillReport report =
        co_await runBackfill(call.session(), store, journal, plan, Force::Yes, control);
    call.addOutput(report.summary());
    call.saveResult("added", report.added);
    co_return checkComplete(report.ending);
}

Task<Done> compare(LabCall call)
{
    const KeyFacts first = co_await call.facts();
    const KeyFacts second = co_await call.facts("with");
    const ProgressControl control;
    const Comparison comparison = co_await compareKeys(call.session(), first, second, control);
    call.addOutput(comparison.summary(tr("the first key"), tr("the second key")));
    call.saveResult("same", comparison.same);
    call.saveResult("only_first", comparison.onlyFirst);
    call.saveResult("only_second", comparison.onlySecond);
    call.saveResult("differences", comparison.differences());
    co_return checkComplete(comparison.ending);
}

Task<Done> swapSets(LabCall call, SwapPlan plan)
{
    const std::optional<QByteArray> kept = co_await runSwap(call.session(), plan, Force::Yes);
    call.addOutput(tr("%1 is now %2.").arg(previewText(plan.incoming), previewText(plan.key)));
    if (kept) {
        call.addOutput(tr("The previous set is kept as %1.").arg(previewText(*kept)));
    }
    call.saveResult("kept", kept.value_or(QByteArray()));
    co_return Done{};
}

Task<Done> cutOver(LabCall call)
{
    const KeyFacts live = co_await call.facts();
    const KeyFacts incoming = co_await call.facts("to");
    const ProgressControl control;
    const SwapPlan plan = co_await planCutover(call.session(), live, incoming, control);
    co_return co_await swapSets(call, plan);
}

Task<Done> rollBack(LabCall call)
{
    const KeyFacts live = co_await call.facts();
    const ProgressControl control;
    const SwapPlan plan = co_await planRollback(call.session(), live, control);
    co_return co_await swapSets(call, plan);
}

Task<Done> partition(LabCall call)
{
    const KeyFacts facts = co_await call.facts();
    PartitionRule rule{.parts = call.count("parts")};
    rule.by = co_await parsePartitionBy(QString::fromUtf8(call.action.values["by"]));
    const Partition preview = co_await previewPartition(call.session(), facts, rule);
    call.addOutput(preview.summary());
    call.saveResult("parts", preview.parts.size());
    call.saveResult("slots", preview.slotCount());
    co_return Done{};
}

Task<Done> locate(LabCall call)
{
    constexpr qsizetype maxListed = 4;
    const QByteArray glob = co_await call.text("keys");
    const ByteStrings globs{glob};
    const ByteStrings keys = co_await findKeysMatching(call.session(), globs);
    std::set<int> usedSlots;
    std::set<NodeAddress> nodes;
    for (qsizetype index = 0; index < keys.size(); ++index) {
        const NodeAddress node = call.session().client.nodeOf(keys[index]).value_or(NodeAddress());
        usedSlots.insert(slotOf(keys[index]));
        nodes.insert(node);
        if (index < maxListed) {
            call.addOutput(
                tr("%1: slot %2 on %3")
                    .arg(previewText(keys[index]), QString::number(slotOf(keys[index])), node.text()));
        }
    }
    call.addOutput(
        tr("Keys: %1. Slots: %2. Nodes: %3.")
            .arg(countText(keys.size()), countText(std::ssize(usedSlots)), countText(std::ssize(nodes))));
    call.saveResult("keys", keys.size());
    call.saveResult("slots", std::ssize(usedSlots));
    call.saveResult("nodes", std::ssize(nodes));
    co_return Done{};
}

Task<Done> checklist(LabCall call)
{
    const QByteArray key = co_await call.text("key");
    const LocalData nothingKnown;
    const KeyReport report = co_await gatherReport(call.session(), key, nothingKnown);
    const QStringList titles = mapped(report.concerns, &Concern::title);
    call.addOutput(titles.join(", ") + u'\n' + report.headline());
    call.saveResult("concerns", report.concerns.size());
    co_return Done{};
}

} // namespace

QList<LabOperation> indexOperations()
{
    const LabParameter key{"key", Kind::Key};
    const LabParameter field{"field", Kind::Text, ""};
    const ByteStrings differences{"orphans", "missing", "wrong_score", "differences"};
    return {
        {"sweep",
         tr("Sweep %key% up to now, with the action \"%action%\""),
         {key, {"action", Kind::Choice, {}, 0, {"unlist", "delete"}}, {"rate", Kind::Count, "0", 1'000'000}},
         {"unlisted", "deleted"},
         sweep},
        {"reconcile", tr("Compare %key% with its records"), {key, field}, differences, reconcile},
        {"repair", tr("Repair %key% to match its records"), {key, field}, differences, repair},
        {"backfill", tr("Fill %key% from the records' field %field%"), {key, {"field"}}, {"added"}, backfill},
        {"compare",
         tr("Compare %key% with %with%"),
         {key, {"with", Kind::Key}},
         {"same", "only_first", "only_second", "differences"},
         compare},
        {"cutover",
         tr("Replace %key% with %to%, and keep the old set"),
         {key, {"to", Kind::Key}},
         {"kept"},
         cutOver},
        {"rollback", tr("Undo the cutover of %key%"), {key}, {"kept"}, rollBack},
        {"partition",
         tr("Preview splitting %key% by %by%"),
         {key,
          {"by", Kind::Choice, {}, 0, {"prefix", "time", "hash"}},
          {"parts", Kind::Count, "8", maxParts}},
         {"parts", "slots"},
         partition},
        {"locate",
         tr("Find the slot and the node of %keys%"),
         {{"keys", Kind::Key}},
         {"keys", "slots", "nodes"},
         locate},
        {"checklist", tr("Gather the checklist's evidence for %key%"), {key}, {"concerns"}, checklist}};
}

} // namespace scoreline::training
