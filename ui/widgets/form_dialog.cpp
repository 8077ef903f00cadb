#include "ui/widgets/form_dialog.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QFormLayout>
#include <QPlainTextEdit>

namespace scoreline {

FormDialog::FormDialog(QWidget* parent, const QString& title, QPushButton* submit)
    : GrowingDialog(parent, title), m_form(new QFormLayout), m_notice(new Banner(Banner::Kind::Notice, this))
{

    QLabel* heading = paragraphLabel(title);
    heading->setFont(face(Face::Title));
    QPushButton* cancel = button("cancel", tr("Cancel"));
    // Enter presses the button that has the focus. Something destructive is never the default.
    (submit->property("look") == "danger" ? cancel : submit)->setDefault(true);
    cancel->setAutoDefault(true);
    submit->setAutoDefault(true);
    m_form->setSpacing(10);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(20, 18, 20, 18);
    layout->setSpacing(14);
    layout->addWidget(heading);
    layout->addLayout(m_form, 1);
    layout->addWidget(m_notice);
    layout->addLayout(row({nullptr, cancel, submit}));
    layout->addStrut(460);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(submit, &QPushButton::clicked, this, &FormDialog::submitted);
}

void FormDialog::addField(const QString& label, QWidget* field)
{
    m_form->addRow(plainLabel(label, "muted"), field);
    if (auto* edit = qobject_cast<QLineEdit*>(field)) {
        connect(edit, &QLineEdit::textEdited, m_notice, &QWidget::hide);
    }
    if (m_form->rowCount() == 1) {
        field->setFocus();
    }
}

void FormDialog::addWidget(QWidget* widget)
{
    m_form->addRow(widget);
}

void askWhereToSave(QWidget* parent, const QString& suggestion, const QString& filter,
                    const std::function<void(const QString& path)>& onChosen)
{
    auto* dialog = new QFileDialog(parent, FormDialog::tr("Save as"), suggestion, filter);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(QFileInfo(suggestion).suffix());
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, onChosen);
    dialog->open();
}

void showSource(QWidget* parent, const QString& title, const QString& source)
{
    auto* dialog = new FormDialog(parent, title, button("copy", FormDialog::tr("Copy"), "primary"));
    auto* text = new QPlainTextEdit(source);
    text->setAccessibleName(title);
    text->setReadOnly(true);
    text->setFont(face(Face::Code));
    text->setLineWrapMode(QPlainTextEdit::NoWrap);
    dialog->addWidget(text);
    dialog->resize(920, 600);
    QObject::connect(dialog, &FormDialog::submitted, dialog, [dialog, source] {
        QApplication::clipboard()->setText(source);
        dialog->accept();
    });
    dialog->open();
}

} // namespace scoreline
