#pragma once

// Cutover and rollback. Both put another set under the live name, and keep the one that was there.

#include "models/indexes/migration/comparison.h"
#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

enum class SwapKind { Cutover, Rollback };

/// The server's record of a key's latest cutover or rollback.
struct SwapMarker {
    QByteArray id;
    SwapKind kind = SwapKind::Cutover;
    /// The name that the live set had before.
    QByteArray incoming;
    /// The key that now holds the replaced set. nullopt if there was none.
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
    /// An unused name for the live set's backup. nullopt if there is no live set.
    std::optional<QByteArray> keptAs;
    /// The server shows that the swap is already done, so running the plan writes nothing.
    bool isDone = false;
    /// Makes the swap idempotent.
    QByteArray id;
    std::optional<SwapMarker> note;
    /// Compares the live set with the incoming one.
    std::optional<Comparison> comparison;
    /// What the user should know, as sentences.
    QStringList remarks;
    /// If there are any, the swap runs only when forced.
    QStringList warnings;
};

inline constexpr const char* swapRules =
    "+eval +evalsha +zcard +type +pttl +hget +hset +rename +persist +pexpire";

Task<std::optional<SwapMarker>> readSwapMarker(Session& session, QByteArray key);

/// The first versioned name that does not exist, and that the last cutover did not use.
Task<QByteArray> suggestNewKey(Session& session, QByteArray key);

/// A sentence saying that the keys are in different slots. Empty if they share one.
QString slotRemark(const QList<QByteArray>& keys);

// Both are read-only, and compare the two sets in full.

Task<SwapPlan> planCutover(Session& session, KeyFacts live, KeyFacts incoming, ProgressControl control);
/// Needs only the server's state.
Task<SwapPlan> planRollback(Session& session, KeyFacts live, ProgressControl control);

/// Runs one script. Returns the key that now holds the previously live set.
Task<std::optional<QByteArray>> runSwap(Session& session, SwapPlan plan, Force force);

} // namespace scoreline::indexes
