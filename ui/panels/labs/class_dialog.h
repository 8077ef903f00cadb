#pragma once

#include "models/base/async/task_slot.h"
#include "models/training/labs/class_progress.h"
#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/list_table.h"

#include <QDialog>

namespace scoreline::panels {

/// A folder of students' progress files: who finished what, and where people got stuck.
class ClassDialog : public QDialog {
    Q_OBJECT

public:
    ClassDialog(QWidget* parent, QString folder);

private:
    void read();
    void showStudents();
    void showHardSteps();
    void saveTable(const QString& path);

    QString m_folder;
    training::ClassProgress m_progress;
    Banner* m_answer;
    Banner* m_notice;
    /// Holds the table, whose columns depend on the files.
    QVBoxLayout* m_studentsPlace;
    ListTable* m_hardSteps;
    TaskSlot m_working;
};

} // namespace scoreline::panels
