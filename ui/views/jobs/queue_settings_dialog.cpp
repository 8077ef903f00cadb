#include "ui/views/jobs/queue_settings_dialog.h"

#include "ui/kit/widgets/form_dialog.h"
#include "ui/views/jobs/job_desk.h"

#include <QLabel>
#include <QLineEdit>

namespace scoreline::views {

using namespace queues;

namespace {

/// Only what the user changed, so that someone else's newer setting is not overwritten.
Result<SettingValues> changesIn(const FormDialog& dialog, const SettingValues& current)
{
    SettingValues changes;
    for (const QueueSetting& setting : queueSettings()) {
        const Result<double> value = setting.parse(dialog.findChild<QLineEdit*>(setting.name)->text());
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

void showQueueSettings(JobDesk& desk, const SettingValues& current)
{
    auto* dialog =
        new FormDialog(&desk, tr("Retention and retries"), button("saveSettings", tr("Save"), "primary"));
    for (const QueueSetting& setting : queueSettings()) {
        QLineEdit* field = lineEdit(setting.name, setting.label);
        field->setText(setting.text(current[setting.name]));
        dialog->addField(setting.label, field);
    }
    dialog->addWidget(paragraphLabel(tr("These are stored with the queue, and hold for all its workers. The "
                                        "backoff doubles with each attempt. "
                                        "Cancelled jobs are kept like dead ones. A job that is no longer "
                                        "kept is forgotten, and its id is free again."),
                                     "muted"));
    QObject::connect(dialog, &FormDialog::submitted, &desk, [&desk, dialog, current] {
        const Result<SettingValues> changes = changesIn(*dialog, current);
        if (!changes || changes->isEmpty()) {
            changes ? dialog->accept() : dialog->notice().say(changes.error());
            return;
        }
        desk.write(
            Role::Queue, dialog->notice(),
            [&desk, changes](const KeyFacts& queue, Force force) {
                return configureQueue(desk.session(), queue, *changes, force);
            },
            [&desk, open = QPointer(dialog)](Done) {
                desk.notice().say(Tone::Good, tr("The queue's settings are saved."));
                if (open) {
                    open->accept();
                }
            });
    });
    dialog->open();
}

} // namespace scoreline::views
