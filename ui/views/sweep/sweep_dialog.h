#pragma once

#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/sweep/retention_work.h"

namespace scoreline::views {

/// Where archives go unless the user chooses another place.
QString usualArchiveFolder();
/// A name with no folder, or with `~`, is in the home folder.
QString typedPath(const QString& typed);

/// Asks for the decision, with the archive's file, the throttle and the cadence. With doubts, the user has to
/// tick that they were read.
class SweepDialog : public FormDialog {
    Q_OBJECT

public:
    SweepDialog(QWidget* parent, const indexes::SweepPlan& plan);

signals:
    void confirmed(const scoreline::views::SweepOrder& order);

private:
    QWidget* makeArchiveField();
    void submit();

    indexes::SweepPlan m_plan;
    QLineEdit* m_archive = nullptr;
    QComboBox* m_throttle;
    QLineEdit* m_every;
    TaskSlot m_checking;
};

} // namespace scoreline::views
