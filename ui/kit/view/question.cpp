#include "ui/kit/view/question.h"

#include "ui/kit/widgets/form_dialog.h"

namespace scoreline::inline kit {

void ask(QWidget* parent, const WriteQuestion& question, const std::function<void(Force)>& onConfirmed)
{
    const bool isSafe = question.onlyAdds && question.doubts.isEmpty();
    auto* dialog = new FormDialog(parent, question.title,
                                  button("confirm", question.button, isSafe ? "primary" : "danger"));
    for (const auto& [label, text] : question.facts) {
        dialog->addField(label, paragraphLabel(text));
    }
    QLabel* remarks = paragraphLabel(question.remarks.join(u' '), "muted");
    remarks->setObjectName("remarks");
    dialog->addWidget(remarks);
    dialog->requireTickFor(question.doubts);
    const Force force = question.doubts.isEmpty() ? Force::No : Force::Yes;
    QObject::connect(dialog, &FormDialog::submitted, parent, [dialog, onConfirmed, force] {
        dialog->accept();
        onConfirmed(force);
    });
    dialog->open();
}

} // namespace scoreline::inline kit
