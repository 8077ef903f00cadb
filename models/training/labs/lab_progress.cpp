#include "models/training/labs/lab_progress.h"
#include "models/base/store/json_store.h"

#include <QJsonArray>

namespace scoreline::training {

namespace {

LabProgress readProgress(JsonFields& file)
{
    LabProgress progress;
    JsonFields labs = file.object("labs");
    for (const QString& id : labs.names()) {
        JsonFields lab = labs.object(id);
        progress.labStates[id] = {lab.count("step"), lab.flag("finished"), lab.text("script")};
    }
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
    QJsonObject labs;
    for (const auto& [id, labState] : progress.labStates.asKeyValueRange()) {
        labs[id] = QJsonObject{
            {"step", labState.step}, {"finished", labState.isFinished}, {"script", labState.script}};
    }
    QJsonArray reservations;
    for (const LabKeyReservation& reservation : progress.reservations) {
        const QJsonArray keys = mappedTo<QJsonArray>(
            reservation.keys, [](const QByteArray& glob) { return QString::fromUtf8(glob); });
        reservations.append(QJsonObject{{"server", reservation.server}, {"keys", keys}});
    }
    return {{"labs", labs}, {"loans", reservations}};
}

JsonStore<LabProgress> progressFile()
{
    return {labProgressPath(), {1, readProgress, jsonOf}};
}

} // namespace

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
