#pragma once

#include "models/health/doctor/key_groups.h"

namespace scoreline::health {

/// Runs every check of one key.
KeyGaps examineKey(const KeyEvidence& key, Diagnosis& diagnosis);

/// What the checks of the sorted sets and of the server found.
struct KeyDiagnosis {
    Diagnosis diagnosis;
    /// The limiters, and the sorted sets that are not part of a queue.
    QList<KeyGroup> groups;
    /// One key of each queue that the sorted sets revealed. Their status is still to be read.
    QList<KeyFacts> queues;
    /// Then neither the server nor the workers could be checked.
    bool isOfRecording = false;
};

/// Checks the keys, and the server settings that affect them and `libraryQueues`. `limiterKeys` are of any
/// other type. Read-only.
Task<KeyDiagnosis> diagnoseKeys(Session& session, KeyFamilies families, KeyFamilies limiterKeys,
                                QList<QueueAddress> libraryQueues, LocalData known);

/// Call for keys that came from SCAN, which misses cluster nodes that the user is not allowed to list.
void noteUnlistedNodes(const Session& session, Diagnosis& diagnosis);

} // namespace scoreline::health
