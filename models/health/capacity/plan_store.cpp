#include "models/health/capacity/plan_store.h"

#include "models/base/store/json_store.h"

namespace scoreline::health {

using Plans = QList<GlobPlan>;

PlanStore::PlanStore(QString path) : m_path(std::move(path)) {}

QString PlanStore::defaultPath()
{
    return settingsPath("plans.json");
}

Task<Plans> PlanStore::readSaved()
{
    return JsonStore(defaultPath(), planFormat).readInBackground();
}

void PlanStore::set(const QByteArray& glob, Figure figure, std::optional<double> value)
{
    apply([=](Plans& plans) { setFigure(plans, glob, figure, value); });
}

Task<qsizetype> PlanStore::importFile(QString path)
{
    const std::function<Result<Plans>()> read = [path] { return readJsonFile(path, planFormat); };
    const Plans team = co_await runInBackground(read);
    apply([team](Plans& plans) {
        plans.removeIf([&](const GlobPlan& own) {
            return std::ranges::find(team, own.glob, &GlobPlan::glob) != team.end();
        });
        plans = team + plans;
    });
    co_return team.size();
}

Task<Done> PlanStore::saveAs(QString path, const PatternStore& patterns) const
{
    Plans plans = m_plans;
    for (const Pattern& choice : patterns.choicesForTeamFile()) {
        if (const std::optional<qint64> maximum = patterns.choiceFor(choice.key).maxMembers) {
            setFigure(plans, choice.key, Figure::MaxMembers, static_cast<double>(*maximum));
        }
    }
    return runInBackground<Done>(
        [target = std::move(path), plans] { return writeJsonFile(target, planFormat, plans); });
}

void PlanStore::apply(const Edit& edit)
{
    edit(m_plans);
    m_unsaved.append(edit);
    synchronize();
    emit changed();
}

void PlanStore::synchronize()
{
    if (m_work.isBusy()) {
        return;
    }
    const JsonStore store(m_path, planFormat);
    const auto applyEdits = [edits = m_unsaved](Plans& stored) {
        for (const Edit& edit : edits) {
            edit(stored);
        }
    };
    m_work.start(m_unsaved.isEmpty() ? store.readInBackground() : store.changeInBackground(applyEdits),
                 [this, saved = m_unsaved.size()](const Result<Plans>& stored) {
                     if (!stored) {
                         emit fileFailed(stored.error().message());
                         return;
                     }
                     m_unsaved.remove(0, saved);
                     if (m_unsaved.isEmpty()) {
                         m_plans = *stored;
                         emit changed();
                     } else {
                         synchronize();
                     }
                 });
}

} // namespace scoreline::health
