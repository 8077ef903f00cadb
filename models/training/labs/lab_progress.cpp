#include "models/training/labs/lab_progress.h"
#include "models/base/store/json_store.h"

#include <QJsonArray>

namespace scoreline::training {

namespace {

LabProgress readProgress(JsonFields& file)
{
    LabProgress progress{.labStates = readLabStates(file.object("labs")),
                         .student = file.text("student"),
                         .labFolder = file.text("lab_folder")};
    for (const QJsonValue& loan : file.list("loans")) {
        JsonFields fields = file.nested("\"loans\"", loan);
        LabKeyReservation reservation{.server = fields.text("server")};
        for (const QJsonValue& glob : fields.list("keys")) {
            reservation.keys.append(glob.toString().toUtf8());
        }
        // An empty glob list would mean an unlimited scope.
        if (!reservation.keys.isEmpty()) {
            progress.reservations.append(reservation);
        }
    }
    return progress;
}

QJsonObject jsonOf(const LabProgress& progress)
{
    QJsonArray reservations;
    for (const LabKeyReservation& reservation : progress.reservations) {
        const QJsonArray keys = mappedTo<QJsonArray>(
            reservation.keys, [](const QByteArray& glob) { return QString::fromUtf8(glob); });
        reservations.append(QJsonObject{{"server", reservation.server}, {"keys", keys}});
    }
    return {{"labs", labStatesJson(progress.labStates)},
            {"loans", reservations},
            {"student", progress.student},
            {"lab_folder", progress.labFolder}};
}

JsonStore<LabProgress> progressFile()
{
    return {labProgressPath(), {2, readProgress, jsonOf}};
}

} // namespace

qsizetype LabState::openStep() const
{
    const auto open = std::ranges::find(steps, false, &StepRecord::isPassed);
    return steps.value(step).isPassed && open != steps.end() ? open - steps.begin() : step;
}

LabStates readLabStates(JsonFields labs)
{
    constexpr qsizetype maxStepsRead = 1000;
    // Keeps the sums of a class's counts from overflowing.
    constexpr qint64 maxCount = 1'000'000;
    LabStates states;
    for (const QString& id : labs.names()) {
        JsonFields lab = labs.object(id);
        LabState& state =
            states[id] = {std::min<qsizetype>(lab.count("step"), maxStepsRead), lab.flag("finished"),
                          lab.text("script"), lab.text("program"), lab.text("title")};
        for (const QJsonValue& entry : lab.list("steps", maxStepsRead)) {
            JsonFields step = lab.nested(tr("step %1").arg(state.steps.size() + 1), entry);
            state.steps.append({step.text("title"), step.flag("passed"),
                                std::min(step.count("wrong_tries"), maxCount),
                                std::min(step.count("hints"), maxCount), step.flag("saw_solution")});
        }
    }
    return states;
}

QJsonObject labStatesJson(const LabStates& states)
{
    QJsonObject labs;
    for (const auto& [id, state] : states.asKeyValueRange()) {
        const auto steps = mappedTo<QJsonArray>(state.steps, [](const StepRecord& step) {
            return QJsonObject{{"title", step.title},
                               {"passed", step.isPassed},
                               {"wrong_tries", step.wrongTries},
                               {"hints", step.hints},
                               {"saw_solution", step.sawSolution}};
        });
        labs[id] =
            QJsonObject{{"step", state.step},       {"finished", state.isFinished}, {"script", state.script},
                        {"program", state.program}, {"title", state.title},         {"steps", steps}};
    }
    return labs;
}

QString labProgressPath()
{
    return dataPath("labs.json");
}

Task<LabProgress> loadLabProgress()
{
    return progressFile().readInBackground();
}

Task<LabProgress> updateLabProgress(const std::function<void(LabProgress&)>& change)
{
    return progressFile().changeInBackground(change);
}

} // namespace scoreline::training
