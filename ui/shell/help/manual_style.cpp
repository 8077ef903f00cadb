#include "ui/shell/help/manual_style.h"

#include "ui/kit/theme/theme.h"

#include <QTextBlock>
#include <QTextDocument>
#include <QTextTable>

namespace scoreline::shell {
namespace {

constexpr int imageWidth = 760;

void styleTables(const QTextDocument& document)
{
    for (QTextFrame* frame : document.rootFrame()->childFrames()) {
        if (auto* table = qobject_cast<QTextTable*>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorder(1);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderBrush(themeColour(Colour::Line));
            format.setCellSpacing(0);
            format.setCellPadding(6);
            format.setTopMargin(8);
            format.setBottomMargin(8);
            table->setFormat(format);
        }
    }
}

void styleText(const QTextBlock& block)
{
    QTextCursor cursor(block);
    QTextBlockFormat spacing = block.blockFormat();
    if (cursor.currentTable() == nullptr && !spacing.hasProperty(QTextFormat::BlockCodeLanguage)) {
        spacing.setTopMargin(spacing.headingLevel() > 0 ? 18 : 8);
        spacing.setBottomMargin(8);
        cursor.setBlockFormat(spacing);
    }
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
        QTextCharFormat format = range.format;
        if (format.isImageFormat()) {
            format.setProperty(QTextFormat::ImageWidth, imageWidth);
        } else if (format.isAnchor()) {
            format.setForeground(themeColour(Colour::Accent));
        } else if (format.fontFixedPitch() || spacing.hasProperty(QTextFormat::BlockCodeLanguage)) {
            format.setFont(themeFont(Font::Code));
        }
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace

void styleAsManual(const QTextDocument& document)
{
    styleTables(document);
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        styleText(block);
    }
}

} // namespace scoreline::shell
