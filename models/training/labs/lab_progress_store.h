#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/lab_progress.h"

namespace scoreline::training {

/// The GUI's in-memory copy of the student's progress, saved in the background.
class LabProgressStore {
public:
    explicit LabProgressStore(std::function<void(const Error&)> onSaveError)
        : m_onSaveError(std::move(onSaveError))
    {
    }

    /// Takes the progress read from the file, but keeps the local lab states while a save is running.
    void adopt(const LabProgress& saved);
    /// Call save() to persist a change.
    LabState& labState(const QString& labId) { return m_progress.labStates[labId]; }
    void save(const QString& labId);

    [[nodiscard]] const LabProgress& progress() const { return m_progress; }

private:
    std::function<void(const Error&)> m_onSaveError;
    LabProgress m_progress;

    TaskSlot m_saving;
};

} // namespace scoreline::training
