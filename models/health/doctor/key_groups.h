#pragma once

#include "models/health/doctor/evidence.h"
#include "models/health/doctor/finding.h"
#include "models/health/doctor/key_families.h"
#include "models/limiters/kinds/quota.h"

namespace scoreline::health {

enum class SubjectKind { Queue, Limiter, Index, Set };

/// One sorted set, a family of them, or the keys of a limiter of any kind, as its checks saw it.
struct KeyGroup {
    /// True if its figures are scaled up from some of its keys.
    [[nodiscard]] bool isSampled() const { return keysChecked < keyCount; }
    /// True for a family, even while it has only one key.
    [[nodiscard]] bool isFamily() const { return name != key; }
    /// True for a limiter that does not keep a plain sorted set.
    [[nodiscard]] bool isStoredLimiter() const { return example && example->limiter; }
    /// The name that its samples are stored under.
    [[nodiscard]] QByteArray seriesName() const;

    QByteArray id;
    SubjectKind kind = SubjectKind::Set;
    /// The key, or the family's glob.
    QByteArray name;
    /// The key to open: the one with the most members, or a throttled one.
    QByteArray key;
    QString library;
    /// Only a name or a magnitude suggests its kind.
    bool isGuess = false;
    /// Its keys have no use but to a library.
    bool isInternal = false;
    qint64 keyCount = 0;
    qint64 keysChecked = 0;
    qint64 members = 0;
    std::optional<qint64> bytes = 0;
    /// Whether `bytes` includes an estimate for the members' records, and where their location came from.
    std::optional<FactSource> recordsSource;

    /// Empty unless all its keys have the same.
    limiters::KnownRule rule;
    /// The facts of `key`, for a limiter. Its counts are then of subjects, and of their requests.
    std::optional<KeyFacts> example;
    /// Among the keys that were checked. nullopt unless the rule is known.
    std::optional<qint64> throttled;

    /// A sentence about what it holds, if there is something particular to say.
    QString description;
    /// The first check that the ACL prevented.
    std::optional<Error> denial;
    /// Set if records were looked up for only some members.
    std::optional<Sampled> orphansSample;
};

/// What examineKey() could not settle about a key.
struct KeyGaps {
    std::optional<Error> denial;
    std::optional<Sampled> orphansSample;
};

/// Sorts checked keys into groups.
class KeyGrouping {
public:
    /// `families` must outlive it.
    explicit KeyGrouping(const KeyFamilies& families) : m_families(families) {}

    /// Returns the id of the key's group.
    QByteArray add(const KeyEvidence& key, const KeyGaps& gaps);
    /// `isTruncated` says that some keys were left out of the check.
    [[nodiscard]] QList<KeyGroup> groups(bool isTruncated) const;

private:
    struct Tally {
        KeyGroup group;
        qint64 largest = -1;
        /// The number of its keys that were checked, by family.
        QHash<QByteArray, qint64> checked;
    };

    const KeyFamilies& m_families;
    QMap<QByteArray, Tally> m_tallies;
    /// By family: how many keys were checked, and how many there are.
    QHash<QByteArray, std::pair<qint64, qint64>> m_coverage;
};

} // namespace scoreline::health
