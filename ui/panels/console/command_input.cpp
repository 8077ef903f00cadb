#include "ui/panels/console/command_input.h"

#include "models/base/values/number_text.h"
#include "models/keys/console/paste_reader.h"
#include "ui/kit/theme/theme.h"
#include "ui/kit/widgets/controls.h"

#include <QMimeData>
#include <QPainter>
#include <QTextBlock>

namespace scoreline::panels {
namespace {

constexpr int maxVisibleLines = 4;
constexpr qsizetype maxVisibleSuggestions = 12;

QString sharedStart(const QStringList& words)
{
    QString shared = words.first();
    for (const QString& word : words) {
        shared.truncate(std::mismatch(shared.cbegin(), shared.cend(), word.begin(), word.end()).first -
                        shared.cbegin());
    }
    return shared;
}

QString choicesText(const Suggestions& choices, qsizetype from)
{
    if (choices.words.isEmpty()) {
        return choices.isPartial ? tr("No match in the keys that could be searched.") : tr("No match.");
    }
    const QString count = countText(choices.words.size(), tr("%1 match"), tr("%1 matches"));
    return (choices.isPartial ? tr("At least %1").arg(count) : count) + ":  " +
           choices.words.mid(from, maxVisibleSuggestions).join("  ") +
           (choices.words.size() > from + maxVisibleSuggestions ? "  …" : "");
}

} // namespace

CommandInput::CommandInput(Console& console) : m_console(console)
{
    setNames(this, "consoleInput", tr("Redis command"));
    setFont(themeFont(Font::Code));
    setTabChangesFocus(true);
    setWordWrapMode(QTextOption::WrapAnywhere);
    document()->setDocumentMargin(2);
    connect(this, &QPlainTextEdit::textChanged, this, &CommandInput::followText);
    connect(&console.assistant(), &ConsoleAssistant::hintsChanged, this, &CommandInput::showHint);
}

void CommandInput::setLine(const QString& line)
{
    setPlainText(line);
    moveCursor(QTextCursor::End);
}

bool CommandInput::event(QEvent* event)
{
    // With nothing typed, Tab moves the focus as it does everywhere.
    if (const auto* key = dynamic_cast<QKeyEvent*>(event);
        key != nullptr && key->type() == QEvent::KeyPress && key->key() == Qt::Key_Tab &&
        key->modifiers() == Qt::NoModifier && !document()->isEmpty()) {
        complete();
        return true;
    }
    return QPlainTextEdit::event(event);
}

void CommandInput::keyPressEvent(QKeyEvent* event)
{
    const int key = event->key();
    const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
    const bool isShifted = event->modifiers().testFlag(Qt::ShiftModifier);
    if (isEnter && isShifted) {
        insertPlainText("\n");
    } else if (isEnter) {
        m_stepsBack = 0;
        event->modifiers().testFlag(Qt::ControlModifier) ? emit stepWanted() : emit entered();
    } else if (key == Qt::Key_Escape ||
               (event->matches(QKeySequence::Copy) && !textCursor().hasSelection())) {
        m_console.stop();
    } else if (isShifted || (key != Qt::Key_Up && key != Qt::Key_Down) ||
               !recall(key == Qt::Key_Up ? 1 : -1)) {
        QPlainTextEdit::keyPressEvent(event);
    }
}

void CommandInput::paintEvent(QPaintEvent* event)
{
    QPlainTextEdit::paintEvent(event);
    QTextCursor end(document());
    end.movePosition(QTextCursor::End);
    QRect room = cursorRect(end);
    room.setRight(viewport()->width());
    QPainter painter(viewport());
    painter.setFont(font());
    painter.setPen(themeColour(Colour::Muted, 0.85));
    painter.drawText(room, Qt::AlignVCenter, fontMetrics().elidedText(m_hint, Qt::ElideRight, room.width()));
}

void CommandInput::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    fitHeight();
}

void CommandInput::insertFromMimeData(const QMimeData* source)
{
    // Laying out such a text would stall the window.
    if (const QString text = source->text(); text.size() > maxPasteCharacters) {
        emit choicesChanged(readPaste(text).error().message());
    } else {
        insertPlainText(text.endsWith(u'\n') ? text.chopped(text.endsWith("\r\n") ? 2 : 1) : text);
        ensureCursorVisible();
    }
}

void CommandInput::followText()
{
    m_completing.cancel();
    m_choices = {};
    emit choicesChanged({});
    showHint();
    fitHeight();
}

void CommandInput::showHint()
{
    m_hint = m_console.assistant().hintAfter(document()->lastBlock().text());
    setAccessibleDescription(m_hint.trimmed());
    viewport()->update();
}

void CommandInput::fitHeight()
{
    // This layout measures its height in lines.
    const int lines = static_cast<int>(document()->size().height());
    setVerticalScrollBarPolicy(lines > maxVisibleLines ? Qt::ScrollBarAlwaysOn : Qt::ScrollBarAlwaysOff);
    setFixedHeight(std::clamp(lines, 1, maxVisibleLines) * (fontMetrics().lineSpacing() + 1) + 13);
}

bool CommandInput::recall(int step)
{
    const QStringList& history = m_console.history();
    const QTextBlock block = textCursor().block();
    const qsizetype wanted = m_stepsBack + step;
    if ((step > 0 ? block.previous() : block.next()).isValid() || wanted < 0 || wanted > history.size()) {
        return false;
    }
    if (std::exchange(m_stepsBack, wanted) == 0) {
        m_draft = toPlainText();
    }
    setLine(wanted == 0 ? m_draft : history[history.size() - wanted]);
    return true;
}

void CommandInput::complete()
{
    if (m_choices.words.isEmpty()) {
        const QTextCursor cursor = textCursor();
        m_completing.start(
            m_console.assistant().complete(cursor.block().text().left(cursor.positionInBlock())),
            [this, position = cursor.position()](const Result<Suggestions>& choices) {
                if (choices && textCursor().position() == position) {
                    offer(*choices);
                }
            });
        return;
    }
    const Suggestions choices = m_choices;
    m_chosen = (m_chosen + 1) % choices.words.size();
    putWord(choices.start, choices.words[m_chosen]);
    m_choices = choices;
    emit choicesChanged(choicesText(choices, m_chosen));
}

void CommandInput::offer(const Suggestions& choices)
{
    if (choices.words.size() == 1 && !choices.isPartial) {
        putWord(choices.start, choices.words.first() + u' ');
        return;
    }
    if (!choices.words.isEmpty() && !choices.isPartial) {
        const QString shared = sharedStart(choices.words);
        if (shared.size() > textCursor().positionInBlock() - choices.start && !shared.startsWith(u'"')) {
            putWord(choices.start, shared);
        }
    }
    m_choices = choices;
    m_chosen = -1;
    emit choicesChanged(choicesText(choices, 0));
}

void CommandInput::putWord(qsizetype start, const QString& word)
{
    QTextCursor cursor = textCursor();
    cursor.clearSelection();
    cursor.setPosition(cursor.block().position() + static_cast<int>(start), QTextCursor::KeepAnchor);
    cursor.insertText(word);
    setTextCursor(cursor);
}

} // namespace scoreline::panels
