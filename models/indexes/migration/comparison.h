#pragma once

#include "models/base/async/batch_work.h"
#include "models/indexes/migration/migration_store.h"
#include "models/keys/facts/key_facts.h"

namespace scoreline::indexes {

/// One member's score in each of two keys. nullopt means that it is absent.
struct ScorePair {
    QByteArray member;
    std::optional<double> first;
    std::optional<double> second;
};

/// How two sorted sets differ. Scores in the same unit must be equal. Timestamps in different units must
/// match to the resolution of the coarser one.
struct Comparison {
    [[nodiscard]] qint64 differences() const { return onlyFirst + onlySecond + differentScore; }
    [[nodiscard]] qint64 seenInFirst() const { return same + differentScore + onlyFirst; }
    [[nodiscard]] bool comparesAsTimes() const;
    /// "9,000 the same, 3 only in the old key."
    [[nodiscard]] QString summary(const QString& firstName, const QString& secondName) const;
    /// How the scores were compared, as a sentence.
    [[nodiscard]] QString rule() const;

    KeyFacts first;
    KeyFacts second;
    qint64 onlyFirst = 0;
    qint64 onlySecond = 0;
    qint64 differentScore = 0;
    qint64 same = 0;
    /// The first hundred of each kind of difference.
    QList<ScorePair> examples;
    BatchOutcome ending;
};

/// Read-only, in bounded steps and bounded memory.
Task<Comparison> compareKeys(Session& session, KeyFacts first, KeyFacts second, ProgressControl control);

/// A cheap check for polling: reads both keys' sizes, and compares only their 100 highest members.
Task<Comparison> sampleDrift(Session& session, KeyFacts first, KeyFacts second);

/// Records a full comparison of the old and new keys in their migration's progress.
Task<Done> saveComparison(MigrationStore& store, Comparison comparison);

} // namespace scoreline::indexes
