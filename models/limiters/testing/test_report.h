#pragma once

#include "models/limiters/testing/test_record.h"

namespace scoreline::limiters {

/// The faults that a test looks for.
enum class LimiterFault {
    AllowsTooMany,
    AllowsTooFew,
    Race,
    BoundaryBurst,
    CountsDenials,
    WindowTooShort,
    WindowTooLong,
    NoTtl,
};

/// The id in JSON: allows-too-many. Users' scripts depend on them.
QString faultId(LimiterFault fault);

struct TestCheck {
    enum class Outcome { Passed, Failed, NotJudged };

    /// What was wrong, or else what the check is for: "Allows too many", "No more than the limit".
    [[nodiscard]] QString title() const;
    /// All of its sentences.
    [[nodiscard]] QString message() const;

    LimiterFault fault = LimiterFault::AllowsTooMany;
    Outcome outcome = Outcome::NotJudged;
    /// What happened, or why it cannot be judged.
    QString seen;
    /// The usual ones. Empty unless it failed.
    QString cause;
    QString cure;
    /// The scenario that shows it.
    std::optional<Scenario> scenario;
};

struct TestReport {
    [[nodiscard]] QList<TestCheck> checksWith(TestCheck::Outcome outcome) const;
    [[nodiscard]] bool isPassed() const { return checksWith(TestCheck::Outcome::Failed).isEmpty(); }
    /// "2 faults found.", "No fault found."
    [[nodiscard]] QString headline() const;

    /// With the expected answers set.
    TestRecord record;
    /// The algorithm whose answers those are.
    Algorithm algorithm = Algorithm::SlidingLog;
    /// One for each fault.
    QList<TestCheck> checks;
    QStringList notes;
};

} // namespace scoreline::limiters
