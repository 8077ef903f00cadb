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

/// Walks the sorted sets in scope with SCAN, one bounded step at a time. A key may come more than once.
/// A queue's companion keys are reported as the queue.
class KeyScan {
public:
    explicit KeyScan(Session& session, QByteArray match = "*");

    Task<QList<FoundKey>> step();
    [[nodiscard]] bool isFinished() const { return m_walk.isFinished(); }
    /// True if cluster slots moved during the scan, so keys may have been missed.
    [[nodiscard]] bool haveSlotsMoved() const { return m_resharding.haveSlotsMoved(); }

private:
    Session* m_session;
    QByteArray m_match;
    CursorWalk m_walk;
    ReshardingDetector m_resharding;
};

/// Each key's size, in one round trip.
Task<QList<Result<qint64>>> countMembers(Session& session, QList<QByteArray> keys);

} // namespace scoreline::inline keys
