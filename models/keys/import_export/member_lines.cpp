#include "models/keys/import_export/member_lines.h"

#include "models/base/values/bytes.h"
#include "models/base/values/score.h"
#include "models/base/values/time_text.h"
#include "models/keys/import_export/file_row.h"

#include <algorithm>

namespace scoreline::inline keys {
namespace {

bool containsOnly(const QByteArray& bytes, std::string_view allowed)
{
    return std::ranges::all_of(bytes,
                               [&](char byte) { return allowed.find(byte) != std::string_view::npos; });
}

bool isReadable(const QByteArray& name)
{
    return std::ranges::all_of(name, [](char byte) { return byte >= ' ' && byte <= '~'; }) ||
           displayText(name).toUtf8() == QByteArray(name).replace('\\', "\\\\");
}

/// A spreadsheet saves 007 as 7, and 1-2 as a date. Short whole numbers survive.
bool spreadsheetMayRewrite(const QByteArray& name)
{
    const bool shortInteger =
        name.size() <= 11 && containsOnly(name, "0123456789") && (name == "0" || !name.startsWith('0'));
    return !shortInteger && containsOnly(name, "0123456789.,:/-+eE%$ ") && !containsOnly(name, ".,:/-+eE%$ ");
}

QByteArray jsonString(const QByteArray& bytes)
{
    QString escaped;
    for (const QChar character : QString::fromUtf8(QByteArrayView(bytes))) {
        const QChar::Category category = character.category();
        if (category == QChar::Other_Control || category == QChar::Other_Format ||
            category == QChar::Separator_Line || category == QChar::Separator_Paragraph) {
            escaped += QString::asprintf("\\u%04x", character.unicode());
            continue;
        }
        if (character == u'"' || character == u'\\') {
            escaped += u'\\';
        }
        escaped += character;
    }
    return '"' + escaped.toUtf8() + '"';
}

} // namespace

QByteArray memberLabel(const QByteArray& name)
{
    const QByteArray text = isReadable(name) ? name : displayText(name).toUtf8();
    const QString start = QString::fromUtf8(text.left(4));
    const bool guarded = !start.isEmpty() && QStringView(u"=+-@' ＝＋－＠").contains(start.front());
    return guarded ? '\'' + text : text;
}

QByteArray csvCell(QByteArray text)
{
    // Other separators are quoted too: a spreadsheet that splits there could find a formula behind one.
    const bool needsQuotes = std::ranges::any_of(
        text, [](char byte) { return std::string_view("\",;| ").find(byte) != std::string_view::npos; });
    return needsQuotes || text.isEmpty() ? '"' + text.replace('"', "\"\"") + '"' : text;
}

QByteArray csvHeader()
{
    return "member,score,time,member_hex\n";
}

QByteArray csvLine(const Member& member, std::optional<Instant> time)
{
    const QByteArray label = memberLabel(member.name);
    const bool needsHex = label != member.name || label.isEmpty() || label.endsWith(' ') ||
                          spreadsheetMayRewrite(label) || isTotalRowName(label);
    // A spreadsheet reads -5 as a number but -inf as a formula, and hex digits without 0x as a number.
    const QByteArray score = member.score == -infiniteScore ? QByteArray("'-inf") : scoreText(member.score);
    return csvCell(label) + ',' + score + ',' + (time ? isoText(*time).toLatin1() : QByteArray()) + ',' +
           (needsHex ? "0x" + member.name.toHex() : QByteArray()) + '\n';
}

QByteArray jsonLine(const Member& member, std::optional<Instant> time)
{
    return "{\"member\":" + jsonString(member.name) + ",\"score\":\"" + scoreText(member.score) +
           "\",\"time\":" + (time ? '"' + isoText(*time).toLatin1() + '"' : QByteArray("null")) +
           ",\"member_hex\":\"" + member.name.toHex() + "\"}\n";
}

} // namespace scoreline::inline keys
