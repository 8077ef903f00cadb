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
    const auto change = [labId, state = labState(labId)](LabProgress& progress) {
        progress.labStates[labId] = state;
    };
    m_saving.start(updateLabProgress(change), [this](const Result<LabProgress>& saved) {
        if (!saved) {
            m_onSaveError(
                Error(saved.error().kind, tr("Your progress was not saved."), saved.error().message()));
        }
    });
}

} // namespace scoreline::training
