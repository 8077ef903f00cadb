#pragma once

#include <QTextBrowser>

class QScrollArea;
class QVBoxLayout;

namespace scoreline::panels {

/// Read-only text that grows to fit its content and wraps long keys anywhere. All but commands have a lab's
/// markup.
class LabText : public QTextBrowser {
    Q_OBJECT

public:
    enum class Kind { Prose, Aside, Heading, Commands };

    LabText(const QString& name, Kind kind, const char* look = "");

    /// It is hidden while there are no paragraphs. True if they have changed.
    bool setParagraphs(const QStringList& paragraphs);

protected:
    void changeEvent(QEvent* event) override;
    [[nodiscard]] QMimeData* createMimeDataFromSelection() const override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void build();
    void insertProse(QTextCursor& cursor, const QString& paragraph, const QFont& font);
    void fitHeight();

    Kind m_kind;
    QStringList m_paragraphs;
};

/// Gives the area a scrolling column on the panel's background.
QVBoxLayout* fillWithColumn(QScrollArea& area);

} // namespace scoreline::panels
