#include "models/health/doctor/doctor.h"
#include "models/health/report/measures.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::health {
namespace {

using namespace measures;

struct Topic {
    const char* id;
    QString title;
    QString question;
    Facts (*measure)(const ReportEvidence&);
    QStringList findingIds;
};

QList<Topic> topics()
{
    return {{"correctness",
             tr("Correctness"),
             tr("What is the source of truth, and how stale may this set be?"),
             correctness,
             {"orphans"}},
            {"ordering",
             tr("Ordering"),
             tr("What does a score mean, whose clock sets it, and do ties matter?"),
             ordering,
             {"mixed-units", "precision-lost", "clock-skew", "composite-members"}},
            {"atomicity",
             tr("Atomicity"),
             tr("Which steps must be atomic, and what guarantees that?"),
             atomicity,
             {"member-is-score", "delivered-twice", "schedule-duplicated"}},
            {"retention",
             tr("Retention"),
             tr("What removes old members and their records, and how often?"),
             retention,
             {"no-ttl", "ttl-shorter-than-window", "ttl-longer-than-window", "never-pruned", "never-trimmed",
              "growing"}},
            {"reliability",
             tr("Reliability"),
             tr("What happens if a worker dies, or the latest writes are lost?"),
             reliability,
             {"overdue", "lease-expired", "no-persistence", "evictable", "no-worker", "idle-workers",
              "paused", "no-scheduler", "hung-jobs", "starved", "blocked", "schedule-stopped", "failing",
              "retry-flood", "idle-consumers"}},
            {"capacity",
             tr("Capacity"),
             tr("How large may it get, including after a cleanup outage?"),
             capacity,
             {"over-plan", "near-maxmemory", "backlog", "rate-limited", "concurrency-limit"}},
            {"topology",
             tr("Topology"),
             tr("Which keys must share its slot, and how would you split it?"),
             topology,
             {"hot-key", "hot-slot"}},
            {"security",
             tr("Security"),
             tr("Who may read and write it in production, and over what connection?"),
             security,
             {}},
            {"migration",
             tr("Migration"),
             tr("How would you rebuild or replace it, and roll that back?"),
             migration,
             {}}};
}

Concern blankOf(const Topic& topic)
{
    return {.id = topic.id, .title = topic.title, .question = topic.question};
}

} // namespace

QList<Fact> Concern::gaps() const
{
    QList<Fact> facts = mapped(unchecked, [](const Unchecked& check) {
        return Fact{tr("Not checked: %1").arg(findingLabel(check.id)), check.reason.message()};
    });
    for (const Sampled& check : sampled) {
        facts.append({tr("Only sampled: %1").arg(findingLabel(check.id)), check.text()});
    }
    return facts;
}

QList<Concern> blankConcerns()
{
    return mapped(topics(), blankOf);
}

QList<Concern> concernsOf(const ReportEvidence& evidence)
{
    Diagnosis diagnosis;
    if (const KeyFacts& facts = evidence.key.facts; facts.members > 0 || facts.hasQueueLayout) {
        KeySummary summary;
        summary.add(evidence.key);
        examineKey(evidence.key, diagnosis);
        examineNode(evidence.server, summary, diagnosis);
        examineScope(summary, evidence.clockLead, evidence.identity.isCluster, diagnosis);
        if (!hashTagOf(facts.key).isEmpty()) {
            diagnosis.add("hot-slot", facts.key,
                          fail(ErrorKind::BadInput, tr("This check needs all the keys, not just this one."),
                               tr("See the Findings tab, or run scoreline-cli doctor.")));
        }
    }
    if (evidence.queue && evidence.key.facts.members == 0 && !evidence.key.facts.hasQueueLayout) {
        KeySummary summary;
        summary.addQueue(evidence.key.facts.key);
        examineNode(evidence.server, summary, diagnosis);
    }
    if (evidence.queue) {
        addQueueFindings(diagnosis, *evidence.queue);
    }
    QList<Concern> concerns;
    for (const Topic& topic : topics()) {
        Concern& concern = concerns.emplaceBack(blankOf(topic));
        concern.evidence = topic.measure(evidence);
        concern.findings = diagnosis.findings;
        concern.findings.removeIf(
            [&](const Finding& finding) { return !topic.findingIds.contains(finding.id); });
        concern.unchecked = diagnosis.unchecked;
        concern.unchecked.removeIf([&](const Unchecked& check) {
            return check.id == everyCheck ? topic.findingIds.isEmpty() : !topic.findingIds.contains(check.id);
        });
        concern.sampled = diagnosis.sampled;
        concern.sampled.removeIf([&](const Sampled& check) { return !topic.findingIds.contains(check.id); });
    }
    return concerns;
}

} // namespace scoreline::health
