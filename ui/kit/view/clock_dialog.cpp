#include "ui/kit/view/clock_dialog.h"

#include "models/base/values/time_parsing.h"
#include "models/server/redis/clock.h"
#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::inline kit {

void showClockDialog(QWidget* parent, Clock& clock)
{
    auto* dialog = new FormDialog(parent, tr("Set now by hand"), button("setNow", tr("Set now"), "primary"));
    QLineEdit* value = lineEdit("now", tr("Now"), tr("170, now-5m or 2026-12-20T09:00Z"));
    value->setText(clock.handSettingText());
    value->selectAll();
    dialog->addField(tr("Now is"), value);
    dialog->addWidget(
        paragraphLabel(tr("A bare number is a score, for keys whose scores are no times. A time without "
                          "a zone is your local time. The clock stands still until you release it."),
                       "muted"));
    QObject::connect(dialog, &FormDialog::submitted, &clock, [dialog, value, &clock] {
        const Result<Done> set = parseMoment(value->text()).and_then([&](const Moment& moment) {
            return clock.setByHand(moment);
        });
        if (set) {
            dialog->accept();
        } else {
            dialog->notice().say(set.error());
        }
    });
    dialog->open();
}

} // namespace scoreline::inline kit
