#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/doctor/checks.h"
#include "models/queues/descriptions/library_description.h"

#include <cmath>

namespace scoreline::health {

using namespace indexes;

namespace {

constexpr Duration criticalLateness = 1h;

/// Bull and BullMQ keep repeat rules in a separate set. The jobs that they create are in the delayed set.
bool holdsRepeatRules(const KeyEvidence& key)
{
    return key.isThirdParty() && key.facts.key.endsWith(":repeat");
}

bool holdsDueJobs(const KeyEvidence& key)
{
    return key.is(Role::Queue) && key.facts.meaning().value_or(Meaning::Due) == Meaning::Due &&
           !holdsRepeatRules(key);
}

/// Excludes a library's finished jobs, which it purges on its own schedule.
bool holdsDeadlines(const KeyEvidence& key)
{
    return key.is(Role::Expiry) && key.facts.meaning().value_or(Meaning::Expiry) == Meaning::Expiry;
}

Duration toleratedLateness(const KeyEvidence& key)
{
    if (holdsDeadlines(key)) {
        return 15min;
    }
    const std::optional<Library>& library = key.facts.pattern.library;
    return queues::descriptionOf(library ? library->name : QString()).toleratedLateness;
}

/// Sentinels, and scores in a smaller unit, say nothing about how late a member is.
ScoreRange olderThan(Duration grace, const KeyEvidence& key)
{
    const ScoreCodec codec = key.facts.codec;
    if (!codec.isTime()) {
        return {-std::numeric_limits<double>::max(), std::nextafter(*key.now, -infiniteScore)};
    }
    return {thisCentury(codec).from, *key.now - codec.lengthOf(grace)};
}

Finding findingOf(const Reconciled& reconciled)
{
    return {.message =
                tr("Reconcile result from %1: %2").arg(zonedTimeText(reconciled.time), reconciled.summary),
            .remedy = tr("Repair the index in Reconcile. Write a record and its member in one script."),
            .evidence = {{tr("Records"), reconciled.records.mapping().recordsText()},
                         {tr("Checked"), membersText(reconciled.members)}},
            .view = "reconcile"};
}

} // namespace

std::optional<Coverage> coverageOfOverdue(const KeyEvidence& key)
{
    return holdsDueJobs(key) || holdsDeadlines(key) ? std::optional(Coverage()) : std::nullopt;
}

std::optional<Coverage> coverageOfOrphans(const KeyEvidence& key)
{
    const bool looksUp = key.facts.pattern.records && (!key.isThirdParty() || holdsDueJobs(key));
    return looksUp ? std::optional(sampleCoverage(key)) : std::nullopt;
}

Probes queueProbes(const KeyEvidence& key)
{
    Probes probes;
    if (key.now && (holdsDueJobs(key) || holdsDeadlines(key))) {
        probes.append({Probe::Late, olderThan(toleratedLateness(key), key)});
    }
    return probes;
}

bool needsRecord(const KeyEvidence& key, const Member& member)
{
    if (key.isThirdParty() && !holdsDueJobs(key)) {
        return false;
    }
    // A record with its own TTL expires on time, but its member stays until the next sweep.
    return !key.is(Role::Expiry) || !key.now || member.score > *key.now;
}

Verdict checkOverdue(const KeyEvidence& key)
{
    const bool isQueue = holdsDueJobs(key);
    if (key.isInCheckedQueue || (!isQueue && !holdsDeadlines(key))) {
        return {};
    }
    const Result<Tally> late = key.tally(Probe::Late);
    if (!key.now || !late) {
        return fail(late ? key.now.error() : late.error());
    }
    if (late->count == 0) {
        return {};
    }
    const KeyFacts& facts = key.facts;
    const double lateness = *key.now - late->first.score;
    const QString by = facts.codec.lengthText(lateness);
    Finding finding{
        .evidence = {{tr("Late"), countText(late->count)}, {tr("Oldest"), memberText(facts, late->first)}}};
    if (facts.codec.isTime()) {
        finding.evidence.append(
            {tr("Not counted"), tr("up to %1 late").arg(durationText(toleratedLateness(key)))});
    }
    if (isQueue) {
        const bool isCritical = facts.codec.isTime() && !facts.roleIsGuess() &&
                                lateness >= facts.codec.lengthOf(criticalLateness);
        finding.severity = isCritical ? Severity::Critical : Severity::Warning;
        finding.message =
            tr("%1, the oldest by %2.")
                .arg(countText(late->count, tr("%1 job is overdue"), tr("%1 jobs are overdue")), by);
        finding.remedy = tr("Check that workers are running and the queue is not paused. Add workers if they "
                            "cannot keep up.");
        finding.view = "jobs";
    } else {
        const QString sentence = facts.codec.isTime()
                                     ? tr("The index still holds %1 long past expiry, the oldest by %2.")
                                     : tr("The index still holds %1 past expiry, the oldest by %2.");
        finding.message = sentence.arg(membersText(late->count), by);
        finding.remedy = tr("Sweep the index, and check that its cleanup job runs. Redis does not expire "
                            "individual members.");
        finding.view = "sweep";
    }
    return finding;
}

Verdict checkOrphans(const KeyEvidence& key)
{
    const KeyFacts& facts = key.facts;
    if (key.reconciled && key.reconciled->differences > 0) {
        return findingOf(*key.reconciled);
    }
    if (!facts.pattern.records) {
        if (key.isThirdParty() || facts.hasQueueLayout ||
            !(key.is(Role::Queue) || key.is(Role::Expiry) || key.is(Role::Index))) {
            return {};
        }
        return fail(ErrorKind::BadInput, tr("The location of the members' records is not known."),
                    tr("Set a member-to-record mapping for the key."));
    }
    if (!key.sample || !key.orphans) {
        return fail(key.sample ? key.orphans.error() : key.sample.error());
    }
    const auto fits = [&](const Member& member) { return facts.recordOf(member.name).has_value(); };
    if (!key.sample->isEmpty() && std::ranges::none_of(*key.sample, fits)) {
        return fail(ErrorKind::BadInput, tr("No sampled member fits the member-to-record mapping."),
                    tr("Correct the mapping."));
    }
    const QList<Member>& orphans = key.orphans->members;
    if (orphans.isEmpty()) {
        return {};
    }
    return Finding{
        .message = tr("The record is missing for %1 of %2 sampled members.")
                       .arg(countText(orphans.size()), countText(key.orphans->lookedUp)),
        .remedy = tr("Check the mapping, then find and remove all orphans by reconciling. Delete a record "
                     "and its member in one script."),
        .evidence = {{tr("Orphan"), memberText(facts, orphans.first())},
                     {tr("Missing"), facts.recordOf(orphans.first().name).value_or(RecordLocation()).text()},
                     {tr("Members"), countText(facts.members)}},
        .view = key.is(Role::Queue) ? "jobs" : "reconcile"};
}

} // namespace scoreline::health
