#include "ui/kit/widgets/lua_editor.h"

#include "ui/kit/theme/theme.h"

#include <QPainter>
#include <QRegularExpression>
#include <QSyntaxHighlighter>
#include <QTextBlock>

#include <array>

namespace scoreline::inline kit {
namespace {

constexpr int lineNumberWidth = 34;

class LuaColours : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override
    {
        // Comments, strings, keywords, numbers, and what Redis adds.
        static const QRegularExpression token(
            R"((--.*)|('(?:\\.|[^'\\])*'?|"(?:\\.|[^"\\])*"?)|)"
            R"(\b(and|break|do|else|elseif|end|false|for|function|if|in|local|nil|not|or|repeat|return|then|)"
            R"(true|until|while)\b|\b(\d[\d.e]*)\b|\b(KEYS|ARGV|redis\.\w+)\b)");
        constexpr std::array<Colour, 5> colours{Colour::Muted, Colour::Good, Colour::Lease, Colour::Warning,
                                                Colour::Accent};
        for (const QRegularExpressionMatch& match : token.globalMatch(text)) {
            setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                      themeColour(colours.at(static_cast<std::size_t>(match.lastCapturedIndex() - 1))));
        }
    }
};

} // namespace

LuaEditor::LuaEditor() : m_numbers(new QWidget(this)), m_colours(new LuaColours(document()))
{
    setFont(themeFont(Font::Code));
    setTabChangesFocus(true);
    setLineWrapMode(QPlainTextEdit::NoWrap);
    setTabStopDistance(2 * fontMetrics().horizontalAdvance(u' '));
    setViewportMargins(lineNumberWidth, 0, 0, 0);
    m_numbers->installEventFilter(this);
    connect(this, &QPlainTextEdit::updateRequest, m_numbers, qOverload<>(&QWidget::update));
    connect(document(), &QTextDocument::contentsChange, this, [this] { showError(0, {}); });
}

void LuaEditor::showError(int line, const QString& message)
{
    m_errorLine = std::min(line, blockCount());
    m_error = message;
    setAccessibleDescription(line > 0 ? tr("Line %1: %2").arg(m_errorLine).arg(message) : QString());
    if (line > 0) {
        setTextCursor(QTextCursor(document()->findBlockByNumber(m_errorLine - 1)));
    }
    viewport()->update();
    m_numbers->update();
}

bool LuaEditor::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == m_numbers && event->type() == QEvent::Paint) {
        paintLineNumbers();
    }
    return QPlainTextEdit::eventFilter(watched, event);
}

void LuaEditor::changeEvent(QEvent* event)
{
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        QMetaObject::invokeMethod(m_colours, &QSyntaxHighlighter::rehighlight, Qt::QueuedConnection);
    }
}

void LuaEditor::keyPressEvent(QKeyEvent* event)
{
    static const QRegularExpression indent(R"(^[ \t]*)");
    if (event->key() != Qt::Key_Return && event->key() != Qt::Key_Enter) {
        QPlainTextEdit::keyPressEvent(event);
    } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
        emit submitted();
    } else {
        const QString before = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText(u'\n' + indent.match(before).captured());
        ensureCursorVisible();
    }
}

void LuaEditor::paintEvent(QPaintEvent* event)
{
    if (m_errorLine > 0) {
        const QTextBlock block = document()->findBlockByNumber(m_errorLine - 1);
        QRectF area = areaOf(block);
        area.setRight(viewport()->width());
        QPainter painter(viewport());
        painter.fillRect(area, themeColour(Colour::DangerWash));
        area.setLeft(area.left() + fontMetrics().horizontalAdvance(block.text() + "    "));
        painter.setPen(themeColour(Colour::Danger));
        painter.drawText(area, Qt::AlignVCenter,
                         fontMetrics().elidedText("← " + m_error, Qt::ElideRight, qRound(area.width())));
    }
    QPlainTextEdit::paintEvent(event);
}

void LuaEditor::resizeEvent(QResizeEvent* event)
{
    QPlainTextEdit::resizeEvent(event);
    m_numbers->setGeometry(viewport()->x() - lineNumberWidth, viewport()->y(), lineNumberWidth,
                           viewport()->height());
}

void LuaEditor::paintLineNumbers()
{
    QPainter painter(m_numbers);
    painter.setFont(font());
    for (QTextBlock block = firstVisibleBlock(); block.isValid() && areaOf(block).top() < m_numbers->height();
         block = block.next()) {
        const int line = block.blockNumber() + 1;
        painter.setPen(themeColour(line == m_errorLine ? Colour::Danger : Colour::Muted));
        painter.drawText(QRectF(0, areaOf(block).top(), lineNumberWidth - 8, areaOf(block).height()),
                         Qt::AlignRight, QString::number(line));
    }
}

QRectF LuaEditor::areaOf(const QTextBlock& block) const
{
    QRectF area = blockBoundingGeometry(block).translated(contentOffset());
    area.setHeight(fontMetrics().lineSpacing() + 1);
    return area;
}

} // namespace scoreline::inline kit
