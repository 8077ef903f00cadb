#pragma once

#include "models/base/async/batch_size.h"
#include "models/base/async/batch_work.h"
#include "models/keys/session/session.h"
#include "models/server/redis/cursor_walk.h"
#include "models/server/redis/resharding_detector.h"

namespace scoreline::inline keys {

/// A CursorWalk for work that must see everything. It returns every element that exists for the whole scan,
/// drops repeats, and fails where elements could have been missed. Its steps are bounded by bytes.
class FullScan {
public:
    /// `size` is the set's current size. The scan fails if the set grows to many times that.
    static FullScan overMembers(const QByteArray& key, qint64 size);
    /// Gives the fields' names, without scores.
    static FullScan overFields(const QByteArray& hash, const QByteArray& glob);
    static FullScan overKeys(const QByteArray& glob);

    Task<QList<Member>> step(Session& session);

    [[nodiscard]] bool isFinished() const { return m_walk.isFinished(); }
    /// Where the next step starts.
    [[nodiscard]] const QByteArray& cursor() const { return m_walk.cursor(); }
    void moveTo(const QByteArray& cursor) { m_walk.moveTo(cursor); }

private:
    explicit FullScan(CursorWalk walk);

    [[nodiscard]] bool isOverKeys() const { return m_walk.scan().name() == "SCAN"; }

    Task<Done> checkSlotsStayed(Session& session);
    bool isNew(const QByteArray& name);

    CursorWalk m_walk;
    AdaptiveCount m_perStep;
    ReshardingDetector m_resharding;
    std::optional<qint64> m_namesLeft;
    /// Redis repeats names when a table shrinks, and only those just before the cursor.
    QSet<QByteArray> m_recent;
    QSet<QByteArray> m_earlier;
};

QList<QByteArray> namesOf(const QList<Member>& members);

/// For work with an estimated total. Once the estimate is exceeded, the progress shows no total.
ProgressControl withEstimatedTotal(ProgressControl control);

/// Reads runs of adjacent members at evenly spaced ranks, including the highest, in one round trip.
Task<QList<Member>> sampleMembers(Session& session, QByteArray key, qint64 size, qint64 count);

} // namespace scoreline::inline keys
