#include "ui/panels/labs/lab_text.h"

#include "models/training/labs/lab_markup.h"
#include "ui/kit/widgets/controls.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QMimeData>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextDocumentFragment>
#include <QWheelEvent>

namespace scoreline::panels {

namespace {

constexpr QChar wordJoiner(u'\u2060');

/// Keeps a line from breaking inside a key's name, or after the sign of `-inf`.
QString withWholeWords(QString code)
{
    static const QRegularExpression breakPlace(R"((?<=[-:}])(?=\S)|(?<=\S)(?=[{]))");
    return code.replace(breakPlace, wordJoiner);
}

} // namespace

LabText::LabText(const QString& name, Kind kind, const char* look) : m_kind(kind)
{
    setObjectName(name);
    setProperty("look", look);
    setOpenLinks(false);
    setUndoRedoEnabled(false);
    setFocusPolicy(Qt::ClickFocus);
    setFrameShape(QFrame::NoFrame);
    setWordWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    document()->setDocumentMargin(*look == '\0' ? 0 : 8);
    connect(document()->documentLayout(), &QAbstractTextDocumentLayout::documentSizeChanged, this,
            &LabText::fitHeight);
    connect(this, &QTextBrowser::anchorClicked, this, &QDesktopServices::openUrl);
    hide();
}

bool LabText::setParagraphs(const QStringList& paragraphs)
{
    QStringList filled = paragraphs;
    filled.removeAll(QString());
    const bool hasChanged = std::exchange(m_paragraphs, filled) != filled;
    if (hasChanged) {
        build();
    }
    setVisible(!filled.isEmpty());
    return hasChanged;
}

void LabText::changeEvent(QEvent* event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::FontChange || event->type() == QEvent::PaletteChange) {
        build();
    }
}

QMimeData* LabText::createMimeDataFromSelection() const
{
    auto* copied = new QMimeData;
    copied->setText(textCursor().selection().toPlainText().remove(wordJoiner));
    return copied;
}

void LabText::wheelEvent(QWheelEvent* event)
{
    // Let the enclosing page scroll.
    event->ignore();
}

void LabText::build()
{
    const QFont font = themeFont(m_kind == Kind::Heading ? Font::Title : Font::Body);
    QTextBlockFormat block;
    QTextCursor cursor(document());
    cursor.beginEditBlock();
    cursor.select(QTextCursor::Document);
    cursor.removeSelectedText();
    setFocusPolicy(Qt::ClickFocus);
    for (qsizetype index = 0; index < m_paragraphs.size(); ++index) {
        const QString& paragraph = m_paragraphs[index];
        block.setTopMargin(index == 0 ? 0 : (m_kind == Kind::Commands ? 3 : 7));
        index == 0 ? cursor.setBlockFormat(block) : cursor.insertBlock(block);
        if (m_kind != Kind::Commands) {
            insertProse(cursor, paragraph, font);
            continue;
        }
        QTextCharFormat code;
        code.setFont(themeFont(Font::Code));
        code.setForeground(themeColour(paragraph.startsWith(u'#') ? Colour::Muted : Colour::Text));
        cursor.insertText(withWholeWords(paragraph), code);
    }
    cursor.endEditBlock();
    setAccessibleName(toPlainText().remove(wordJoiner));
    fitHeight();
}

void LabText::insertProse(QTextCursor& cursor, const QString& paragraph, const QFont& font)
{
    QFont codeFont = themeFont(Font::Code);
    codeFont.setPixelSize(font.pixelSize() * 7 / 8);
    for (const training::MarkupRun& run : training::parseMarkup(paragraph)) {
        QTextCharFormat format;
        format.setFont(run.isCode ? codeFont : font);
        format.setForeground(themeColour(m_kind == Kind::Aside ? Colour::Muted : Colour::Text));
        if (run.isBold) {
            format.setFontWeight(QFont::Bold);
        }
        if (!run.link.isEmpty()) {
            format.setAnchor(true);
            format.setAnchorHref(run.link);
            format.setToolTip(plainToolTip(run.link));
            format.setFontUnderline(true);
            format.setForeground(themeColour(Colour::Accent));
            setFocusPolicy(Qt::StrongFocus);
        }
        cursor.insertText(run.isCode ? withWholeWords(run.text) : run.text, format);
    }
}

void LabText::fitHeight()
{
    setFixedHeight(qCeil(document()->size().height()) + 2 * frameWidth());
}

QVBoxLayout* fillWithColumn(QScrollArea& area)
{
    QFrame* content = surface("panel");
    QVBoxLayout* layout = column({}, 10, {14, 4, 14, 12});
    content->setLayout(layout);
    area.setWidget(content);
    area.setWidgetResizable(true);
    area.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return layout;
}

} // namespace scoreline::panels
