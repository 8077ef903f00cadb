#pragma once

#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/job_list/job_actions.h"

class QPlainTextEdit;

namespace scoreline::views {

/// Selects the jobs of an action, and shows what it would do to them. It only reads.
class JobActionDialog : public FormDialog {
    Q_OBJECT

public:
    JobActionDialog(View& view, queues::JobAction action, JobActions::Selector select, const QString& scope);

signals:
    void confirmed(const scoreline::queues::JobActionPlan& plan);

private:
    void prepare();
    Task<queues::JobActionPlan> plan(ProgressControl control);
    void showPlan(const Result<queues::JobActionPlan>& plan);
    void submit();

    View& m_view;
    queues::JobAction m_action;
    JobActions::Selector m_select;
    std::optional<queues::SelectedJobs> m_selection;
    std::optional<queues::JobActionPlan> m_plan;
    QLineEdit* m_consumer;
    QLabel* m_jobs;
    QLabel* m_effect;
    QLabel* m_commandsTitle;
    QPlainTextEdit* m_commands;
    QLabel* m_cautions;
    OperationRunner m_runner;
};

} // namespace scoreline::views
