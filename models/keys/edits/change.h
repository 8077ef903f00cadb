#pragma once

#include "models/base/async/batch_work.h"

#include <QByteArray>

namespace scoreline::inline keys {

/// One member's score before and after. nullopt means that the member is absent.
struct MemberEdit {
    [[nodiscard]] MemberEdit reversed() const { return {member, after, before}; }
    bool operator==(const MemberEdit&) const = default;

    QByteArray member;
    std::optional<double> before;
    std::optional<double> after;
};

struct ChangeCounts {
    void count(const MemberEdit& edit);
    [[nodiscard]] qint64 changed() const { return added + updated + removed; }
    /// "3 added, 1 removed."
    [[nodiscard]] QString text() const;
    /// "3 to add, 1 to remove."
    [[nodiscard]] QString plannedText() const;

    qint64 added = 0;
    qint64 updated = 0;
    qint64 removed = 0;
    /// Already as wanted, or changed by someone else meanwhile.
    qint64 skipped = 0;
    /// Added or updated, and no longer in the key when the change ended.
    qint64 gone = 0;
};

struct ChangeReport : BatchOutcome {

    [[nodiscard]] QString text() const;

    ChangeCounts counts;
    bool isAboutExpiry = false;
    /// True if it was forced to run without the journal, so it cannot be undone.
    bool isFinal = false;
    /// nullopt if nothing changed, or the change was too large for the journal.
    std::optional<qint64> undoId;
};

/// One entry of the undo journal. Times are by this machine's clock.
struct RecordedChange {
    enum class Kind {
        Separate, ///< Each of its edits can be undone by itself.
        Atomic,   ///< All of its edits or none.
        Expiry,
        Backfill,     ///< Undone like a separate one.
        Jobs,         ///< Each edit's member holds the writes that put one job back.
        LimiterReset, ///< The same for a limiter's keys. Its scores are their expiry in ms, and their number.
    };

    qint64 id = 0;
    Kind kind = Kind::Separate;
    QByteArray key;
    QString summary;
    Instant time;
    /// When the key was to expire before the change, and after it.
    std::optional<Instant> expiryBefore;
    std::optional<Instant> expiryAfter;
    /// Undo has been tried. With `wasSkipped`, it could restore nothing, and may be tried again by id.
    bool isUndone = false;
    bool wasSkipped = false;
    /// The server's fingerprint as text. Empty if unknown.
    QString fingerprint;
    /// False if the journal holds only the fact that it was made.
    bool isUndoable = true;
    bool isRunning = false;
};

} // namespace scoreline::inline keys
