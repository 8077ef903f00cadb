#pragma once

#include <QTextEdit>

namespace scoreline::panels {

/// Text that is as high as it needs, and breaks a long key where it must. It never reads markup: in prose,
/// what stands between backticks is set as code, and that is all.
class LabText : public QTextEdit {
    Q_OBJECT

public:
    enum class Kind { Prose, Heading, Commands };

    LabText(const QString& name, Kind kind, const char* look = "");

    /// It is hidden while there are no paragraphs.
    void present(const QStringList& paragraphs);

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
