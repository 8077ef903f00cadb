#pragma once

#include "models/retention/restore_preview.h"
#include "ui/widgets/form_dialog.h"

class QCheckBox;

namespace scoreline {

class RowTable;

/// Reads an archive, shows what restoring it would do, and asks for the decision.
class RestoreDialog : public FormDialog {
    Q_OBJECT

public:
    /// With an empty `path`, the user names the file here.
    RestoreDialog(QWidget* parent, Session& session, const QString& path);

signals:
    void confirmed(const scoreline::RestorePlan& plan);

private:
    void dropPlan();
    void preview();
    void showPlan(const Result<RestorePlan>& plan);
    void showRows();
    void allowSubmit();

    Session& m_session;
    QLineEdit* m_file;
    QLabel* m_content;
    RowTable* m_table;
    QLabel* m_warnings;
    QLabel* m_needs;
    QCheckBox* m_again;
    QCheckBox* m_sure;
    std::optional<RestorePlan> m_plan;
    TaskSlot m_previewing;
};

} // namespace scoreline
