#include "ui/kit/widgets/code_box.h"

#include "models/base/common.h"
#include "ui/kit/widgets/controls.h"

#include <QPlainTextEdit>
#include <QTextBlock>

namespace scoreline::inline kit {
namespace {

constexpr int maxCodeLines = 14;

class FittedTextEdit : public QPlainTextEdit {
public:
    FittedTextEdit()
    {
        setReadOnly(true);
        setFont(themeFont(Font::Code));
        setAccessibleName(base::tr("Content"));
        connect(this, &QPlainTextEdit::textChanged, this, &FittedTextEdit::fitHeight);
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        QPlainTextEdit::resizeEvent(event);
        fitHeight();
    }

private:
    void fitHeight()
    {
        int lines = 0;
        for (QTextBlock block = document()->begin(); block.isValid() && lines < maxCodeLines;
             block = block.next()) {
            blockBoundingRect(block); // Forces its layout.
            lines += block.layout()->lineCount();
        }
        setFixedHeight(std::min(lines, maxCodeLines) * (fontMetrics().lineSpacing() + 1) + 20);
    }
};

} // namespace

CodeBox::CodeBox() : m_edit(new FittedTextEdit), m_link(button("otherForm", {}, "link"))
{
    m_link->setStyleSheet("padding: 1px 0;");
    setLayout(column({m_edit, row({m_link, nullptr})}, 0));
    connect(m_link, &QPushButton::clicked, this, [this] { showForm(!m_showsOther); });
}

void CodeBox::setText(const QString& text, const OtherForm& other)
{
    m_text = text;
    m_other = other;
    m_link->setVisible(!other.text.isEmpty());
    showForm(false);
}

void CodeBox::showForm(bool isOther)
{
    m_showsOther = isOther;
    m_edit->setPlainText(isOther ? m_other.text : m_text);
    m_link->setText(isOther ? m_other.backLabel : m_other.label);
}

} // namespace scoreline::inline kit
