#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"
#include "models/health/doctor/server_evidence.h"

namespace scoreline::health {

/// What the checks of the whole server need to know about its keys.
struct KeySummary {
    struct Keys {
        void add(const QByteArray& key, qint64 members);

        qint64 count = 0;
        QByteArray largest;
        qint64 maxMembers = -1;
    };

    void add(const KeyEvidence& key);
    /// A queue that may have no sorted set.
    void addQueue(const QByteArray& key);

    qint64 keyCount = 0;
    Keys all;
    /// Queues and expiration indexes, where losing the key loses work.
    Keys durable;
    Keys durableWithTtl;
    std::optional<Error> ttlProblem;
    /// Keys whose scores are compared with the current time.
    Keys timed;
    QMap<QByteArray, Keys> byHashTag;
};

// Each finding is reported once, on the largest affected key, and only if there is one.

/// Memory, persistence and eviction. `summary` holds the keys of this node.
void examineNode(const ServerEvidence& server, const KeySummary& summary, Diagnosis& diagnosis);
/// Clocks and hash tags. `lead` is how far the server's clock is ahead of this machine's.
void examineScope(const KeySummary& summary, std::optional<Duration> lead, bool isCluster,
                  Diagnosis& diagnosis);

} // namespace scoreline::health
