#pragma once

// Widgets and helpers for the pages of the profile form.

#include <QLineEdit>

#include <optional>

class QCheckBox;
class QFormLayout;

namespace scoreline::shell {

/// A field that never shows a saved secret, and tracks whether it was edited.
class SecretField : public QLineEdit {
    Q_OBJECT

public:
    SecretField(const QString& name, const QString& accessibleName);

    void reset(bool isSaved);
    /// For a secret from a URL, which may be binary.
    void setSecret(const QByteArray& secret);
    /// nullopt if the saved secret is to be kept.
    [[nodiscard]] const std::optional<QByteArray>& typed() const { return m_typed; }

private:
    std::optional<QByteArray> m_typed;
};

QCheckBox* checkBox(const QString& name, const QString& text);

QFormLayout* formOn(QWidget* page);
/// A label with a minimum width, so that the fields of all pages align.
QWidget* fieldLabel(const QString& text);
/// Labelled with the field's accessible name.
void addField(QFormLayout* form, QWidget* field);
/// The same, with a button to browse.
void addFileField(QFormLayout* form, QLineEdit* field);

/// Absolute, with `~` read as the home folder. Empty for an empty field.
QString pathIn(const QLineEdit* field);

} // namespace scoreline::shell
