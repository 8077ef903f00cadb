#pragma once

#include "models/keys/patterns/limiter_address.h"
#include "models/keys/patterns/queue_address.h"
#include "models/keys/patterns/unit_guess.h"
#include "models/keys/session/session.h"

namespace scoreline::inline keys {

/// Where a fact about a key comes from. A guess may affect the display, but never permits a write.
enum class FactSource {
    Guessed,    ///< From the key's name or the size of its scores.
    Recognised, ///< From what a library, or Scoreline itself, has stored.
    Declared,   ///< By an option, a pattern file or a description.
};

/// The name in JSON: guessed, recognised, declared.
QString factSourceName(FactSource source);

/// What is known about a key from its patterns and a few of its members.
struct KeyFacts {
    /// nullopt if the score is not a time.
    [[nodiscard]] std::optional<Instant> timeOf(double score) const;

    /// nullopt if no mapping is known, or the member does not match it.
    [[nodiscard]] std::optional<RecordLocation> recordOf(const QByteArray& member) const;

    /// The pattern's meaning, or else the usual one for the key's role, if the role is not a guess.
    [[nodiscard]] std::optional<Meaning> meaning() const;
    /// The key's codec once it has these scores. They matter only if nothing else determines the unit.
    [[nodiscard]] ScoreCodec codecWith(const QList<double>& newScores) const;
    /// True if there are several members and their scores are all equal, so that their names order them.
    [[nodiscard]] bool hasOneScore() const { return members > 1 && finiteRange && finiteRange->width() == 0; }

    /// True if nothing but the key's name could suggest a role.
    [[nodiscard]] bool roleIsGuess() const { return roleSource == FactSource::Guessed; }

    /// True if the role is declared or recognised.
    [[nodiscard]] bool isKnownAs(Role wanted) const { return role == wanted && !roleIsGuess(); }

    /// True if this may be a geo set: only the size of the scores suggests that they are times.
    [[nodiscard]] bool mayBeGeohashes() const;

    QByteArray key;
    /// 0 if the key does not exist.
    qint64 members = 0;
    /// The lowest and highest finite score.
    std::optional<ScoreRange> finiteRange;
    /// The same without a time key's sentinels: what "fit all" shows.
    std::optional<ScoreRange> extent;
    ScoreCodec codec;
    /// Why the key is read in this unit, as a sentence.
    QString unitReason;
    /// What the scores alone suggest.
    std::optional<UnitGuess> guess;
    std::optional<Role> role;
    FactSource roleSource = FactSource::Guessed;
    FactSource unitSource = FactSource::Guessed;
    /// Of `pattern.records`, if there are any.
    FactSource recordsSource = FactSource::Declared;
    /// The members are too large to fetch, so the scores are unknown.
    bool isTooLargeToSample = false;
    /// True if Scoreline's job scripts have written to this queue.
    bool hasQueueLayout = false;
    /// The Scoreline queue that keeps its leases, finished jobs or settings in this key.
    std::optional<QByteArray> owningQueue;
    /// A library that may own the key, if the keys that would confirm it cannot be read. In contrast,
    /// `pattern.library` is never a guess.
    QString suspectedLibrary;
    Pattern pattern;
    /// Set only by code that knows the libraries' queues, for a key that was opened as one of a queue's.
    std::optional<QueueAddress> queue;
    /// Set only by code that knows the limiters' layouts. `members` is then 1 if a key of another type
    /// exists.
    std::optional<LimiterAddress> limiter;
    /// False for a queue's or a limiter's key of another type, which has no scores.
    bool isSortedSet = true;
};

/// One round trip of bounded reads, after one that measures the key. Some libraries' keys take more.
/// `unitIfEmpty` is for a key that has no scores to judge by.
Task<KeyFacts> describeKey(Session& session, QByteArray key, Unit unitIfEmpty = Unit::Milliseconds);

/// The same for many keys together, each with its own outcome.
Task<QList<Result<KeyFacts>>> describeKeys(Session& session, QList<QByteArray> keys);

} // namespace scoreline::inline keys
