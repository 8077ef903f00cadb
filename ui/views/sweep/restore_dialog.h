#pragma once

#include "models/indexes/retention/restore_preview.h"
#include "ui/kit/widgets/form_dialog.h"

class QCheckBox;

namespace scoreline::inline kit {
class RowTable;
} // namespace scoreline::inline kit

namespace scoreline::views {

/// Reads an archive, shows what restoring it would do, and asks for the decision.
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
    void allowSubmit();

    Session& m_session;
    QLineEdit* m_file;
    QLabel* m_content;
    RowTable* m_table;
    QLabel* m_warnings;
    QLabel* m_needs;
    QCheckBox* m_again;
    QCheckBox* m_sure;
    std::optional<indexes::RestorePlan> m_plan;
    TaskSlot m_previewing;
};

} // namespace scoreline::views
