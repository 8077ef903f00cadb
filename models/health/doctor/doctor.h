#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"

namespace scoreline::health {

/// Runs every check of one key.
void examineKey(const KeyEvidence& key, Diagnosis& diagnosis);

/// Checks the keys and the server settings that affect them. Read-only. Above `maxKeys`, it picks keys
/// evenly across name prefixes, so that thousands of limiter keys do not hide the one queue.
Task<Diagnosis> diagnose(Session& session, QList<QByteArray> keys, qint64 maxKeys, LocalData known);

/// Call for keys that came from SCAN, which misses cluster nodes that the user is not allowed to list.
void noteUnlistedNodes(const Session& session, Diagnosis& diagnosis);

/// The same as diagnose() for the sorted sets in scope that match. A glob without wildcards needs no SCAN.
Task<Diagnosis> diagnoseMatching(Session& session, QByteArray glob, qint64 maxKeys, LocalData known);

} // namespace scoreline::health
