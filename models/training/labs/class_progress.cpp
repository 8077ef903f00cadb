#include "models/training/labs/class_progress.h"

#include "models/base/store/json_file.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/import_export/member_lines.h"
#include "models/training/labs/lab_file.h"
#include "models/training/labs/lab_folder.h"

#include <QDir>
#include <QJsonDocument>

#include <map>

namespace scoreline::training {
namespace {

constexpr int exportFormat = 1;
constexpr qsizetype maxNameLength = 100;

/// The files come from other people.
QString oneLine(const QString& text)
{
    return previewText(text.toUtf8(), 300);
}

StudentProgress readStudent(JsonFields& file)
{
    if (!file.has("student")) {
        file.report("student", tr("It is missing, so this is not a student's progress."),
                    tr("Move the file to another folder."));
    }
    file.require({"student"});
    StudentProgress student{oneLine(file.text("student")), readLabStates(file.object("labs"))};
    for (const auto& [id, lab] : student.labs.asKeyValueRange()) {
        lab.title = oneLine(lab.title.isEmpty() ? id : lab.title);
        for (StepRecord& step : lab.steps) {
            step.title = oneLine(step.title);
        }
    }
    return student;
}

QList<ClassLab> startedLabs(const QList<StudentProgress>& students)
{
    const QStringList builtIn = mapped(builtInLabs(), &Lab::id);
    std::map<std::pair<qsizetype, QString>, QString> titles;
    for (const StudentProgress& student : students) {
        for (const auto& [id, lab] : student.labs.asKeyValueRange()) {
            titles[{builtIn.contains(id) ? builtIn.indexOf(id) : builtIn.size(), id}] = lab.title;
        }
    }
    return mapped(titles, [](const auto& lab) { return ClassLab{lab.first.second, lab.second}; });
}

QList<HardStep> hardStepsOf(const ClassLab& lab, const QList<StudentProgress>& students)
{
    // By title too, because students may have done different versions of a lab.
    QMap<std::pair<qsizetype, QString>, HardStep> found;
    for (const StudentProgress& student : students) {
        const LabState state = student.labs.value(lab.id);
        const qsizetype stop = state.isFinished ? -1 : state.openStep();
        for (qsizetype index = 0; index < state.steps.size(); ++index) {
            const StepRecord& record = state.steps[index];
            HardStep& step = found[{index, record.title}];
            step = {lab.title,
                    index + 1,
                    record.title,
                    step.stoppedHere,
                    step.wrongTries + record.wrongTries,
                    step.hints + record.hints,
                    step.solutions + (record.sawSolution ? 1 : 0)};
            if (index == stop) {
                step.stoppedHere.append(student.name);
            }
        }
    }
    QList<HardStep> steps = found.values();
    steps.removeIf([](const HardStep& step) {
        return step.stoppedHere.size() + step.wrongTries + step.hints + step.solutions == 0;
    });
    return steps;
}

QByteArray textCell(const QString& text)
{
    return csvCell(memberLabel(text.toUtf8()));
}

} // namespace

Result<Done> checkStudentName(const QString& name)
{
    if (name.trimmed().isEmpty() || name.size() > maxNameLength) {
        return fail(ErrorKind::BadInput, tr("The name must have 1 to %1 characters.").arg(maxNameLength),
                    tr("Give the name that your instructor knows you by."));
    }
    return Done{};
}

Result<Done> exportProgress(const QString& path, const LabProgress& progress)
{
    LabStates labs = progress.labStates;
    for (LabState& lab : labs) {
        lab.script.clear();
        lab.program.clear();
    }
    const QJsonObject content{
        {"format", exportFormat}, {"student", progress.student.trimmed()}, {"labs", labStatesJson(labs)}};
    return checkStudentName(progress.student).and_then([&](Done) {
        return replaceFile(path, QJsonDocument(content).toJson());
    });
}

qsizetype StudentProgress::finishedCount() const
{
    return std::ranges::count_if(labs, &LabState::isFinished);
}

QString StudentProgress::placeIn(const QString& labId) const
{
    const LabState lab = labs.value(labId);
    if (lab.isFinished || !labs.contains(labId)) {
        return lab.isFinished ? tr("done") : QString();
    }
    return lab.steps.isEmpty() ? tr("step %1").arg(lab.openStep() + 1)
                               : tr("step %1 of %2").arg(lab.openStep() + 1).arg(lab.steps.size());
}

QString ClassProgress::summary() const
{
    if (students.isEmpty()) {
        return tr("This folder has no progress file that can be read.");
    }
    const QString size = countText(students.size(), tr("%1 student."), tr("%1 students."));
    if (hardSteps.isEmpty() || hardSteps.first().stoppedHere.isEmpty()) {
        return size + u' ' + tr("Nobody is in the middle of a lab.");
    }
    const HardStep& step = hardSteps.first();
    return size + u' ' +
           tr("%1 stopped at step %2 of “%3”.")
               .arg(countText(step.stoppedHere.size()), countText(step.number), step.lab);
}

QByteArray ClassProgress::csv() const
{
    // Without the byte order mark, Excel garbles accents.
    QByteArray text = "\uFEFFstudent,lab,finished,step,step_title,wrong_tries,hints,solutions\n";
    for (const StudentProgress& student : students) {
        for (const ClassLab& lab : labs) {
            const LabState state = student.labs.value(lab.id);
            const bool isUnderWay = student.labs.contains(lab.id) && !state.isFinished;
            const char* unfinished = isUnderWay ? "no" : "not started";
            qint64 wrongTries = 0;
            qint64 hints = 0;
            for (const StepRecord& step : state.steps) {
                wrongTries += step.wrongTries;
                hints += step.hints;
            }
            text +=
                ByteStrings{textCell(student.name),
                            textCell(lab.title),
                            state.isFinished ? "yes" : unfinished,
                            isUnderWay ? QByteArray::number(state.openStep() + 1) : QByteArray(),
                            textCell(isUnderWay ? state.steps.value(state.openStep()).title : QString()),
                            QByteArray::number(wrongTries),
                            QByteArray::number(hints),
                            QByteArray::number(std::ranges::count_if(state.steps, &StepRecord::sawSolution))}
                    .join(',') +
                '\n';
        }
    }
    return text;
}

Result<ClassProgress> readClassFolder(const QString& folder)
{
    // Course sites hand out a folder for each student.
    return jsonFilesIn(folder, Subfolders::OneLevel).map([&](const QStringList& paths) {
        ClassProgress read;
        std::multimap<QString, std::pair<QString, StudentProgress>> byName;
        for (const QString& path : paths) {
            if (const Result<StudentProgress> student =
                    readJsonFile<StudentProgress>(path, {.version = exportFormat, .read = readStudent})) {
                byName.insert(
                    {student->name.toCaseFolded(), {oneLine(QDir(folder).relativeFilePath(path)), *student}});
            } else if (readLabFile(path)) {
                read.problems.append(
                    {ErrorKind::BadInput,
                     tr("%1 is a lab, not a student's progress.").arg(displayText(path.toUtf8()))});
            } else {
                read.problems.append(student.error());
            }
        }
        for (const auto& [name, file] : byName) {
            StudentProgress& student = read.students.emplaceBack(file.second);
            student.name += byName.count(name) > 1 ? " (" + file.first + u')' : QString();
        }
        read.labs = startedLabs(read.students);
        for (const ClassLab& lab : std::as_const(read.labs)) {
            read.hardSteps += hardStepsOf(lab, read.students);
        }
        std::ranges::stable_sort(read.hardSteps, std::greater(), [](const HardStep& step) {
            return std::tuple(step.stoppedHere.size(), step.solutions, step.wrongTries, step.hints);
        });
        return read;
    });
}

} // namespace scoreline::training
