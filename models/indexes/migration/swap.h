#pragma once

// Cutover and rollback. Both put another set under the live name, and keep the one that was there.

#include "models/indexes/migration/comparison.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

enum class SwapKind { Cutover, Rollback };

/// What the server knows of a key's latest cutover or rollback.
struct SwapNote {
    QByteArray id;
    SwapKind kind = SwapKind::Cutover;
    /// The name that the live set had before.
    QByteArray incoming;
    /// Where the set that it replaced is. Nothing if there was none.
    std::optional<QByteArray> keptAs;
    Instant time;
    /// The live set's size just afterwards.
    qint64 members = 0;
    /// How much the two sets differed then.
    qint64 differences = 0;
};

struct SwapPlan {
    SwapKind kind = SwapKind::Cutover;
    QByteArray key;
    QByteArray incoming;
    /// A name that was free. Nothing if there is no live set to keep.
    std::optional<QByteArray> keptAs;
    /// The server says that this has been done, and running the plan writes nothing.
    bool isDone = false;
    /// Running one plan twice swaps once.
    QByteArray id;
    std::optional<SwapNote> note;
    /// Of the live set with the incoming one.
    std::optional<Comparison> comparison;
    /// What the user should know, as sentences.
    QStringList remarks;
    /// Signs of a mistake. While there are any, the swap runs only if forced.
    QStringList doubts;
};

inline constexpr const char* swapRules =
    "+eval +evalsha +zcard +type +pttl +hget +hset +rename +persist +pexpire";

Task<std::optional<SwapNote>> readSwapNote(Session& session, QByteArray key);

/// The first versioned name that no key has, and that the last cutover did not use.
Task<QByteArray> suggestNewKey(Session& session, QByteArray key);

/// That the keys are in different slots, as a sentence. Empty if they share one.
QString slotRemark(const QList<QByteArray>& keys);

// Both only read, and compare the two sets whole.

Task<SwapPlan> planCutover(Session& session, KeyFacts live, KeyFacts incoming, Steering steering);
/// From the server's state alone.
Task<SwapPlan> planRollback(Session& session, KeyFacts live, Steering steering);

/// One script. Gives where the set that was live is kept.
Task<std::optional<QByteArray>> runSwap(Session& session, SwapPlan plan, Force force);

} // namespace scoreline::indexes
