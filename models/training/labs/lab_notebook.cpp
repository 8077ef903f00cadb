#include "models/training/labs/lab_notebook.h"

namespace scoreline::training {

void LabNotebook::adopt(const LabProgress& saved)
{
    m_progress.loans = saved.loans;
    if (!m_saving.isBusy()) {
        m_progress.marks = saved.marks;
    }
}

void LabNotebook::save(const QString& labId)
{
    m_unsavedMarks[labId] = mark(labId);
    writeUnsaved();
}

void LabNotebook::writeUnsaved()
{
    // One write at a time, so that an older one cannot overtake a newer.
    if (m_saving.isBusy() || m_unsavedMarks.isEmpty()) {
        return;
    }
    const auto change = [marks = std::exchange(m_unsavedMarks, {})](LabProgress& progress) {
        progress.marks.insert(marks);
    };
    m_saving.start(updateLabProgress(change), [this](const Result<LabProgress>& saved) {
        if (saved) {
            writeUnsaved();
        } else {
            m_onUnsaved(
                Error(saved.error().kind, tr("Your progress was not saved."), saved.error().message()));
        }
    });
}

} // namespace scoreline::training
