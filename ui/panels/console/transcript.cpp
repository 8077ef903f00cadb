#include "ui/panels/console/transcript.h"

#include "ui/kit/theme/theme.h"

#include <QScrollBar>
#include <QSyntaxHighlighter>

#include <array>

namespace scoreline::panels {
namespace {

constexpr int voiceProperty = QTextFormat::UserProperty;

/// Colours are not stored in the text, so that they follow the theme.
class VoiceColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override
    {
        constexpr std::array<Ink, 5> inks = {Ink::Accent, Ink::Text, Ink::Danger, Ink::Muted, Ink::Warning};
        const int voice = currentBlock().blockFormat().intProperty(voiceProperty);
        setFormat(0, static_cast<int>(text.size()), ink(inks.at(static_cast<std::size_t>(voice))));
        if (static_cast<Console::Voice>(voice) == Console::Voice::Command) {
            setFormat(0, static_cast<int>(text.indexOf("> ")) + 1, ink(Ink::Muted));
        }
    }
};

} // namespace

Transcript::Transcript() : m_colours(new VoiceColours(document()))
{
    setObjectName("transcript");
    setAccessibleName(tr("Console transcript"));
    setPlaceholderText(tr("Type a Redis command, or paste lines with redis-cli or docker exec in front. "
                          "HELP lists the keys."));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setFont(face(Face::Code));
    setStyleSheet("QPlainTextEdit { border: none; padding: 0; }");
    setMaximumBlockCount(mostLines);
    setMinimumHeight(20);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Ignored);
}

void Transcript::add(Console::Voice voice, const QString& text)
{
    const bool follows = isAtEnd();
    QTextBlockFormat format;
    format.setProperty(voiceProperty, static_cast<int>(voice));
    QTextCursor cursor(document());
    cursor.movePosition(QTextCursor::End);
    cursor.beginEditBlock();
    if (!document()->isEmpty()) {
        cursor.insertBlock();
    }
    cursor.setBlockFormat(format);
    cursor.insertText(text);
    cursor.endEditBlock();
    if (const int excess = document()->characterCount() - mostCharacters; excess > 0) {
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
