#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/lab_folder.h"
#include "models/training/labs/lab_progress.h"

#include <QObject>

namespace scoreline::training {

/// The window's copy of the labs on offer and of the student's progress. It saves in the background.
class LabCourse : public QObject {
    Q_OBJECT

public:
    /// Reads the progress and the folder of labs again.
    void load();
    /// A change made meanwhile is kept.
    Task<Done> readProgress();
    /// An empty path leaves only the built-in labs.
    void setFolder(const QString& path);
    /// Call save() to keep a change.
    LabState& stateOf(const Lab& lab);
    void save(const Lab& lab);
    Task<Done> exportTo(QString path, QString student);
    Task<Done> forgetStudent();

    [[nodiscard]] const LabProgress& progress() const { return m_progress; }
    [[nodiscard]] const LabFolder& folder() const { return m_folder; }
    /// "Lab 2 of 19". Empty for a lab that is in neither list.
    [[nodiscard]] QString placeOf(const Lab& lab) const;

signals:
    void changed();
    void warned(const scoreline::Error& warning);

private:
    Task<Done> readAll();
    void change(const std::function<void(LabProgress&)>& edit);

    LabProgress m_progress;
    LabFolder m_folder;
    /// Counts the changes in memory.
    qint64 m_revision = 0;
    TaskSlot m_loading;
    TaskSlot m_saving;
};

} // namespace scoreline::training
