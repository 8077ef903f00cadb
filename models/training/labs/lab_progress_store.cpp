#include "models/training/labs/lab_progress_store.h"

namespace scoreline::training {

void LabProgressStore::adopt(const LabProgress& saved)
{
    m_progress.reservations = saved.reservations;
    if (!m_saving.isBusy()) {
        m_progress.labStates = saved.labStates;
    }
}

void LabProgressStore::save(const QString& labId)
{
    m_unsavedStates[labId] = labState(labId);
    writeUnsaved();
}

void LabProgressStore::writeUnsaved()
{
    // One write at a time, so that an older one cannot overtake a newer.
    if (m_saving.isBusy() || m_unsavedStates.isEmpty()) {
        return;
    }
    const auto change = [labStates = std::exchange(m_unsavedStates, {})](LabProgress& progress) {
        progress.labStates.insert(labStates);
    };
    m_saving.start(updateLabProgress(change), [this](const Result<LabProgress>& saved) {
        if (saved) {
            writeUnsaved();
        } else {
            m_onSaveError(
                Error(saved.error().kind, tr("Your progress was not saved."), saved.error().message()));
        }
    });
}

} // namespace scoreline::training
