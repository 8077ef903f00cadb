#include "ui/views/job_list/job_action_dialog.h"

#include "models/base/values/bytes.h"
#include "ui/kit/widgets/progress_strip.h"

#include <QPlainTextEdit>

namespace scoreline::views {

using namespace queues;

JobActionDialog::JobActionDialog(View& view, JobAction action, JobActions::Selector select,
                                 const QString& scope)
    : FormDialog(&view, titleOf(action),
                 button("confirmJobs", titleOf(action), action == JobAction::Remove ? "danger" : "primary")),
      m_view(view), m_action(action), m_select(std::move(select)),
      m_consumer(lineEdit("consumer", tr("Consumer"), tr("the consumer that gets them"))),
      m_jobs(statusLabel("selectedJobs")), m_effect(statusLabel("jobEffect")),
      m_commandsTitle(paragraphLabel(
          tr("A job that has changed by then is skipped. For the first, a script runs:"), "muted")),
      m_commands(new QPlainTextEdit), m_cautions(statusLabel("jobCautions"))
{
    setNames(m_commands, "jobCommands", tr("Commands"));
    m_commands->setReadOnly(true);
    m_commands->setFont(themeFont(Font::Code));
    m_commands->setFixedHeight(120);
    m_jobs->setMinimumWidth(560);
    setTone(m_cautions, Tone::Warning);
    if (action == JobAction::Claim) {
        addField(tr("Consumer"), m_consumer);
        connect(m_consumer, &QLineEdit::textChanged, this, &JobActionDialog::prepare);
    } else {
        m_consumer->setParent(this);
        m_consumer->hide();
    }
    if (!scope.isEmpty()) {
        addWidget(paragraphLabel(scope));
    }
    // A form gives a row that was hidden too little height for its wrapped text.
    auto* preview = new QWidget;
    preview->setLayout(
        column({m_jobs, m_effect, m_commandsTitle, m_commands, m_cautions, new ProgressStrip(m_runner)}, 10));
    for (QWidget* part : QList<QWidget*>{m_effect, m_commandsTitle, m_commands, m_cautions}) {
        part->hide();
    }
    addWidget(preview);
    if (const Result<Done> allowed = view.session().client.policy().checkWritable(); !allowed) {
        view.showWriteProblem(notice(), allowed.error());
    }
    connect(this, &FormDialog::submitted, this, &JobActionDialog::submit);
    prepare();
}

void JobActionDialog::prepare()
{
    m_plan.reset();
    submitButton().setEnabled(false);
    if (m_action == JobAction::Claim && m_consumer->text().isEmpty()) {
        m_runner.cancelRead();
        return;
    }
    m_jobs->setText(tr("Looking at the jobs…"));
    m_runner.start(
        {}, [this](const ProgressControl& control) { return plan(control); },
        [this](const Result<JobActionPlan>& planned) { showPlan(planned); });
}

Task<JobActionPlan> JobActionDialog::plan(ProgressControl control)
{
    if (!m_selection) {
        m_selection = co_await m_select(control);
    }
    const QByteArray consumer = unescapeBytes(m_consumer->text().toUtf8());
    co_return co_await planJobAction(m_view.session(), m_action, *m_selection, consumer, control);
}

void JobActionDialog::showPlan(const Result<JobActionPlan>& plan)
{
    if (!plan) {
        m_jobs->clear();
        notice().showMessage(plan.error());
        return;
    }
    const bool changesAny = plan->expected.changed > 0;
    const auto show = [](QLabel* label, const QStringList& sentences) {
        label->setText(sentences.join(u' '));
        label->setVisible(!sentences.isEmpty());
    };
    m_plan = *plan;
    m_jobs->setText(changesAny ? tr("%1: %2.").arg(plan->summary(), plan->idsText())
                               : tr("There is no job to change."));
    show(m_effect, (changesAny ? plan->effects : QStringList()) + plan->consequences());
    show(m_cautions, plan->cautions);
    m_commands->setPlainText(plan->commands.join(u'\n'));
    m_commands->setVisible(!plan->commands.isEmpty());
    m_commandsTitle->setVisible(!plan->commands.isEmpty());
    submitButton().setText(changesAny ? plan->summary() : titleOf(m_action));
    submitButton().setEnabled(changesAny);
}

void JobActionDialog::submit()
{
    const Result<Done> allowed = m_view.session().client.policy().checkWritable().and_then(
        [this](Done) { return m_view.runner().checkIdle(); });
    if (!allowed) {
        m_view.showWriteProblem(notice(), allowed.error());
    } else if (m_plan) {
        emit confirmed(*m_plan);
        accept();
    }
}

} // namespace scoreline::views
