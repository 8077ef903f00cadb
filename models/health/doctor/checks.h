#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"

// The checks of one key. Each is a pure function of its evidence. The probes say what they need counted.

namespace scoreline::health {

using Probes = QList<std::pair<Probe, ScoreRange>>;

/// How many of how many members a check has looked at.
struct Coverage {
    qint64 looked = 0;
    qint64 total = 0;
};

// Each gives nothing for a key that does not call for its check.
std::optional<Coverage> coverageOfWindow(const KeyEvidence& key);
std::optional<Coverage> coverageOfMemberIsScore(const KeyEvidence& key);
std::optional<Coverage> coverageOfOverdue(const KeyEvidence& key);
std::optional<Coverage> coverageOfLeases(const KeyEvidence& key);
std::optional<Coverage> coverageOfOrphans(const KeyEvidence& key);
std::optional<Coverage> coverageOfCompositeMembers(const KeyEvidence& key);
std::optional<Coverage> coverageOfPlan(const KeyEvidence& key);

Probes windowProbes(const KeyEvidence& key);
Verdict checkNoTtl(const KeyEvidence& key);
Verdict checkShortTtl(const KeyEvidence& key);
Verdict checkNeverPruned(const KeyEvidence& key);
Verdict checkMemberIsScore(const KeyEvidence& key);

Probes queueProbes(const KeyEvidence& key);
/// False where it is normal for the record to go before the member.
bool needsRecord(const KeyEvidence& key, const Member& member);
Verdict checkOverdue(const KeyEvidence& key);
Verdict checkLeases(const KeyEvidence& key);
Verdict checkOrphans(const KeyEvidence& key);

Probes scoreProbes(const KeyEvidence& key);
Verdict checkMixedUnits(const KeyEvidence& key);
Verdict checkPrecision(const KeyEvidence& key);
Verdict checkWritersClocks(const KeyEvidence& key);
Verdict checkCompositeMembers(const KeyEvidence& key);

Probes sizeProbes(const KeyEvidence& key);
Verdict checkGrowing(const KeyEvidence& key);
/// Growth that is expected is a finding only when it nears the key's plan.
Verdict checkGrowth(const KeyEvidence& key, bool isExpected);
Verdict checkOverPlan(const KeyEvidence& key);
Verdict checkHotKey(const KeyEvidence& key);

/// That of the key's sample.
Coverage sampleCoverage(const KeyEvidence& key);
/// The scores that are dates from 2000 to 2099.
ScoreRange thisCentury(ScoreCodec codec);
/// The member with its time, or with its score if that is no time.
QString memberText(const KeyFacts& facts, const Member& member);

} // namespace scoreline::health
