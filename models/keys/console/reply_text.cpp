#include "models/keys/console/reply_text.h"

#include "models/base/error.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::inline keys {
namespace {

QString quoted(const QByteArray& bytes)
{
    QByteArray text("\"");
    for (const char byte : bytes.left(maxBytesOfOneString)) {
        if (byte >= ' ' && byte <= '~') {
            text += byte == '"' || byte == '\\' ? QByteArray("\\") + byte : QByteArray(1, byte);
        } else if (const qsizetype known = QByteArrayView("\n\r\t\b\a").indexOf(byte); known >= 0) {
            text += QByteArray("\\") + QByteArrayView("nrtba")[known];
        } else {
            text += "\\x" + QByteArray(1, byte).toHex();
        }
    }
    const QString shown = QString::fromLatin1(text + '"');
    return bytes.size() <= maxBytesOfOneString
               ? shown
               : shown + tr("… (truncated: first %1 of %2)")
                             .arg(byteSizeText(maxBytesOfOneString), byteSizeText(bytes.size()));
}

QString leafText(const Reply& reply)
{
    switch (reply.type) {
    case Reply::Type::Nil:
        return QStringLiteral("(nil)");
    case Reply::Type::Integer:
        return "(integer) " + QString::number(reply.integer);
    case Reply::Type::Error:
        return "(error) " + previewText(reply.bytes, maxBytesOfOneString);
    case Reply::Type::Bytes:
        return reply.isStatus ? previewText(reply.bytes, maxBytesOfOneString) : quoted(reply.bytes);
    case Reply::Type::Array:
        break;
    }
    return QStringLiteral("(empty array)");
}

qint64 lineCountOf(const Reply& reply)
{
    qint64 lines = 0;
    for (const Reply& item : reply.items) {
        lines += lineCountOf(item);
    }
    return std::max<qint64>(lines, 1);
}

class Page {
public:
    [[nodiscard]] bool isFull() const
    {
        return m_lines.size() >= maxReplyLines || m_characters >= maxReplyCharacters;
    }

    void addLine(const QString& line)
    {
        m_lines.append(line);
        m_characters += line.size();
    }

    /// `lead` goes before its first line, and as many spaces before the others.
    void add(const Reply& reply, const QString& lead)
    {
        if (reply.items.empty()) {
            addLine(lead + leafText(reply));
            return;
        }
        const qsizetype width = QString::number(reply.size()).size();
        for (qsizetype index = 0; index < reply.size() && !isFull(); ++index) {
            const QString number = QString::number(index + 1).rightJustified(width) + ") ";
            add(reply.at(index), (index == 0 ? lead : QString(lead.size(), u' ')) + number);
        }
    }

    [[nodiscard]] QString text(qint64 allLines) const
    {
        const QString shown = m_lines.join(u'\n');
        return m_lines.size() >= allLines ? shown
                                          : shown + u'\n' +
                                                tr("… (truncated: first %1 of %2 lines)")
                                                    .arg(countText(m_lines.size()), countText(allLines));
    }

private:
    QStringList m_lines;
    qsizetype m_characters = 0;
};

} // namespace

QString replyText(const Reply& reply)
{
    Page page;
    page.add(reply, {});
    return page.text(lineCountOf(reply));
}

QString replyText(const Command& command, const Reply& reply)
{
    static const QList<QByteArray> reports{
        "CLIENT INFO",    "CLIENT LIST",   "CLUSTER INFO",        "CLUSTER NODES", "INFO",
        "LATENCY DOCTOR", "LATENCY GRAPH", "MEMORY MALLOC-STATS", "MEMORY DOCTOR", "LOLWUT"};
    if (reply.type != Reply::Type::Bytes || reply.isStatus || !reports.contains(command.name())) {
        return replyText(reply);
    }
    const QByteArray report = reply.bytes.trimmed();
    Page page;
    for (qsizetype at = 0; at < report.size() && !page.isFull();) {
        const qsizetype lineBreak = report.indexOf('\n', at);
        const qsizetype end = lineBreak < 0 ? report.size() : lineBreak;
        const QByteArray line = report.mid(at, end - at);
        page.addLine(previewText(line.endsWith('\r') ? line.chopped(1) : line, maxBytesOfOneString));
        at = end + 1;
    }
    return page.text(report.isEmpty() ? 0 : report.count('\n') + 1);
}

} // namespace scoreline::inline keys
