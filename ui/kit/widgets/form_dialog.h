#pragma once

#include "ui/kit/widgets/banner.h"
#include "ui/kit/widgets/growing_dialog.h"

class QFormLayout;

namespace scoreline::inline kit {

/// A dialog for one decision: a title, some fields, a place for errors, and two buttons.
/// It stays open on `submitted`, so that bad input can be corrected; accept() it on success.
class FormDialog : public GrowingDialog {
    Q_OBJECT

public:
    FormDialog(QWidget* parent, const QString& title, QPushButton* submit);

    void addField(const QString& label, QWidget* field);
    void addWidget(QWidget* widget);
    /// Adds a third button beside the other two.
    void addAlternative(QPushButton* answer);
    /// Shows the safety warnings, if any, and disables the submit button until the user acknowledges them.
    void requireAcknowledgement(const QStringList& warnings);
    /// Hides both buttons while the form's operation runs with its own Stop button.
    void setWorking(bool working);
    [[nodiscard]] Banner& notice() const { return *m_notice; }
    [[nodiscard]] QPushButton& submitButton() const { return *m_submit; }
    [[nodiscard]] QPushButton& cancelButton() const { return *m_cancel; }

signals:
    void submitted();

private:
    QFormLayout* m_form;
    Banner* m_notice;
    QPushButton* m_submit;
    QPushButton* m_cancel;
    QHBoxLayout* m_buttons;
};

/// Shows a text to read and copy, such as a script.
FormDialog* showSource(QWidget* parent, const QString& title, const QString& source);

} // namespace scoreline::inline kit
