#include "ui/panels/labs/program_box.h"

#include "models/base/async/background.h"
#include "models/base/store/output_file.h"
#include "models/keys/console/typed_program.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QPointer>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

ProgramBox::ProgramBox(LabStepper& stepper)
    : m_stepper(stepper), m_line(lineEdit("labProgram", tr("The command that starts your program"),
                                          tr("Such as: python3 mine.py")))
{
    m_line->setToolTip(tr("It runs on this computer, without a shell"));
    QPushButton* choose = button("labChooseProgram", tr("File…"));
    choose->setToolTip(tr("Choose your program's file"));
    setLayout(row({{m_line, 1}, choose}, 6));
    setFocusProxy(m_line);
    connect(m_line, &QLineEdit::textChanged, this,
            [this](const QString& line) { m_stepper.setProgram(line); });
    connect(m_line, &QLineEdit::returnPressed, &m_stepper, &LabStepper::run);
    connect(choose, &QPushButton::clicked, this, [this] {
        chooseFileToOpen(this, {tr("Choose your program")},
                         [this](const QString& path) { m_line->setText(lineToRun(path)); });
    });
    connect(&stepper, &LabStepper::stepEntered, this, [this] {
        m_line->setText(m_stepper.state().program);
        setVisible(m_stepper.step().program.has_value());
    });
}

void ProgramBox::offerSolution()
{
    const LabProgram program = *m_stepper.step().program;
    FormDialog* dialog = showSource(this, program.fileName, program.solution);
    QPushButton* save = button("labSaveSolution", tr("Save, and use it as my program…"));
    dialog->addAlternative(save);
    const auto saveAs = [this, shown = QPointer(dialog),
                         source = program.solution.toUtf8()](const QString& path) {
        m_saving.start(runInBackground<Done>([=] { return replaceFile(path, source + '\n'); }),
                       [this, shown, path](const Result<Done>& saved) {
                           if (shown && saved) {
                               m_line->setText(lineToRun(path));
                               shown->accept();
                           } else if (shown) {
                               shown->notice().showMessage(saved.error());
                           }
                       });
    };
    connect(save, &QPushButton::clicked, dialog, [=] {
        chooseFileToSave(dialog, {tr("Save the solution"), {}, program.fileName}, saveAs);
    });
}

} // namespace scoreline::panels
