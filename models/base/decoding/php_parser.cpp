// Reads what PHP's serialize() writes.

#include "models/base/decoding/byte_cursor.h"
#include "models/base/decoding/value_tree.h"

namespace scoreline::inline base {
namespace {

class PhpParser {
public:
    PhpParser(QByteArrayView bytes, ValueTree& tree) : m_input(bytes), m_tree(tree) {}

    bool parse() { return readValue() && m_input.isAtEnd(); }

private:
    using Kind = ValueTree::Kind;

    bool readValue()
    {
        const char type = m_input.takeByte();
        if (type == 'N') {
            return m_input.expect(";") && m_tree.append(Kind::Literal, "null");
        }
        return m_input.expect(":") && readValueOf(type) && m_input.isValid();
    }

    bool readValueOf(char type)
    {
        switch (type) {
        case 'b':
            return m_tree.append(Kind::Literal, readInteger(';') != 0 ? "true" : "false");
        case 'i':
            return m_tree.append(Kind::Literal, QByteArray::number(readInteger(';')));
        case 'd': {
            bool isNumber = false;
            const double number = m_input.takeUntil(';').toDouble(&isNumber);
            return isNumber && m_tree.appendNumber(number);
        }
        case 's':
        case 'E':
            return m_tree.append(Kind::String, readQuoted()) && m_input.expect(";");
        case 'r':
        case 'R':
            return m_tree.append(Kind::String, "(reference " + QByteArray::number(readInteger(';')) + ')');
        case 'a':
            return readArray();
        case 'O':
            return openObject() && readEntries(true);
        case 'C':
            return openObject() && readOwnFormat();
        default:
            return false;
        }
    }

    qint64 readInteger(char end)
    {
        bool isNumber = false;
        const qint64 number = m_input.takeUntil(end).toLongLong(&isNumber);
        m_input.require(isNumber);
        return number;
    }

    QByteArray readQuoted()
    {
        const qint64 length = readInteger(':');
        m_input.expect("\"");
        const QByteArrayView text = m_input.take(length);
        m_input.expect("\"");
        return text.toByteArray();
    }

    bool openObject()
    {
        return m_tree.open(Kind::Map) && m_tree.append(Kind::String, "$class") &&
               m_tree.append(Kind::String, readQuoted()) && m_input.expect(":");
    }

    bool readOwnFormat()
    {
        const qint64 length = readInteger(':');
        return m_input.expect("{") && m_tree.append(Kind::String, "data") &&
               m_tree.append(Kind::String, m_input.take(length).toByteArray()) && m_input.expect("}") &&
               m_tree.close();
    }

    bool readEntries(bool areProperties)
    {
        const qint64 count = readInteger(':');
        bool isValid = count >= 0 && m_input.expect("{");
        for (qint64 entry = 0; isValid && entry < count; ++entry) {
            isValid = readValue();
            if (isValid && areProperties) {
                // A property that is not public starts with its scope between zero bytes.
                QByteArray& name = m_tree.nodes.last().bytes;
                name = name.sliced(name.lastIndexOf('\0') + 1);
            }
            isValid = isValid && readValue();
        }
        return isValid && m_input.expect("}") && m_tree.close();
    }

    /// An array whose keys count from 0 becomes a list.
    bool readArray()
    {
        const qsizetype array = m_tree.nodes.size();
        if (!m_tree.open(Kind::Map) || !readEntries(false)) {
            return false;
        }
        const QList<qsizetype> entries = m_tree.nodes[array].children;
        QList<qsizetype> values;
        for (qsizetype index = 0; index < entries.size(); index += 2) {
            if (m_tree.nodes[entries[index]].bytes != QByteArray::number(values.size())) {
                return true;
            }
            values.append(entries[index + 1]);
        }
        m_tree.nodes[array] = {Kind::List, {}, values};
        return true;
    }

    ByteCursor m_input;
    ValueTree& m_tree;
};

} // namespace

bool parsePhp(QByteArrayView bytes, ValueTree& tree)
{
    return PhpParser(bytes, tree).parse();
}

} // namespace scoreline::inline base
