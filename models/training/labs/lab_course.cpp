#include "models/training/labs/lab_course.h"

#include "models/base/async/background.h"
#include "models/training/labs/class_progress.h"
#include "models/training/labs/lab_file.h"

namespace scoreline::training {

void LabCourse::load()
{
    m_loading.start(readAll(), [this](const Result<Done>& outcome) {
        if (!outcome) {
            emit warned(outcome.error());
        }
        emit changed();
    });
}

Task<Done> LabCourse::readProgress()
{
    // Reads and saves run in the order in which they start, so only a later change can be missing.
    const qint64 revision = m_revision;
    const LabProgress saved = co_await loadLabProgress();
    if (revision == m_revision) {
        m_progress = saved;
    }
    m_progress.reservations = saved.reservations;
    co_return Done{};
}

void LabCourse::setFolder(const QString& path)
{
    change([path](LabProgress& progress) { progress.labFolder = path; });
    load();
}

LabState& LabCourse::stateOf(const Lab& lab)
{
    ++m_revision;
    LabState& state = m_progress.labStates[lab.id()];
    state.title = lab.title;
    // The lab's author may have added, moved or removed steps.
    QList<StepRecord> unmatched = std::exchange(state.steps, {});
    for (const LabStep& step : lab.steps) {
        const qsizetype index = mapped(unmatched, &StepRecord::title).indexOf(step.title);
        state.steps.append(index >= 0 ? unmatched.takeAt(index) : StepRecord{.title = step.title});
    }
    return state;
}

void LabCourse::save(const Lab& lab)
{
    change([id = lab.id(), state = stateOf(lab)](LabProgress& progress) { progress.labStates[id] = state; });
}

Task<Done> LabCourse::exportTo(QString path, QString student)
{
    change([student](LabProgress& progress) { progress.student = student; });
    const auto write = [path, progress = m_progress] { return exportProgress(path, progress); };
    co_return co_await runInBackground<Done>(write);
}

Task<Done> LabCourse::forgetStudent()
{
    const std::function<void(LabProgress&)> forget = &LabProgress::forgetStudent;
    m_progress = co_await updateLabProgress(forget);
    ++m_revision;
    emit changed();
    co_return Done{};
}

QString LabCourse::placeOf(const Lab& lab) const
{
    const QStringList names = mapped(lab.isBuiltIn() ? builtInLabs() : m_folder.labs, &Lab::name);
    return names.contains(lab.name) ? tr("Lab %1 of %2").arg(names.indexOf(lab.name) + 1).arg(names.size())
                                    : QString();
}

Task<Done> LabCourse::readAll()
{
    const Result<Done> outcome = co_await attempt(readProgress());
    const auto read = [path = m_progress.labFolder] {
        return path.isEmpty() ? LabFolder() : readLabFolder(path);
    };
    m_folder = co_await runInBackground<LabFolder>(read);
    co_return outcome;
}

void LabCourse::change(const std::function<void(LabProgress&)>& edit)
{
    ++m_revision;
    edit(m_progress);
    m_saving.start(updateLabProgress(edit), [this](const Result<LabProgress>& saved) {
        if (!saved) {
            emit warned(
                Error(saved.error().kind, tr("Your progress was not saved."), saved.error().message()));
        }
    });
}

} // namespace scoreline::training
