#pragma once

#include "models/health/doctor/evidence.h"

// "Is this key leaking?" The scores answer that at the first look, where a trend takes a minute of samples.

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
    /// Only what judgeLeak() looks at is filled, and the history is left to the caller.
    KeyEvidence key;
    /// These two are from the first look.
    qint64 membersAtFirst = 0;
    std::optional<QByteArray> oldestAtFirst;
    /// A member that was only given a newer score has not left.
    bool oldestHasLeft = false;
};

/// One round trip. `before` is the last look at the same key, if there was one.
Task<LeakEvidence> readLeakEvidence(Session& session, KeyFacts facts, std::optional<LeakEvidence> before);

LeakAnswer judgeLeak(const LeakEvidence& evidence);

} // namespace scoreline::health
