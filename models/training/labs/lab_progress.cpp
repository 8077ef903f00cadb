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
        const QJsonValue mark = labs[id];
        progress.marks[id] = {std::max(mark["step"].toInt(), 0), mark["finished"].toBool(),
                              mark["script"].toString()};
    }
    for (const QJsonValueConstRef entry : content["loans"].toArray()) {
        const QJsonObject fields = entry.toObject();
        LabLoan loan{.server = fields["server"].toString()};
        for (const QJsonValueConstRef glob : fields["keys"].toArray()) {
            loan.keys.append(glob.toString().toUtf8());
        }
        // No globs at all would be a scope without limits.
        if (!loan.keys.isEmpty()) {
            progress.loans.append(loan);
        }
    }
    return progress;
}

QJsonObject jsonOf(const LabProgress& progress)
{
    QJsonObject labs;
    for (const auto& [id, mark] : progress.marks.asKeyValueRange()) {
        labs[id] = QJsonObject{{"step", mark.step}, {"finished", mark.isFinished}, {"script", mark.script}};
    }
    QJsonArray loans;
    for (const LabLoan& loan : progress.loans) {
        QJsonArray keys;
        for (const QByteArray& glob : loan.keys) {
            keys.append(QString::fromUtf8(glob));
        }
        loans.append(QJsonObject{{"server", loan.server}, {"keys", keys}});
    }
    return {{"format", progressFormat}, {"labs", labs}, {"loans", loans}};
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
