#include "ui/shell/connect/form_fields.h"

#include "models/base/error.h"
#include "models/base/store/locations.h"
#include "ui/kit/widgets/controls.h"
#include "ui/kit/widgets/file_chooser.h"

#include <QCheckBox>
#include <QDir>
#include <QFormLayout>

namespace scoreline::shell {

SecretField::SecretField(const QString& name, const QString& accessibleName)
{
    setNames(this, name, accessibleName);
    setEchoMode(QLineEdit::Password);
    connect(this, &QLineEdit::textEdited, this, [this](const QString& text) { m_typed = text.toUtf8(); });
}

void SecretField::reset(bool isSaved)
{
    setText({});
    m_typed.reset();
    setPlaceholderText(isSaved ? tr("saved; type to replace it") : tr("kept in the system's keychain"));
}

void SecretField::setSecret(const QByteArray& secret)
{
    reset(false);
    setText(QString::fromUtf8(secret));
    m_typed = secret;
}

QCheckBox* checkBox(const QString& name, const QString& text)
{
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    return box;
}

QFormLayout* formOn(QWidget* page)
{
    auto* form = new QFormLayout(page);
    form->setContentsMargins(0, 0, 0, 0);
    form->setHorizontalSpacing(10);
    form->setVerticalSpacing(8);
    return form;
}

QWidget* fieldLabel(const QString& text)
{
    QLabel* label = plainLabel(text, "muted");
    label->setMinimumWidth(label->fontMetrics().averageCharWidth() * 14);
    return label;
}

void addField(QFormLayout* form, QWidget* field)
{
    form->addRow(fieldLabel(field->accessibleName()), field);
}

void addFileField(QFormLayout* form, QLineEdit* field)
{
    QPushButton* browse = button(field->objectName() + "Browse", tr("Browse…"));
    browse->setAccessibleName(tr("Browse: %1").arg(field->accessibleName()));
    QObject::connect(browse, &QPushButton::clicked, field, [field] {
        chooseFileToOpen(field,
                         {field->accessibleName(),
                          tr("Certificates and keys (*.pem *.crt *.cer *.der *.key);;All files (*)")},
                         [field](const QString& path) { field->setText(path); });
    });
    form->addRow(fieldLabel(field->accessibleName()), row({field, browse}));
}

QString pathIn(const QLineEdit* field)
{
    const QString text = field->text().trimmed();
    return text.isEmpty() ? text : QDir::current().absoluteFilePath(withHomeExpanded(text));
}

} // namespace scoreline::shell
