#include "ui/kit/view/rules_dialog.h"

#include "models/server/acl/minimal_rules.h"
#include "ui/kit/widgets/form_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>

namespace scoreline::inline kit {
namespace {

QPlainTextEdit* textBox(const QString& name, const QString& title)
{
    auto* box = new QPlainTextEdit;
    setNames(box, name, title);
    box->setReadOnly(true);
    box->setTabChangesFocus(true);
    box->setMinimumHeight(150);
    return box;
}

} // namespace

void showMinimalRules(QWidget* parent, const Client& client, AccessLevel use)
{
    auto* dialog =
        new FormDialog(parent, tr("Minimal ACL rules"), button("copyRules", tr("Copy"), "primary"));
    auto* uses = new QComboBox;
    setNames(uses, "ruleUse", tr("Access level"));
    uses->addItems({tr("Inspect: read only"), tr("Operate: read and write")});
    uses->setCurrentIndex(static_cast<int>(use));
    QPlainTextEdit* command = textBox("rules", tr("The command that sets the rules"));
    command->setFont(themeFont(Font::Code));
    QPlainTextEdit* reasons = textBox("ruleReasons", tr("What the rules are for"));
    dialog->addField(tr("Access level"), uses);
    dialog->addWidget(paragraphLabel(
        tr("For an administrator to run. It replaces the user's keys, channels and commands, so give "
           "Scoreline a user of its own."),
        "muted"));
    dialog->addWidget(command);
    dialog->addWidget(reasons);

    const RuleRequest request{.scope = client.policy().scope,
                              .database = client.endpoint().database,
                              .isCluster = client.server().isCluster};
    const auto show = [=] {
        RuleRequest chosen = request;
        chosen.use = static_cast<AccessLevel>(uses->currentIndex());
        const MinimalRules minimal = minimalRules(chosen);
        // Not the current user's name: an application may share that user, and would lose its permissions.
        command->setPlainText(minimal.command("scoreline"));
        reasons->setPlainText(minimal.explanation());
    };
    show();
    QObject::connect(uses, &QComboBox::currentIndexChanged, dialog, show);
    QObject::connect(dialog, &FormDialog::submitted, dialog, [dialog, command] {
        QApplication::clipboard()->setText(command->toPlainText());
        dialog->accept();
    });
    dialog->resize(760, 560);
    dialog->open();
}

} // namespace scoreline::inline kit
