#include "models/training/labs/lab_progress.h"

#include "models/base/async/background.h"
#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"

#include <QFile>
#include <QJsonArray>

namespace scoreline::training {

namespace {

constexpr int progressFormat = 1;

LabProgress progressIn(const QJsonObject& content)
{
    LabProgress progress;
    const QJsonObject labs = content["labs"].toObject();
    for (const QString& id : labs.keys()) {
        const QJsonValue labState = labs[id];
        progress.labStates[id] = {std::max(labState["step"].toInt(), 0), labState["finished"].toBool(),
                                  labState["script"].toString()};
    }
    for (const QJsonValueConstRef entry : content["loans"].toArray()) {
        const QJsonObject fields = entry.toObject();
        LabKeyReservation reservation{.server = fields["server"].toString()};
        for (const QJsonValueConstRef glob : fields["keys"].toArray()) {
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
        QJsonArray keys;
        for (const QByteArray& glob : reservation.keys) {
            keys.append(QString::fromUtf8(glob));
        }
        reservations.append(QJsonObject{{"server", reservation.server}, {"keys", keys}});
    }
    return {{"format", progressFormat}, {"labs", labs}, {"loans", reservations}};
}

Result<LabProgress> read(const QString& path)
{
    return QFile::exists(path) ? readJsonFile(path, progressFormat).map(progressIn) : LabProgress();
}

} // namespace

QString labProgressPath()
{
    return dataPath("labs.json");
}

Task<LabProgress> loadLabProgress()
{
    return runInBackground<LabProgress>([path = labProgressPath()] { return read(path); });
}

Task<LabProgress> updateLabProgress(std::function<void(LabProgress&)> change)
{
    return runInBackground<LabProgress>(
        [path = labProgressPath(), change = std::move(change)]() -> Result<LabProgress> {
            return changeFile(path, read, [&](LabProgress progress) {
                change(progress);
                return writeJsonFile(path, jsonOf(progress)).map([&](Done) { return progress; });
            });
        });
}

} // namespace scoreline::training
