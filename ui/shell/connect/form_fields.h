#pragma once

// What the pages of the profile form are made of.

#include <QLineEdit>

#include <optional>

class QCheckBox;
class QFormLayout;

namespace scoreline::shell {

/// A field that never shows a saved secret, and knows whether it was touched.
class SecretField : public QLineEdit {
    Q_OBJECT

public:
    SecretField(const QString& name, const QString& accessibleName);

    void reset(bool isSaved);
    /// From a URL, where it need not be text.
    void setSecret(const QByteArray& secret);
    /// Nothing if the saved one is to stay.
    [[nodiscard]] const std::optional<QByteArray>& typed() const { return m_typed; }

private:
    std::optional<QByteArray> m_typed;
};

QCheckBox* checkBox(const QString& name, const QString& text);

QFormLayout* formOn(QWidget* page);
/// A label of the width that keeps the fields of all pages in one line.
QWidget* fieldLabel(const QString& text);
/// Labelled with the field's accessible name.
void addField(QFormLayout* form, QWidget* field);
/// The same, with a button to browse.
void addFileField(QFormLayout* form, QLineEdit* field);

/// Absolute, with `~` read as the home folder. Empty for an empty field.
QString pathIn(const QLineEdit* field);

} // namespace scoreline::shell
