#pragma once

#include "models/traces/steps/trace.h"

namespace scoreline::traces {

enum class Fault : quint8 { LimiterRace, DoubleClaim, UnreadRangeDelete, ClientClock, UnpairedWrite };

/// The name in JSON: limiter-race, double-claim, unread-range-delete, client-clock, unpaired-write.
QString faultId(Fault fault);
/// "Count and add are not atomic"
QString faultTitle(Fault fault);
QString faultCure(Fault fault);
/// The source of a script that does it right. Empty if there is none to show.
QString cureScript(Fault fault);
/// The name of the lab that teaches it.
QString labAbout(Fault fault);

/// One time that a fault happened.
struct Occurrence {
    /// The steps that prove it, in order. The last one completes the fault.
    QList<qint64> steps;
    QByteArray member;
    /// For a limiter, the requests that it had then allowed. For a range delete, the members that were never
    /// read. For a clock, how many microseconds it is ahead.
    std::optional<qint64> amount;
};

/// One fault on one key.
struct TraceFinding {
    /// What one occurrence did, in a sentence.
    [[nodiscard]] QString headline(const Trace& trace, const Occurrence& occurrence) const;
    /// How its steps were ordered, and what follows from that.
    [[nodiscard]] QString explanation(const Trace& trace, const Occurrence& occurrence) const;
    /// The clearest occurrence's headline, and how often it happened.
    [[nodiscard]] QString message(const Trace& trace) const;
    [[nodiscard]] bool isOverLimit(const Occurrence& occurrence) const
    {
        return limit && occurrence.amount > limit;
    }
    /// The first that exceeded the limit. Without a limit, the one that allowed the most. Or else the first.
    [[nodiscard]] qsizetype clearest() const;

    Fault fault = Fault::LimiterRace;
    int key = 0;
    qint64 count = 0;
    /// The first hundreds.
    QList<Occurrence> occurrences;
    /// The limiter's, if it is declared.
    std::optional<qint64> limit;
};

/// What may be said of a trace without findings.
QString noFindingText(const Trace& trace);
/// "This happened 14 times in 30 s."
QString frequencyText(const Trace& trace, qint64 count);

} // namespace scoreline::traces
