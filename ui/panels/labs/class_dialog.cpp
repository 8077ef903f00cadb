#include "ui/panels/labs/class_dialog.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/training/labs/lab_file.h"
#include "ui/kit/widgets/file_chooser.h"

namespace scoreline::panels {

using namespace training;

namespace {

/// With more labs than this, a column is headed by its lab's number and holds only a mark.
constexpr qsizetype maxLabsWithTitles = 5;

TableCell cellOf(const StudentProgress& student, const QString& labId, bool isShort)
{
    const LabState lab = student.labs.value(labId);
    if (lab.isFinished) {
        return {isShort ? "✓" : "✓ " + student.placeIn(labId), Colour::Good};
    }
    if (!student.labs.contains(labId)) {
        return {"–", Colour::Muted};
    }
    return {isShort ? QString::number(lab.openStep() + 1) : student.placeIn(labId), Colour::Warning};
}

} // namespace

ClassDialog::ClassDialog(QWidget* parent, QString folder)
    : QDialog(parent), m_folder(std::move(folder)), m_answer(new Banner(Banner::Kind::Answer)),
      m_notice(new Banner(Banner::Kind::Notice)), m_studentsPlace(column({})),
      m_hardSteps(new ListTable("hardSteps", tr("Where people got stuck"),
                                {{tr("Lab")},
                                 {tr("Step")},
                                 {tr("Stopped here")},
                                 {tr("Wrong tries"), 100, true},
                                 {tr("Hints"), 64, true},
                                 {tr("Solutions"), 88, true}}))
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("The class's progress"));
    m_answer->setObjectName("classAnswer");
    m_notice->setObjectName("classNotice");
    QPushButton* again = button("readClassAgain", tr("Read the folder again"));
    QPushButton* save = button("saveClass", tr("Save as CSV…"));
    QPushButton* close = button("closeClass", tr("Close"));
    setLayout(column({m_answer,
                      m_notice,
                      {m_studentsPlace, 3},
                      plainLabel(tr("Where people got stuck"), "heading"),
                      {m_hardSteps, 2},
                      row({again, save, nullptr, close})},
                     8, {18, 16, 18, 16}));
    resize(parent->size() * 0.9);
    connect(again, &QPushButton::clicked, this, &ClassDialog::read);
    connect(close, &QPushButton::clicked, this, &QDialog::reject);
    connect(save, &QPushButton::clicked, this, [this] {
        chooseFileToSave(this, {tr("Save the class's progress"), tr("CSV (*.csv)"), "class.csv"},
                         [this](const QString& path) { saveTable(path); });
    });
    read();
}

void ClassDialog::read()
{
    m_answer->showMessage(Tone::Neutral, {}, tr("Reading…"));
    m_notice->hide();
    m_working.start(
        runInBackground<ClassProgress>([folder = m_folder] { return readClassFolder(folder); }),
        [this](const Result<ClassProgress>& progress) {
            m_progress = progress.value_or(ClassProgress());
            if (!progress) {
                m_answer->showMessage(progress.error());
            } else if (m_progress.students.isEmpty()) {
                m_answer->showMessage(Tone::Neutral, m_progress.summary(),
                                      tr("Each student saves one with Labs, Class, Export my progress."));
            } else {
                m_answer->showMessage(Tone::Neutral, m_progress.summary());
            }
            if (!m_progress.problems.isEmpty()) {
                m_notice->showMessage(Tone::Warning,
                                      countText(m_progress.problems.size(), tr("%1 file was left out."),
                                                tr("%1 files were left out.")),
                                      mapped(m_progress.problems.mid(0, 3), &Error::cause).join(u' '));
            }
            showStudents();
            showHardSteps();
        });
}

void ClassDialog::showStudents()
{
    const bool isShort = m_progress.labs.size() > maxLabsWithTitles;
    const QStringList builtIn = mapped(builtInLabs(), &Lab::id);
    QList<TableColumn> columns{{tr("Student"), 200}, {tr("Done"), 60, true}};
    QStringList legend;
    for (const ClassLab& lab : std::as_const(m_progress.labs)) {
        const qsizetype number =
            builtIn.contains(lab.id) ? builtIn.indexOf(lab.id) + 1 : builtIn.size() + legend.size() + 1;
        columns.append({isShort ? QString::number(number) : lab.title});
        if (!builtIn.contains(lab.id)) {
            legend.append(tr("%1 is “%2”.").arg(number).arg(lab.title));
        }
    }
    while (const QLayoutItem* item = m_studentsPlace->itemAt(0)) {
        delete item->widget();
    }
    auto* table = new ListTable("students", tr("Who finished what"), columns);
    m_studentsPlace->addWidget(table, 1);
    if (isShort) {
        m_studentsPlace->addWidget(
            paragraphLabel(tr("A column is a lab, by its number in the list. ✓ is done, and a number is the "
                              "step that the student is at.") +
                               u' ' + legend.join(u' '),
                           "muted"));
    }
    table->setRows(
        mapped(
            m_progress.students,
            [&](const StudentProgress& student) {
                TableRow line{student.name.toUtf8(), {{student.name}, {countText(student.finishedCount())}}};
                for (const ClassLab& lab : std::as_const(m_progress.labs)) {
                    line.cells.append(cellOf(student, lab.id, isShort));
                }
                return line;
            }),
        tr("No students."));
}

void ClassDialog::showHardSteps()
{
    m_hardSteps->setRows(mapped(m_progress.hardSteps,
                                [](const HardStep& step) {
                                    const QString names = countText(step.stoppedHere.size()) + ": " +
                                                          step.stoppedHere.join(", ");
                                    return TableRow{step.lab.toUtf8() + QByteArray::number(step.number),
                                                    {{step.lab},
                                                     {countText(step.number) + ". " + step.title},
                                                     {step.stoppedHere.isEmpty() ? "–" : names},
                                                     {countText(step.wrongTries)},
                                                     {countText(step.hints)},
                                                     {countText(step.solutions)}}};
                                }),
                         tr("Nobody has gone wrong or asked for help."));
}

void ClassDialog::saveTable(const QString& path)
{
    m_working.start(
        runInBackground<Done>([path, text = m_progress.csv()] { return replaceFile(path, text); }),
        [this, path](const Result<Done>& saved) {
            saved ? m_notice->showMessage(Tone::Good, tr("Saved as %1.").arg(displayText(path.toUtf8())))
                  : m_notice->showMessage(saved.error());
        });
}

} // namespace scoreline::panels
