#include "ui/panels/labs/lab_text.h"

#include "ui/kit/theme/theme.h"

#include <QAbstractTextDocumentLayout>
#include <QTextBlock>
#include <QWheelEvent>

namespace scoreline::panels {

LabText::LabText(const QString& name, Kind kind, const char* look) : m_kind(kind)
{
    setObjectName(name);
    setProperty("look", look);
    setReadOnly(true);
    setUndoRedoEnabled(false);
    setFocusPolicy(Qt::ClickFocus);
    setFrameShape(QFrame::NoFrame);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(*look == '\0' ? 0 : 8);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &LabText::fitHeight);
    hide();
}

void LabText::setParagraphs(const QStringList& paragraphs)
{
    if (std::exchange(m_paragraphs, paragraphs) != paragraphs) {
        build();
    }
    setVisible(!paragraphs.isEmpty());
}

void LabText::changeEvent(QEvent* event)
{
    QTextEdit::changeEvent(event);
    if (event->type() == QEvent::FontChange || event->type() == QEvent::PaletteChange) {
        build();
    }
}

void LabText::wheelEvent(QWheelEvent* event)
{
    // Let the enclosing page scroll.
    event->ignore();
}

void LabText::build()
{
    const int size = fontInfo().pixelSize();
    QFont proseFont = themeFont(m_kind == Kind::Heading ? Font::Title : Font::Body);
    proseFont.setPixelSize(m_kind == Kind::Heading ? size * 5 / 4 : size);
    QFont codeFont = themeFont(Font::Code);
    codeFont.setPixelSize(proseFont.pixelSize() * 7 / 8);
    QTextCharFormat prose;
    prose.setFont(proseFont);
    QTextBlockFormat block;

    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.select(QTextCursor::Document);
    cursor.removeSelectedText();
    for (qsizetype index = 0; index < m_paragraphs.size(); ++index) {
        // A word joiner keeps a line from breaking inside `${`.
        const QString paragraph = QString(m_paragraphs[index]).replace("${", QStringLiteral("$\u2060{"));
        block.setTopMargin(index == 0 ? 0 : size / (m_kind == Kind::Commands ? 4 : 2));
        index == 0 ? cursor.setBlockFormat(block) : cursor.insertBlock(block);
        QTextCharFormat code;
        code.setFont(codeFont);
        if (m_kind == Kind::Commands) {
            code.setForeground(themeColour(
                paragraph.startsWith(u'#') || paragraph.startsWith(u'>') ? Colour::Muted : Colour::Text));
            cursor.insertText(QString(paragraph).replace(u'\n', QChar::LineSeparator), code);
            continue;
        }
        bool isCode = false;
        for (const QString& part : paragraph.split(u'`')) {
            cursor.insertText(part, isCode ? code : prose);
            isCode = !isCode;
        }
    }
    cursor.endEditBlock();
    setAccessibleName(toPlainText());
    fitHeight();
}

void LabText::fitHeight()
{
    setFixedHeight(qCeil(document()->size().height()) + 2 * frameWidth());
}

} // namespace scoreline::panels
