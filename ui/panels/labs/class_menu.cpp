#include "ui/panels/labs/class_menu.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/training/labs/class_progress.h"
#include "ui/kit/widgets/file_chooser.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/panels/labs/class_dialog.h"

#include <QMenu>
#include <QPointer>

namespace scoreline::panels {

using namespace training;
using namespace workspace;

ClassMenu::ClassMenu(LabGuide& guide) : Chip("labClass", "quiet"), m_guide(guide)
{
    setParts({{tr("Class")}});
    setToolTip(tr("Hand in your progress, or teach a class"));
    setMenuBuilder([this](QMenu& menu) { fill(menu); });
}

void ClassMenu::fill(QMenu& menu)
{
    LabCourse& course = m_guide.course();
    menu.addAction(tr("Export my progress…"), this, &ClassMenu::exportProgress);
    menu.addSeparator();
    menu.addAction(tr("Open a lab file…"), this, [this] {
        chooseFileToOpen(this, {tr("Open a lab file"), tr("Labs (*.json)")},
                         [this](const QString& path) { m_guide.chooseFile(path); });
    });
    menu.addAction(tr("List a folder of labs…"), this, [this, &course] {
        chooseFolder(this, {tr("Choose a folder of lab files"), {}, course.progress().labFolder},
                     [&course](const QString& path) { course.setFolder(path); });
    });
    if (!course.progress().labFolder.isEmpty()) {
        menu.addAction(tr("List only the built-in labs"), this, [&course] { course.setFolder({}); });
    }
    menu.addSeparator();
    menu.addAction(tr("Open the class's progress…"), this, [this] {
        chooseFolder(this, {tr("Choose the folder of the students' progress files")},
                     [this](const QString& path) { (new ClassDialog(window(), path))->show(); });
    });
    menu.addAction(tr("Reset for the next class…"), this, &ClassMenu::askToReset);
}

void ClassMenu::exportProgress()
{
    auto* dialog =
        new FormDialog(window(), tr("Export my progress"), button("exportProgress", tr("Save…"), "primary"));
    QLineEdit* name = lineEdit("studentName", tr("Your name"));
    name->setText(m_guide.course().progress().student);
    dialog->addField(tr("Your name"), name);
    dialog->addWidget(
        paragraphLabel(tr("The file has this name, the steps that you have passed, and how many wrong tries, "
                          "hints and solutions each took. It has none of your code."),
                       "muted"));
    const auto saveAs = [this, name, shown = QPointer(dialog)](const QString& path) {
        m_working.start(m_guide.course().exportTo(path, name->text().trimmed()),
                        [this, shown, path](const Result<Done>& saved) {
                            if (shown && saved) {
                                shown->accept();
                                emit succeeded(
                                    tr("Your progress is in %1. Give that file to your instructor.")
                                        .arg(displayText(path.toUtf8())));
                            } else if (shown) {
                                shown->notice().showMessage(saved.error());
                            }
                        });
    };
    connect(dialog, &FormDialog::submitted, this, [=] {
        if (const Result<Done> checked = checkStudentName(name->text()); !checked) {
            dialog->notice().showMessage(checked.error());
            return;
        }
        chooseFileToSave(dialog,
                         {tr("Save your progress"), tr("Progress (*.json)"),
                          fileNameFor("progress", name->text().trimmed().toUtf8(), "json")},
                         saveAs);
    });
    dialog->open();
}

void ClassMenu::askToReset()
{
    const LabStates& states = m_guide.course().progress().labStates;
    const qsizetype scripts =
        std::ranges::count_if(states, [](const LabState& lab) { return !lab.script.isEmpty(); });
    auto* dialog = new FormDialog(window(), tr("Reset for the next class?"),
                                  button("resetClass", tr("Reset"), "danger"));
    dialog->addWidget(
        paragraphLabel(tr("This deletes the student's name, the progress in %1, and %2 from this computer. "
                          "It cannot be undone, so export the progress first.")
                           .arg(countText(states.size(), tr("%1 lab"), tr("%1 labs")),
                                countText(scripts, tr("%1 Lua script"), tr("%1 Lua scripts")))));
    dialog->addWidget(paragraphLabel(
        tr("The practice server starts afresh, as at the first start. Saved connections, your own "
           "servers, the folder of labs and the zoom stay as they are."),
        "muted"));
    connect(dialog, &FormDialog::submitted, this, [this, shown = QPointer(dialog)] {
        m_working.start(m_guide.course().forgetStudent(), [this, shown](const Result<Done>& outcome) {
            if (shown) {
                outcome ? shown->accept() : shown->notice().showMessage(outcome.error());
            }
            if (outcome) {
                emit wasReset();
                emit succeeded(tr("Everything is ready for the next student."));
            }
        });
    });
    dialog->open();
}

} // namespace scoreline::panels
