#include "ui/kit/view/clock_dialog.h"

#include "models/base/values/time_parsing.h"
#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::inline kit {

void showClockDialog(QWidget* parent, Clock& clock)
{
    auto* dialog =
        new FormDialog(parent, tr("Set the clock manually"), button("setNow", tr("Set clock"), "primary"));
    QLineEdit* value = lineEdit("now", tr("Current time"), tr("170, now-5m or 2026-12-20T09:00Z"));
    value->setText(clock.manualTimeText());
    value->selectAll();
    dialog->addField(tr("Current time"), value);
    dialog->addWidget(paragraphLabel(
        tr("A plain number is read as a score, for keys whose scores are not timestamps. A time without a "
           "time zone is read as local time. The clock stays frozen until you switch back to real time."),
        "muted"));
    QObject::connect(dialog, &FormDialog::submitted, &clock, [dialog, value, &clock] {
        const Result<Done> set = parseMoment(value->text()).and_then([&](const Moment& moment) {
            return clock.setManually(moment);
        });
        if (set) {
            dialog->accept();
        } else {
            dialog->notice().showMessage(set.error());
        }
    });
    dialog->open();
}

} // namespace scoreline::inline kit
