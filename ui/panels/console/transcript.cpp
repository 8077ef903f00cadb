#include "ui/panels/console/transcript.h"

#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/controls.h"

#include <QScrollBar>
#include <QSyntaxHighlighter>

#include <array>

namespace scoreline::panels {
namespace {

constexpr int lineKindProperty = QTextFormat::UserProperty;

/// Colours are not stored in the text, so that they follow the theme.
class LineKindColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override
    {
        constexpr std::array<Colour, 5> inks = {Colour::Accent, Colour::Text, Colour::Danger, Colour::Muted,
                                                Colour::Warning};
        const int lineKind = currentBlock().blockFormat().intProperty(lineKindProperty);
        setFormat(0, static_cast<int>(text.size()), themeColour(inks.at(static_cast<std::size_t>(lineKind))));
        if (static_cast<Console::LineKind>(lineKind) == Console::LineKind::Command) {
            setFormat(0, static_cast<int>(text.indexOf("> ")) + 1, themeColour(Colour::Muted));
        }
    }
};

} // namespace

Transcript::Transcript() : m_colours(new LineKindColours(document()))
{
    setNames(this, "transcript", tr("Console transcript"));
    setPlaceholderText(tr("Type a Redis command, or paste lines with redis-cli or docker exec in front. HELP "
                          "lists the keyboard shortcuts."));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(themeFont(Font::Code));
    setStyleSheet("QPlainTextEdit { border: none; padding: 0; }");
    setMaximumBlockCount(maxLines);
    setMinimumHeight(20);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
}

void Transcript::add(Console::LineKind lineKind, const QString& text)
{
    const bool follows = isAtEnd();
    QTextBlockFormat format;
    format.setProperty(lineKindProperty, static_cast<int>(lineKind));
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    if (!document()->isEmpty()) {
        cursor.insertBlock();
    }
    cursor.setBlockFormat(format);
    cursor.insertText(text);
    cursor.endEditBlock();
    if (const int excess = document()->characterCount() - maxCharacters; excess > 0) {
        cursor.setPosition(0);
        cursor.setPosition(excess, QTextCursor::KeepAnchor);
        cursor.movePosition(QTextCursor::NextBlock, QTextCursor::KeepAnchor);
        cursor.removeSelectedText();
    }
    if (follows) {
        scrollToEnd();
    }
}

void Transcript::scrollToEnd()
{
    verticalScrollBar()->setValue(verticalScrollBar()->maximum());
}

void Transcript::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::StyleChange) {
        QMetaObject::invokeMethod(m_colours, &QSyntaxHighlighter::rehighlight, Qt::QueuedConnection);
    }
}

void Transcript::resizeEvent(QResizeEvent* event)
{
    const bool follows = isAtEnd();
    QPlainTextEdit::resizeEvent(event);
    if (follows) {
        scrollToEnd();
    }
}

bool Transcript::isAtEnd() const
{
    return verticalScrollBar()->value() >= verticalScrollBar()->maximum() - 1;
}

} // namespace scoreline::panels
