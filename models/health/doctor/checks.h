#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"

// The per-key checks. Each is a pure function of the evidence. Probes are the score ranges they need counted.

namespace scoreline::health {

using Probes = QList<std::pair<Probe, ScoreRange>>;

/// How many members a check examined, out of the total.
struct Coverage {
    qint64 checked = 0;
    qint64 total = 0;
};

// Each returns `nullopt` if its check does not apply to the key.
std::optional<Coverage> coverageOfLimiter(const KeyEvidence& key);
std::optional<Coverage> coverageOfMemberIsScore(const KeyEvidence& key);
std::optional<Coverage> coverageOfOverdue(const KeyEvidence& key);
std::optional<Coverage> coverageOfOrphans(const KeyEvidence& key);
std::optional<Coverage> coverageOfCompositeMembers(const KeyEvidence& key);
std::optional<Coverage> coverageOfTrimming(const KeyEvidence& key);
std::optional<Coverage> coverageOfPlan(const KeyEvidence& key);

Probes limiterProbes(const KeyEvidence& key);
/// A limiter's TTL is too long if it is over both.
inline constexpr double longTtlWindows = 100;
inline constexpr double minLongTtlSeconds = 3600;
Failure unknownWindow();

Verdict checkNoTtl(const KeyEvidence& key);
Verdict checkShortTtl(const KeyEvidence& key);
Verdict checkLongTtl(const KeyEvidence& key);
Verdict checkNeverPruned(const KeyEvidence& key);
Verdict checkMemberIsScore(const KeyEvidence& key);

Probes queueProbes(const KeyEvidence& key);
/// False if it is normal for the record to be deleted before the member.
bool needsRecord(const KeyEvidence& key, const Member& member);
Verdict checkOverdue(const KeyEvidence& key);
Verdict checkOrphans(const KeyEvidence& key);

Probes scoreProbes(const KeyEvidence& key);
Verdict checkMixedUnits(const KeyEvidence& key);
Verdict checkPrecision(const KeyEvidence& key);
Verdict checkWritersClocks(const KeyEvidence& key);
Verdict checkCompositeMembers(const KeyEvidence& key);

Probes sizeProbes(const KeyEvidence& key);
/// False if no check would look at the key's history.
bool needsHistory(const KeyEvidence& key);
Verdict checkGrowing(const KeyEvidence& key);
/// Expected growth is a finding only when the key nears its planned maximum.
Verdict checkGrowth(const KeyEvidence& key, bool isExpected);
Verdict checkOverPlan(const KeyEvidence& key);
Verdict checkNeverTrimmed(const KeyEvidence& key);
Verdict checkHotKey(const KeyEvidence& key);

/// How much of the key its sample covers.
Coverage sampleCoverage(const KeyEvidence& key);
/// The member with its time, or with its score if that is not a timestamp.
QString memberText(const KeyFacts& facts, const Member& member);

} // namespace scoreline::health
