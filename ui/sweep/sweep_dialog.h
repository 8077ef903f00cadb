#pragma once

#include "ui/sweep/retention_work.h"
#include "ui/widgets/form_dialog.h"

namespace scoreline {

/// Where archives go unless the user chooses another place.
QString usualArchiveFolder();
/// A name with no folder, or with `~`, is in the home folder.
QString typedPath(const QString& typed);

/// Asks for the decision, with the archive's file, the throttle and the cadence. With doubts, the user has to
/// tick that they were read.
class SweepDialog : public FormDialog {
    Q_OBJECT

public:
    SweepDialog(QWidget* parent, const SweepPlan& plan);

signals:
    void confirmed(const scoreline::SweepOrder& order);

private:
    QWidget* makeArchiveField();
    void submit();

    SweepPlan m_plan;
    QLineEdit* m_archive = nullptr;
    QComboBox* m_throttle;
    QLineEdit* m_every;
    TaskSlot m_checking;
};

} // namespace scoreline
