#pragma once

#include "models/health/doctor/evidence.h"

// "Is this key leaking?" The scores answer on the first read, whereas a trend takes a minute of samples.

namespace scoreline::health {

struct LeakAnswer {
    enum class Verdict { Leaking, Possible, NoSign, Unknown };

    Verdict verdict = Verdict::Unknown;
    QString headline;
    /// What was measured.
    QString reason;
    QString remedy;
};

struct LeakEvidence {
    /// Only the fields that judgeLeak() uses are filled. The caller sets the history.
    KeyEvidence key;
    /// These two are from the first read.
    qint64 membersAtFirst = 0;
    std::optional<QByteArray> oldestAtFirst;
    /// True if it was removed, not merely given a newer score.
    bool isOldestRemoved = false;
};

/// One round trip. `before` is the previous result for the same key, if any.
Task<LeakEvidence> readLeakEvidence(Session& session, KeyFacts facts, std::optional<LeakEvidence> before);

LeakAnswer judgeLeak(const LeakEvidence& evidence);

} // namespace scoreline::health
