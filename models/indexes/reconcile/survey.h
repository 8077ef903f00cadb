#pragma once

#include "models/indexes/reconcile/difference.h"
#include "models/indexes/reconcile/score_bins.h"
#include "models/keys/session/cursor_walk.h"

#include <array>

namespace scoreline::indexes {

/// Of each kind, this many differences are kept. The rest are only counted.
inline constexpr qsizetype mostCasesKept = 1000;

/// The differences of one kind.
struct DifferenceTally {
    [[nodiscard]] bool isKeptWhole() const { return count == cases.size(); }
    /// Marks where few are in sight and all were kept, and columns otherwise.
    [[nodiscard]] Density picture(const DensityRequest& request) const;

    qint64 count = 0;
    QList<Difference> cases;
    ScoreBins bins;
    /// What repairing them all would add to the undo journal.
    qint64 journalBytes = 0;
    /// A score from a record that is no date, though the index holds dates.
    std::optional<double> oddScore;
};

/// How an index differs from its records.
struct IndexSurvey {
    void take(const Findings& findings);

    [[nodiscard]] const DifferenceTally& of(DifferenceKind kind) const
    {
        return tallies.at(static_cast<std::size_t>(kind));
    }
    /// Orphans, missing members and wrong scores.
    [[nodiscard]] qint64 differences() const;
    /// Those that were kept, by score. What is counted apart comes last.
    [[nodiscard]] QList<Difference> cases() const;
    /// "12 members have no record, and 1 score is wrong."
    [[nodiscard]] QString summary() const;
    /// What was counted apart or could not be looked at, as sentences.
    [[nodiscard]] QStringList caveats() const;

    IndexRecords records;
    MatchCounts matches;
    qint64 recordsSeen = 0;
    std::array<DifferenceTally, differenceKindCount> tallies;
    /// Why the records could not be listed. How many are missing is then unknown.
    std::optional<Error> listingProblem;
    Ending ending;
};

/// The members first, then the records.
class SurveyWalk {
public:
    enum class Sides { Both, Members, Records };

    SurveyWalk(const IndexRecords& records, Sides sides);

    Task<Findings> step(Session& session);
    [[nodiscard]] bool isFinished() const { return !m_members && !m_names; }
    [[nodiscard]] const std::optional<Error>& listingProblem() const { return m_listingProblem; }

private:
    IndexRecords m_records;
    std::optional<CursorWalk> m_members;
    std::optional<CursorWalk> m_names;
    std::optional<Error> m_listingProblem;
};

/// A reason to skip the records, if they are a library's jobs.
std::optional<Error> whyListedElsewhere(const KeyFacts& index);

/// Only reads, in bounded steps and bounded memory. Given a reason to skip the records, it walks only the
/// members, and that reason becomes the survey's `listingProblem`.
Task<IndexSurvey> surveyIndex(Session& session, IndexRecords records, Steering steering,
                              std::optional<Error> skipsRecords = {});

} // namespace scoreline::indexes
