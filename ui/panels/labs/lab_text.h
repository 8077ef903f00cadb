#pragma once

#include <QTextEdit>

namespace scoreline::panels {

/// Read-only text that grows to fit its content and wraps long keys anywhere. It parses no markup, except
/// that text between backticks in prose is shown as code.
class LabText : public QTextEdit {
    Q_OBJECT

public:
    enum class Kind { Prose, Heading, Commands };

    LabText(const QString& name, Kind kind, const char* look = "");

    /// It is hidden while there are no paragraphs.
    void setParagraphs(const QStringList& paragraphs);

protected:
    void changeEvent(QEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void build();
    void fitHeight();

    Kind m_kind;
    QStringList m_paragraphs;
};

} // namespace scoreline::panels
