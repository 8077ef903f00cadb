#pragma once

#include "models/base/async/batch_size.h"
#include "models/base/async/batch_work.h"
#include "models/keys/session/session.h"
#include "models/server/redis/resharding_detector.h"

#include <QSet>

namespace scoreline::inline keys {

/// Iterates with ZSCAN, HSCAN or SCAN, one bounded step at a time. It returns every element that exists for
/// the whole scan, however the others change.
class CursorWalk {
public:
    /// `size` is the set's current size. The scan fails if the set grows to many times that.
    static CursorWalk overMembers(const QByteArray& key, qint64 size);
    /// Gives the fields' names, without scores.
    static CursorWalk overFields(const QByteArray& hash, const QByteArray& glob);
    static CursorWalk overKeys(const QByteArray& glob);

    Task<QList<Member>> step(Session& session);

    [[nodiscard]] bool isFinished() const { return m_isFinished; }
    /// Where the next step starts.
    [[nodiscard]] const QByteArray& cursor() const { return m_cursor; }
    void moveTo(const QByteArray& cursor) { m_cursor = cursor; }

private:
    CursorWalk(Command start, QByteArray glob);

    Task<Done> checkSlotsStayed(Session& session);
    bool isNew(const QByteArray& name);

    Command m_start;
    QByteArray m_glob;
    AdaptiveCount m_perStep;
    QByteArray m_cursor = "0";
    bool m_isFinished = false;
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
