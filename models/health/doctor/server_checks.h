#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"
#include "models/health/doctor/server_evidence.h"

namespace scoreline::health {

/// What the checks of the whole server need to know about its keys.
struct Census {
    struct Keys {
        void add(const KeyFacts& facts);

        qint64 count = 0;
        QByteArray largest;
        qint64 mostMembers = -1;
    };

    void add(const KeyEvidence& key);

    qint64 keyCount = 0;
    /// Queues and expiry indexes, whose loss loses work.
    Keys durable;
    Keys durableWithTtl;
    std::optional<Error> ttlProblem;
    /// Those that are compared with now.
    Keys timed;
    QMap<QByteArray, Keys> byHashTag;
};

// Each remark is made once, on the largest key for which it matters, and not at all if there is none.

/// Persistence and eviction. `census` holds the keys of this node.
void examineNode(const ServerEvidence& server, const Census& census, Diagnosis& diagnosis);
/// Clocks and hash tags. `lead` is how far the server's clock is ahead of this machine's.
void examineScope(const Census& census, std::optional<Duration> lead, bool isCluster, Diagnosis& diagnosis);

} // namespace scoreline::health
