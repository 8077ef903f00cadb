#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/lab_progress.h"

namespace scoreline::training {

/// A student's progress as the window knows it, saved in the background.
class LabNotebook {
public:
    explicit LabNotebook(std::function<void(const Error&)> onUnsaved) : m_onUnsaved(std::move(onUnsaved)) {}

    /// Takes what was read from the file, but for marks that are newer here.
    void adopt(const LabProgress& saved);
    /// A change lasts once save() is called.
    LabMark& mark(const QString& labId) { return m_progress.marks[labId]; }
    void save(const QString& labId);

    [[nodiscard]] const LabProgress& progress() const { return m_progress; }

private:
    void writeUnsaved();

    std::function<void(const Error&)> m_onUnsaved;
    LabProgress m_progress;
    QMap<QString, LabMark> m_unsavedMarks;
    TaskSlot m_saving;
};

} // namespace scoreline::training
