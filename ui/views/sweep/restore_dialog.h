#pragma once

#include "models/indexes/retention/restore_preview.h"
#include "ui/kit/widgets/form_dialog.h"
#include "ui/kit/widgets/row_table.h"

class QCheckBox;

namespace scoreline::views {

/// Reads an archive, previews the restore, and asks for confirmation.
class RestoreDialog : public FormDialog {
    Q_OBJECT

public:
    /// With an empty `path`, the user names the file here.
    RestoreDialog(QWidget* parent, Session& session, const QString& path);

signals:
    void confirmed(const scoreline::indexes::RestorePlan& plan);

private:
    void dropPlan();
    void preview();
    void showPlan(const Result<indexes::RestorePlan>& plan);
    void showRows();
    void updateSubmitButton();

    Session& m_session;
    QLineEdit* m_file;
    QLabel* m_content;
    RowTable* m_table;
    QLabel* m_warnings;
    QLabel* m_permissions;
    QCheckBox* m_again;
    QCheckBox* m_acknowledge;
    std::optional<indexes::RestorePlan> m_plan;
    TaskSlot m_previewing;
};

} // namespace scoreline::views
