#include "ui/kit/widgets/form_dialog.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QFormLayout>
#include <QPlainTextEdit>

namespace scoreline::inline kit {

FormDialog::FormDialog(QWidget* parent, const QString& title, QPushButton* submit)
    : GrowingDialog(parent, title), m_form(new QFormLayout), m_notice(new Banner(Banner::Kind::Notice, this)),
      m_submit(submit), m_cancel(button("cancel", tr("Cancel"))), m_buttons(row({nullptr, m_cancel, submit}))
{
    QLabel* heading = paragraphLabel(title);
    heading->setFont(themeFont(Font::Title));

    // A destructive action is never the default.
    (submit->property("look") == "danger" ? m_cancel : submit)->setDefault(true);
    m_form->setSpacing(10);

    QVBoxLayout* layout = column({heading, {m_form, 1}, m_notice, m_buttons}, 14, {20, 18, 20, 18});
    setLayout(layout);
    layout->addStrut(460);
    connect(m_cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(submit, &QPushButton::clicked, this, &FormDialog::submitted);
}

void FormDialog::addField(const QString& label, QWidget* field)
{
    m_form->addRow(plainLabel(label, "muted"), field);
    if (auto* edit = qobject_cast<QLineEdit*>(field)) {
        connect(edit, &QLineEdit::textEdited, m_notice, &QWidget::hide);
    }
    if (m_form->rowCount() == 1 && qobject_cast<QLabel*>(field) == nullptr) {
        field->setFocus();
    }
}

void FormDialog::addWidget(QWidget* widget)
{
    m_form->addRow(widget);
}

void FormDialog::addAlternative(QPushButton* answer)
{
    m_buttons->insertWidget(0, answer);
}

void FormDialog::requireAcknowledgement(const QStringList& warnings)
{
    if (warnings.isEmpty()) {
        return;
    }
    QLabel* text = paragraphLabel(warnings.join(u' '));
    setTone(text, Tone::Danger);
    auto* sure = new QCheckBox(tr("I have checked this and want to continue"));
    sure->setObjectName("sure");
    addWidget(text);
    addWidget(sure);
    m_submit->setEnabled(false);
    connect(sure, &QCheckBox::toggled, m_submit, &QWidget::setEnabled);
}

void FormDialog::setWorking(bool working)
{
    m_submit->setVisible(!working);
    m_cancel->setVisible(!working);
}

FormDialog* showSource(QWidget* parent, const QString& title, const QString& source)
{
    auto* dialog = new FormDialog(parent, title, button("copy", FormDialog::tr("Copy"), "primary"));
    auto* text = new QPlainTextEdit(source);
    text->setAccessibleName(title);
    text->setReadOnly(true);
    text->setFont(themeFont(Font::Code));
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    dialog->addWidget(text);
    dialog->resize(QSize(920, 600).boundedTo(parent->window()->size()));
    QObject::connect(dialog, &FormDialog::submitted, dialog, [dialog, source] {
        QApplication::clipboard()->setText(source);
        dialog->accept();
    });
    dialog->open();
    return dialog;
}

} // namespace scoreline::inline kit
