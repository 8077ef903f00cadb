#pragma once

#include "models/base/async/operation_runner.h"
#include "models/keys/edits/change_runner.h"
#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::views {

/// Previews a bulk change, and then runs it with progress. While it runs, Esc stops it.
class ChangeDialog : public FormDialog {
    Q_OBJECT

public:
    /// `parent` must not outlive the session and the journal. `codec` is for showing the scores.
    ChangeDialog(QWidget* parent, Session& session, UndoJournal& journal, ChangePlan plan, ScoreCodec codec,
                 const QStringList& notes);

    void reject() override;

signals:
    void changed(const QString& summary, const scoreline::ChangeReport& report);

private:
    void run(Force force);

    Session& m_session;
    UndoJournal& m_journal;
    ChangePlan m_plan;
    OperationRunner m_runner;
    QWidget* m_progress;
};

} // namespace scoreline::views
