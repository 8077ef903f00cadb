#include "ui/views/jobs/queue_settings_dialog.h"

#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/jobs/jobs_view_base.h"

namespace scoreline::views {

using namespace queues;

namespace {

/// Only what the user changed, so that someone else's newer setting is not overwritten.
Result<SettingValues> changesIn(const QHash<QString, QLineEdit*>& fields, const SettingValues& current)
{
    SettingValues changes;
    for (const QueueSetting& setting : queueSettings()) {
        const Result<double> value = setting.parse(fields[setting.name]->text());
        if (!value) {
            return fail(value.error());
        }
        if (*value != current[setting.name]) {
            changes[setting.name] = *value;
        }
    }
    return changes;
}

} // namespace

void showQueueSettings(JobsViewBase& view, const SettingValues& current)
{
    auto* dialog =
        new FormDialog(&view, tr("Retention and retries"), button("saveSettings", tr("Save"), "primary"));
    view.guard().protect({&dialog->submitButton()}, {AclAction::ChangeJobs});
    QHash<QString, QLineEdit*> fields;
    for (const QueueSetting& setting : queueSettings()) {
        QLineEdit* field = fields[setting.name] = lineEdit(setting.name, setting.label);
        field->setText(setting.text(current[setting.name]));
        dialog->addField(setting.label, field);
    }
    dialog->addWidget(
        paragraphLabel(tr("These settings are stored with the queue and apply to all its workers. The "
                          "backoff doubles with each attempt. Cancelled jobs are kept like dead ones. Jobs "
                          "beyond these limits are deleted, and their ids can be used again."),
                       "muted"));
    QObject::connect(dialog, &FormDialog::submitted, &view, [&view, dialog, fields, current] {
        const Result<SettingValues> changes = changesIn(fields, current);
        if (!changes || changes->isEmpty()) {
            changes ? dialog->accept() : dialog->notice().showMessage(changes.error());
            return;
        }
        view.write(
            Role::Queue, dialog->notice(),
            [&view, changes](const KeyFacts& queue, Force force) {
                return configureQueue(view.session(), queue, *changes, force);
            },
            [&view, open = QPointer(dialog)](Done) {
                view.notice().showMessage(Tone::Good, tr("The queue's settings are saved."));
                if (open) {
                    open->accept();
                }
            });
    });
    dialog->open();
}

} // namespace scoreline::views
