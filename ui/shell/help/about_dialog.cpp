#include "ui/shell/help/about_dialog.h"

#include "models/base/error.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/growing_dialog.h"

namespace scoreline::shell {

void showAbout(QWidget* parent)
{
    auto* dialog = new GrowingDialog(parent, tr("About Scoreline"));
    auto* icon = new QLabel;
    icon->setPixmap(iconPixmap("scoreline", Colour::Text, 48));
    QLabel* name = plainLabel(tr("Scoreline %1").arg(SCORELINE_VERSION));
    name->setObjectName("version");
    name->setFont(themeFont(Font::Title));
    QPushButton* close = button("closeAbout", tr("Close"), "primary");
    close->setDefault(true);
    QObject::connect(close, &QPushButton::clicked, dialog, &QDialog::accept);

    QVBoxLayout* layout = column(
        {row({icon, name, nullptr}), paragraphLabel(tr("Makes time in Redis visible.")),
         paragraphLabel(tr("Scoreline is free software under the GNU General Public License, version 3 or "
                           "later, and comes with no warranty. Its Lua scripts are under MIT-0, so you may "
                           "copy them into your own programs. It runs on Qt %1.")
                            .arg(qVersion()),
                        "muted")},
        12, {20, 18, 20, 16});
    dialog->setLayout(layout);
    layout->addStretch();
    layout->addLayout(row({nullptr, close}));
    dialog->setMinimumWidth(420);
    dialog->open();
}

} // namespace scoreline::shell
