#pragma once

#include <QWidget>

class QPlainTextEdit;
class QPushButton;

namespace scoreline::inline kit {

/// A second form of a text, such as the bytes that it was decoded from.
struct OtherForm {
    bool operator==(const OtherForm&) const = default;

    QString text;
    /// Of the link that shows it, and of the one that goes back.
    QString label;
    QString backLabel;
};

/// Text to read and copy, as tall as it is at the current width, up to a limit.
class CodeBox : public QWidget {
public:
    CodeBox();

    void setText(const QString& text, const OtherForm& other);

private:
    void showForm(bool isOther);

    QPlainTextEdit* m_edit;
    QPushButton* m_link;
    QString m_text;
    OtherForm m_other;
    bool m_showsOther = false;
};

} // namespace scoreline::inline kit
