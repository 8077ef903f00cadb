#include "ui/kit/view/write_confirmation.h"

#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::inline kit {

void confirmWrite(QWidget* parent, const WriteConfirmation& question,
                  const std::function<void(Force)>& onConfirmed)
{
    const bool isSafe = question.onlyAdds && question.warnings.isEmpty();
    auto* dialog = new FormDialog(parent, question.title,
                                  button("confirm", question.button, isSafe ? "primary" : "danger"));
    for (const auto& [label, text] : question.facts) {
        dialog->addField(label, paragraphLabel(text));
    }
    QLabel* remarks = paragraphLabel(question.remarks.join(u' '), "muted");
    remarks->setObjectName("remarks");
    dialog->addWidget(remarks);
    dialog->requireAcknowledgement(question.warnings);
    const Force force = question.warnings.isEmpty() ? Force::No : Force::Yes;
    QObject::connect(dialog, &FormDialog::submitted, parent, [dialog, onConfirmed, force] {
        dialog->accept();
        onConfirmed(force);
    });
    dialog->open();
}

} // namespace scoreline::inline kit
