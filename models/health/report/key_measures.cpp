#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/cleanup_runs.h"
#include "models/health/capacity/outage.h"
#include "models/health/report/measures.h"

namespace scoreline::health::measures {

using namespace history;
using namespace indexes;

namespace {

QString recordsText(const KeyFacts& facts)
{
    return facts.pattern.records ? facts.pattern.records->recordsText() : tr("no mapping is known");
}

QString memoryText(const Sample& sample, const QString& unknownReason)
{
    if (!sample.bytes) {
        return tr("could not be read: %1.").arg(unknownReason);
    }
    return sample.bytesAreEstimate() ? tr("about %1, an estimate").arg(byteSizeText(*sample.bytes))
                                     : byteSizeText(*sample.bytes);
}

QString serverMemoryText(const ServerEvidence& server)
{
    return valueOrErrorText(server.memory(), [](const ServerMemory& memory) {
        const QString used = byteSizeText(memory.used);
        return memory.maximum > 0 ? tr("%1 of %2").arg(used, byteSizeText(memory.maximum))
                                  : tr("%1, with no limit").arg(used);
    });
}

QString figureBesidePlan(const Assessment& assessment, Figure figure)
{
    const Measurement measured = assessment.measured[figure];
    if (!assessment.plan.contains(figure)) {
        return tr("%1; none planned").arg(measured.text);
    }
    return (measured.isOverPlan ? tr("%1, over the planned %2") : tr("%1; planned %2"))
        .arg(measured.text, figureText(figure, assessment.plan[figure]));
}

} // namespace

Facts correctness(const ReportEvidence& evidence)
{
    const KeyFacts& facts = evidence.key.facts;
    const QString role = facts.role ? roleText(*facts.role) : tr("not known");
    Facts found{
        {tr("Used as"), facts.role && facts.roleIsGuess() ? tr("%1, guessed from its name").arg(role) : role},
        {tr("Records"), recordsText(facts)}};
    if (facts.pattern.records) {
        found.append({tr("Sample"), valueOrErrorText(evidence.key.orphans, [](const Orphans& orphans) {
                          return tr("%1 looked up, %2 without a record")
                              .arg(membersText(orphans.lookedUp), countText(orphans.members.size()));
                      })});
    }
    if (const std::optional<Reconciled>& reconciled = evidence.key.reconciled) {
        found.append(
            {tr("Reconciled"), tr("%1: %2").arg(zonedTimeText(reconciled->time), reconciled->summary)});
    }
    return found;
}

Facts ordering(const ReportEvidence& evidence)
{
    const KeyFacts& facts = evidence.key.facts;
    Facts found{{tr("Scores"), facts.isTooLargeToSample ? tr("not sampled") : unitText(facts.codec.unit())},
                {tr("Why"), facts.unitReason}};
    if (const std::optional<Meaning> meaning = facts.meaning()) {
        found.append({tr("A score is"), meaningText(*meaning)});
    }
    if (facts.extent) {
        found.append({tr("Range"), tr("%1 to %2")
                                       .arg(facts.codec.pointText(facts.extent->from),
                                            facts.codec.pointText(facts.extent->to))});
    }
    if (!evidence.key.sample || !evidence.key.sample->isEmpty()) {
        found.append(
            {tr("Ties"), valueOrErrorText(evidence.key.sample, [](const QList<Member>& sample) {
                 QSet<double> scores;
                 for (const Member& member : sample) {
                     scores.insert(member.score);
                 }
                 return tr("%1 among %2 sampled members. Members with equal scores sort lexicographically.")
                     .arg(countText(sample.size() - scores.size()), countText(sample.size()));
             })});
    }
    return found;
}

Facts atomicity(const ReportEvidence& evidence)
{
    const KeyFacts& facts = evidence.key.facts;
    QString writer = tr("not known. Redis does not record who writes a key, or in how many steps.");
    if (facts.hasQueueLayout) {
        writer = tr("Scoreline's job scripts, one atomic script for each step of a job");
    } else if (facts.pattern.library) {
        writer = facts.pattern.library->name;
    }
    Facts found{{tr("Written by"), writer}};
    if (facts.pattern.records) {
        found.append({tr("Also changes"), recordsText(facts)});
    }
    if (facts.pattern.limit) {
        found.append({tr("Limit"), countText(*facts.pattern.limit)});
    }
    return found;
}

Facts retention(const ReportEvidence& evidence)
{
    const KeyEvidence& key = evidence.key;
    Facts found{{tr("TTL"), valueOrErrorText(key.ttl, [](qint64 left) {
                     return left < 0 ? tr("none") : durationText(std::chrono::milliseconds(left));
                 })}};
    if (const std::optional<double> window = key.window()) {
        found.append({tr("Window"), key.facts.codec.lengthText(*window)});
    }
    if (key.now && key.facts.extent) {
        found.append({tr("Earliest score"), key.facts.codec.relativeText(key.facts.extent->from, *key.now)});
    }
    const QList<CleanupRun> runs = cleanupRunsIn(evidence.history.value_or(QList<Sample>()), evidence.marks);
    found.append({tr("Cleanups seen"),
                  runs.isEmpty()
                      ? tr("none in its history")
                      : tr("%1, the last %2 ago")
                            .arg(countText(runs.size()), durationText(key.runningTime - runs.last().time))});
    return found;
}

Facts capacity(const ReportEvidence& evidence)
{
    const Assessment& assessment = evidence.assessment;
    Facts found{{tr("Members"), countText(evidence.key.facts.members)},
                {tr("Memory"), valueOrErrorText(evidence.size,
                                                [&](const Sample& size) {
                                                    return memoryText(size, evidence.memoryUnknownReason);
                                                })},
                {tr("Server memory"), serverMemoryText(evidence.server)},
                {tr("Net growth"), trendText(evidence.history.and_then(growthOf))}};
    for (const Figure figure : allFigures()) {
        found.append({figureTitle(figure), figureBesidePlan(assessment, figure)});
    }
    if (assessment.forecast.untilPlan || assessment.forecast.untilMaxmemory) {
        found.append({tr("Forecast"), assessment.forecast.headline});
    }
    if (const Result<Outage> outage = outageOf(assessment, defaultOutage)) {
        found.append({tr("%1 without cleanup").arg(durationText(defaultOutage)), outage->text});
    }
    return found;
}

Facts migration(const ReportEvidence& evidence)
{
    const KeyFacts& facts = evidence.key.facts;
    return {{tr("To copy"), membersText(facts.members)},
            {tr("Rebuild from"), recordsText(facts)},
            {tr("Server version"), evidence.identity.text()}};
}

} // namespace scoreline::health::measures
