#pragma once

#include "models/keys/session/session.h"
#include "models/server/redis/cursor_walk.h"
#include "models/server/redis/resharding_detector.h"

namespace scoreline::inline keys {

struct FoundKey {
    QByteArray key;
    /// True if a companion key shows that this is a job queue. It may be empty, and so not exist itself.
    bool isQueue = false;
};

/// One step of a scan for keys of every type.
struct ScanStep {
    QList<FoundKey> sortedSets;
    /// These two are as the server sent them, and so may include keys outside the scope.
    Reply allKeys;
    Reply streams;
    bool isFirst = false;
    bool isLast = false;
};

/// Walks the sorted sets in scope with SCAN, one bounded step at a time. A key may come more than once.
/// A queue's companion keys are reported as the queue.
class KeyScan {
public:
    explicit KeyScan(Session& session, QByteArray match = "*");

    Task<QList<FoundKey>> step();
    /// Instead of step(). SCAN names no types, so this walks the same part of the keyspace three times, while
    /// it is in the server's processor cache.
    Task<ScanStep> stepAllTypes();
    [[nodiscard]] bool isFinished() const { return m_isFinished; }
    /// True if cluster slots moved during the scan, so keys may have been missed.
    [[nodiscard]] bool haveSlotsMoved() const { return m_resharding.haveSlotsMoved(); }

private:
    [[nodiscard]] QList<FoundKey> sortedSetsIn(const Reply& keys) const;

    Session* m_session;
    QByteArray m_match;
    CursorWalk m_walk;
    CursorWalk m_allKeys;
    CursorWalk m_streams;
    bool m_isFinished = false;
    ReshardingDetector m_resharding;
};

/// Each key's size, in one round trip.
Task<QList<Result<qint64>>> countMembers(Session& session, QList<QByteArray> keys);

} // namespace scoreline::inline keys
