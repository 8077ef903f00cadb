#include "ui/views/migration/migration_step.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/indexes/migration/shell_line.h"
#include "ui/kit/view/score_cells.h"
#include "ui/kit/widgets/list_table.h"
#include "ui/views/reconcile/reconcile_text.h"

namespace scoreline::views {

using namespace indexes;

MigrationStep::MigrationStep(MigrationController& controller, QString title)
    : m_controller(controller), m_title(std::move(title)), m_content(column({}, 10))
{
    setLayout(m_content);
}

QString MigrationStep::pendingLabel() const
{
    return scoreline::tr("to do");
}

QStringList MigrationStep::bothKeys() const
{
    return {argumentFor(m_controller.oldKey().key), argumentFor(m_controller.newKey().key)};
}

std::optional<StepMessage> MigrationStep::blockingMessage() const
{
    if (status().isCutOver()) {
        return StepMessage{
            Tone::Good, scoreline::tr("This key was cut over at %1.").arg(zonedTimeText(status().note->time)),
            scoreline::tr("To migrate it again, click Suggest to get another new key.")};
    }
    if (status().newKey.members == 0) {
        return StepMessage{Tone::Neutral, scoreline::tr("The new key is empty."),
                           scoreline::tr("Fill it in step 1.")};
    }
    return std::nullopt;
}

ListTable* makePairTable(const QString& firstTitle, const QString& secondTitle)
{
    return new ListTable(
        "pairs", tr("Members that differ"),
        {{tr("Member that differs")}, {firstTitle, timeColumnWidth}, {secondTitle, timeColumnWidth}});
}

void showPairs(ListTable& table, const std::optional<Comparison>& comparison, const QString& emptyText)
{
    QList<ScorePair> pairs = comparison ? comparison->examples : QList<ScorePair>();
    std::sort(pairs.begin(), pairs.end(), [](const ScorePair& a, const ScorePair& b) {
        return std::tie(a.first, a.second, a.member) > std::tie(b.first, b.second, b.member);
    });
    QList<TableRow> rows;
    for (const ScorePair& pair : std::as_const(pairs)) {
        rows.append({pair.member,
                     {memberCell(pair.member), placeCell(comparison->first, pair.first, tr("absent")),
                      placeCell(comparison->second, pair.second, tr("absent"))}});
    }
    table.setRows(rows, comparison ? tr("No member differs.") : emptyText);
}

void addCounts(Details& details, const Comparison& comparison, const QString& firstName,
               const QString& secondName)
{
    const auto add = [&](const QString& label, qint64 count) {
        details.fact(label, countText(count), count > 0 ? Tone::Warning : Tone::Neutral);
    };
    details.heading(tr("Members")).fact(tr("The same"), countText(comparison.same));
    add(tr("Only in %1").arg(firstName), comparison.onlyFirst);
    add(tr("Only in %1").arg(secondName), comparison.onlySecond);
    add(tr("Score differs"), comparison.differentScore);
    details.paragraph(comparison.rule());
}

} // namespace scoreline::views
