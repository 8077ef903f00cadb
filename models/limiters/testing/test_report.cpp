#include "models/limiters/testing/test_report.h"

#include "models/base/values/number_text.h"

#include <array>

namespace scoreline::limiters {
namespace {

struct FaultNames {
    const char* id;
    const char* failed;
    const char* wanted;
};

const FaultNames& namesOf(LimiterFault fault)
{
    static constexpr std::array<FaultNames, 8> names{{
        {"allows-too-many", QT_TRANSLATE_NOOP("scoreline", "Allows too many"),
         QT_TRANSLATE_NOOP("scoreline", "No more than the limit")},
        {"allows-too-few", QT_TRANSLATE_NOOP("scoreline", "Allows too few"),
         QT_TRANSLATE_NOOP("scoreline", "The whole limit")},
        {"race", QT_TRANSLATE_NOOP("scoreline", "Race condition"), QT_TRANSLATE_NOOP("scoreline", "No race")},
        {"boundary-burst", QT_TRANSLATE_NOOP("scoreline", "Burst at a boundary"),
         QT_TRANSLATE_NOOP("scoreline", "No burst at a boundary")},
        {"counts-denials", QT_TRANSLATE_NOOP("scoreline", "Counts denied requests"),
         QT_TRANSLATE_NOOP("scoreline", "Denials do not count")},
        {"window-too-short", QT_TRANSLATE_NOOP("scoreline", "Window too short"),
         QT_TRANSLATE_NOOP("scoreline", "Blocks for long enough")},
        {"window-too-long", QT_TRANSLATE_NOOP("scoreline", "Window too long"),
         QT_TRANSLATE_NOOP("scoreline", "Unblocks on time")},
        {"no-ttl", QT_TRANSLATE_NOOP("scoreline", "Keys never expire"),
         QT_TRANSLATE_NOOP("scoreline", "Keys expire")},
    }};
    return names.at(static_cast<std::size_t>(fault));
}

} // namespace

QString faultId(LimiterFault fault)
{
    return namesOf(fault).id;
}

QString TestCheck::title() const
{
    return tr(outcome == Outcome::Failed ? namesOf(fault).failed : namesOf(fault).wanted);
}

QString TestCheck::message() const
{
    return QStringList{seen, cause, cure}.join(u' ').trimmed();
}

QList<TestCheck> TestReport::checksWith(TestCheck::Outcome outcome) const
{
    QList<TestCheck> found = checks;
    found.removeIf([outcome](const TestCheck& check) { return check.outcome != outcome; });
    return found;
}

QString TestReport::headline() const
{
    if (const qsizetype faults = checksWith(TestCheck::Outcome::Failed).size(); faults > 0) {
        return countText(faults, tr("%1 fault found."), tr("%1 faults found."));
    }
    const qsizetype open = checksWith(TestCheck::Outcome::NotJudged).size();
    return open == 0 ? tr("No fault found, in %1 requests.").arg(countText(record.requestCount()))
                     : tr("No fault found, but %1 of %2 checks could not be judged.")
                           .arg(countText(open), countText(checks.size()));
}

} // namespace scoreline::limiters
