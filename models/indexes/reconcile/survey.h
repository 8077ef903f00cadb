#pragma once

#include "models/indexes/reconcile/difference.h"
#include "models/indexes/reconcile/score_bins.h"
#include "models/keys/session/full_scan.h"

#include <array>

namespace scoreline::indexes {

/// How many differences of each kind are kept. The rest are only counted.
inline constexpr qsizetype maxCasesKept = 1000;

/// The differences of one kind.
struct DifferenceTally {
    [[nodiscard]] bool hasAllCases() const { return count == cases.size(); }
    /// Individual marks if few are visible and all were kept, or else a histogram.
    [[nodiscard]] Density toDensity(const DensityRequest& request) const;

    qint64 count = 0;
    QList<Difference> cases;
    ScoreBins bins;
    /// What repairing them all would add to the undo journal.
    qint64 journalBytes = 0;
    /// A record's score that is not a timestamp, although the index holds timestamps.
    std::optional<double> nonTimestampScore;
};

/// How an index differs from its records.
struct IndexSurvey {
    void take(const CheckResult& checked);

    [[nodiscard]] const DifferenceTally& of(DifferenceKind kind) const
    {
        return tallies.at(static_cast<std::size_t>(kind));
    }
    /// Orphans, missing members and wrong scores.
    [[nodiscard]] qint64 differences() const;
    /// The kept differences, sorted by score. Kinds that cannot be repaired come last.
    [[nodiscard]] QList<Difference> cases() const;
    /// "12 members have no record, and 1 score is wrong."
    [[nodiscard]] QString summary() const;
    /// Sentences about what cannot be repaired or could not be read.
    [[nodiscard]] QStringList caveats() const;

    IndexRecords records;
    MatchCounts matches;
    qint64 recordsSeen = 0;
    std::array<DifferenceTally, differenceKindCount> tallies;
    /// Why the records could not be listed. How many are missing is then unknown.
    std::optional<Error> scanError;
    BatchOutcome ending;
};

/// Scans the members first, then the records.
class SurveyWalk {
public:
    enum class Sides { Both, Members, Records };

    SurveyWalk(const IndexRecords& records, Sides sides);

    Task<CheckResult> step(Session& session);
    [[nodiscard]] bool isFinished() const { return !m_members && !m_names; }
    [[nodiscard]] const std::optional<Error>& scanError() const { return m_scanError; }

private:
    IndexRecords m_records;
    std::optional<FullScan> m_members;
    std::optional<FullScan> m_names;
    std::optional<Error> m_scanError;
};

/// A reason to skip the records, if they are a library's jobs.
std::optional<Error> reasonToSkipRecords(const KeyFacts& index);

/// Read-only, in bounded steps and bounded memory. Given a reason to skip the records, it scans only the
/// members, and that reason becomes the survey's `scanError`.
Task<IndexSurvey> surveyIndex(Session& session, IndexRecords records, ProgressControl control,
                              std::optional<Error> skipsRecords = {});

} // namespace scoreline::indexes
