#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"

namespace scoreline::health {

/// Runs every check of one key.
void examineKey(const KeyEvidence& key, Diagnosis& diagnosis);

/// Checks the keys, and the server as far as it matters to them. It only reads. Past `mostKeys`, each family
/// of names gets its turn, so that a crowd of limiter keys does not hide the one queue.
Task<Diagnosis> diagnose(Session& session, QList<QByteArray> keys, qint64 mostKeys, LocalKnowledge known);

/// For keys that came from a scan, which misses the nodes of a cluster that the user may not list.
void noteUnlistedNodes(const Session& session, Diagnosis& diagnosis);

/// The same as diagnose() for the sorted sets in scope that match. A glob without wildcards needs no SCAN.
Task<Diagnosis> diagnoseMatching(Session& session, QByteArray glob, qint64 mostKeys, LocalKnowledge known);

} // namespace scoreline::health
