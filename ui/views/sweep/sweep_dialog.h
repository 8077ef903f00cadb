#pragma once

#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/sweep/retention_work.h"

namespace scoreline::views {

/// Where archives go unless the user chooses another place.
QString defaultArchiveFolder();
/// Resolves a relative path, or one that starts with `~/`, against the home folder.
QString resolveTypedPath(const QString& typed);

/// Confirms a sweep, and asks for the archive file, the throttle and the repeat interval. The user must
/// acknowledge any safety warnings.
class SweepDialog : public FormDialog {
    Q_OBJECT

public:
    SweepDialog(QWidget* parent, const indexes::SweepPlan& plan);

signals:
    void confirmed(const scoreline::views::SweepRunRequest& request);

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
