// Reads Python's pickles, protocols 0 to 5, as data. A class or a function is only ever a name here.

#include "models/base/decoding/byte_cursor.h"
#include "models/base/decoding/value_tree.h"

#include <QHash>
#include <QString>
#include <QtEndian>

#include <bit>

namespace scoreline::inline base {
namespace {

constexpr qsizetype maxDecimalIntegerBytes = 64;

/// From two's complement, the lowest byte first.
QByteArray decimalOf(QByteArray bytes)
{
    const bool isNegative = !bytes.isEmpty() && static_cast<qint8>(bytes.back()) < 0;
    unsigned carry = 1;
    for (qsizetype index = 0; isNegative && index < bytes.size(); ++index) {
        carry += 255U - static_cast<quint8>(bytes[index]);
        bytes[index] = static_cast<char>(carry % 256);
        carry /= 256;
    }
    QByteArray digits;
    while (digits.isEmpty() || bytes.count('\0') < bytes.size()) {
        unsigned rest = 0;
        for (qsizetype index = bytes.size() - 1; index >= 0; --index) {
            rest = rest * 256 + static_cast<quint8>(bytes[index]);
            bytes[index] = static_cast<char>(rest / 10);
            rest %= 10;
        }
        digits.prepend(static_cast<char>('0' + rest));
    }
    return isNegative ? '-' + digits : digits;
}

/// From the state of a `date` or a `datetime`.
QByteArray isoDateOf(const QByteArray& state)
{
    const auto at = [&](qsizetype index) { return int{static_cast<quint8>(state[index])}; };
    QString text = QString::asprintf("%04d-%02d-%02d", at(0) * 256 + at(1), at(2) % 128, at(3));
    if (state.size() > 4) {
        text += QString::asprintf("T%02d:%02d:%02d.%06d", at(4), at(5), at(6),
                                  (at(7) * 256 + at(8)) * 256 + at(9));
    }
    return text.toLatin1();
}

/// Protocol 0 writes text as Latin-1 with `\uXXXX` and `\UXXXXXXXX`.
QByteArray fromRawUnicodeEscape(QByteArrayView text)
{
    QList<char32_t> characters;
    for (qsizetype index = 0; index < text.size(); ++index) {
        const QByteArrayView rest = text.sliced(index);
        const qsizetype digits = (rest.startsWith("\\u") ? 4 : 0) + (rest.startsWith("\\U") ? 8 : 0);
        const bool isEscape = digits > 0 && rest.size() >= digits + 2;
        characters.append(isEscape ? rest.sliced(2, digits).toUInt(nullptr, 16)
                                   : static_cast<quint8>(rest[0]));
        index += isEscape ? digits + 1 : 0;
    }
    return QString::fromUcs4(characters.constData(), characters.size()).toUtf8();
}

class PickleParser {
public:
    PickleParser(QByteArrayView bytes, ValueTree& tree) : m_input(bytes), m_tree(tree) {}

    bool parse()
    {
        while (m_input.isValid() && !m_tree.isOverLimit() &&
               m_stack.size() + m_marks.size() + m_memo.size() <= 4 * maxDecodedValues) {
            const auto opcode = static_cast<quint8>(m_input.takeByte());
            if (opcode == '.') {
                m_tree.root = pop();
                return m_input.isValid() && m_input.isAtEnd() && m_stack.isEmpty();
            }
            m_input.require(readNumber(opcode) || readString(opcode) || readContainer(opcode) ||
                            readObject(opcode) || readStackChange(opcode));
        }
        return false;
    }

private:
    using Kind = ValueTree::Kind;
    using Indexes = QList<qsizetype>;

    // Each of the next five returns false for an opcode that is not its own.

    bool readNumber(quint8 opcode)
    {
        switch (opcode) {
        case 'N': // NONE
            return push(Kind::Literal, "null");
        case 0x88: // NEWTRUE
            return push(Kind::Literal, "true");
        case 0x89: // NEWFALSE
            return push(Kind::Literal, "false");
        case 'I': // INT
        case 'L': // LONG
            return pushIntegerText(m_input.takeUntil('\n'));
        case 'K': // BININT1
        case 'M': // BININT2
            return push(Kind::Literal, QByteArray::number(m_input.takeLittleEndian(opcode == 'K' ? 1 : 2)));
        case 'J': // BININT
            return push(Kind::Literal, QByteArray::number(static_cast<qint32>(m_input.takeLittleEndian(4))));
        case 0x8a:   // LONG1
        case 0x8b: { // LONG4
            const QByteArray bytes = takeCounted(opcode == 0x8a ? 1 : 4);
            m_lastLong = bytes;
            m_lastLongNode = m_tree.nodes.size();
            return bytes.size() > maxDecimalIntegerBytes ? pushBytes(bytes)
                                                         : push(Kind::Literal, decimalOf(bytes));
        }
        case 'F': // FLOAT
            return push(Kind::Literal, ValueTree::literalOf(m_input.takeUntil('\n').toDouble()));
        case 'G': // BINFLOAT
            return push(Kind::Literal,
                        ValueTree::literalOf(std::bit_cast<double>(qbswap(m_input.takeLittleEndian(8)))));
        default:
            return false;
        }
    }

    bool readString(quint8 opcode)
    {
        switch (opcode) {
        case 'S': { // STRING
            const QByteArray quoted = m_input.takeUntil('\n').toByteArray();
            return quoted.size() >= 2 && pushBytes(quoted.mid(1, quoted.size() - 2));
        }
        case 'V': // UNICODE
            return push(Kind::String, fromRawUnicodeEscape(m_input.takeUntil('\n')));
        case 0x8c: // SHORT_BINUNICODE
            return push(Kind::String, takeCounted(1));
        case 'X':  // BINUNICODE
        case 0x8d: // BINUNICODE8
            return push(Kind::String, takeCounted(opcode == 'X' ? 4 : 8));
        case 'U': // SHORT_BINSTRING
        case 'C': // SHORT_BINBYTES
            return pushBytes(takeCounted(1));
        case 'T': // BINSTRING
        case 'B': // BINBYTES
            return pushBytes(takeCounted(4));
        case 0x8e: // BINBYTES8
        case 0x96: // BYTEARRAY8
            return pushBytes(takeCounted(8));
        default:
            return false;
        }
    }

    bool readContainer(quint8 opcode)
    {
        switch (opcode) {
        case ']': // EMPTY_LIST
            return push(Kind::List);
        case 'l': // LIST
            return push(Kind::List, {}, popToMark());
        case '}': // EMPTY_DICT
            return push(Kind::Map);
        case 'd': { // DICT
            const Indexes entries = popToMark();
            return push(Kind::Map) && extend(Kind::Map, entries);
        }
        case ')':  // EMPTY_TUPLE
        case 0x8f: // EMPTY_SET
            return push(Kind::List, "tuple");
        case 't':  // TUPLE
        case 0x91: // FROZENSET
            return push(Kind::List, "tuple", popToMark());
        case 0x85: // TUPLE1
        case 0x86: // TUPLE2
        case 0x87: // TUPLE3
            return push(Kind::List, "tuple", popLast(opcode - 0x84));
        case 'a': // APPEND
            return extend(Kind::List, popLast(1));
        case 'e':  // APPENDS
        case 0x90: // ADDITEMS
            return extend(Kind::List, popToMark());
        case 's': // SETITEM
            return extend(Kind::Map, popLast(2));
        case 'u': // SETITEMS
            return extend(Kind::Map, popToMark());
        default:
            return false;
        }
    }

    bool readObject(quint8 opcode)
    {
        switch (opcode) {
        case 'c': // GLOBAL
            return pushBytes(takeQualifiedName());
        case 0x93: { // STACK_GLOBAL
            const Indexes parts = popLast(2);
            return m_input.isValid() && pushBytes(shortText(parts[0]) + '.' + shortText(parts[1]));
        }
        case 'R':  // REDUCE
        case 0x81: // NEWOBJ
            return pushObject(popLast(2));
        case 0x92: // NEWOBJ_EX
            return pushObject(popLast(3));
        case 'i': { // INST
            const qsizetype name = m_tree.add(Kind::String, takeQualifiedName());
            return pushObject({name, m_tree.add(Kind::List, {}, popToMark())});
        }
        case 'o': { // OBJ
            const Indexes parts = popToMark();
            return !parts.isEmpty() &&
                   pushObject({parts.first(), m_tree.add(Kind::List, {}, parts.sliced(1))});
        }
        case 'b': // BUILD
            return setState(pop());
        case 'P': // PERSID
            return pushBytes(m_input.takeUntil('\n').toByteArray());
        case 'Q': // BINPERSID
            m_tree.isPlain = false;
            return true;
        default:
            return false;
        }
    }

    bool readStackChange(quint8 opcode)
    {
        switch (opcode) {
        case 0x80: // PROTO
            return m_input.takeLittleEndian(1) <= 5;
        case 0x95: // FRAME
            return m_input.takeLittleEndian(8) >= 0;
        case '(': // MARK
            m_marks.append(m_stack.size());
            return true;
        case '0': // POP
            pop();
            return true;
        case '1': // POP_MARK
            popToMark();
            return true;
        case '2': // DUP
            m_stack.append(top());
            return true;
        case 0x94: // MEMOIZE
            m_memo.insert(m_memo.size(), top());
            return true;
        case 'p': // PUT
        case 'q': // BINPUT
        case 'r': // LONG_BINPUT
            m_memo.insert(takeMemoKey(opcode), top());
            return true;
        case 'g': // GET
        case 'h': // BINGET
        case 'j': // LONG_BINGET
            m_stack.append(m_memo.value(takeMemoKey(opcode), -1));
            return m_stack.last() >= 0;
        default:
            return false;
        }
    }

    qint64 takeMemoKey(quint8 opcode)
    {
        if (opcode == 'p' || opcode == 'g') {
            return m_input.takeUntil('\n').toLongLong();
        }
        return m_input.takeLittleEndian(opcode == 'q' || opcode == 'h' ? 1 : 4);
    }

    QByteArray takeCounted(qint64 sizeOfCount)
    {
        return m_input.take(m_input.takeLittleEndian(sizeOfCount)).toByteArray();
    }

    QByteArray takeQualifiedName()
    {
        const QByteArray module = m_input.takeUntil('\n').toByteArray();
        return module + '.' + m_input.takeUntil('\n').toByteArray();
    }

    /// A long string could be copied once for each reference to it.
    [[nodiscard]] QByteArray shortText(qsizetype node) const { return m_tree.nodes[node].bytes.left(200); }

    bool push(Kind kind, const QByteArray& bytes = {}, const Indexes& children = {})
    {
        m_stack.append(m_tree.add(kind, bytes, children));
        return true;
    }

    bool pushBytes(const QByteArray& bytes)
    {
        m_tree.isPlain = false;
        return push(Kind::String, bytes);
    }

    bool pushIntegerText(QByteArrayView text)
    {
        if (text == "00" || text == "01") {
            return push(Kind::Literal, text == "01" ? "true" : "false");
        }
        const QByteArrayView number = text.endsWith('L') ? text.chopped(1) : text;
        const QByteArrayView digits = number.startsWith('-') ? number.sliced(1) : number;
        return !digits.isEmpty() && (digits.size() == 1 || digits.front() != '0') &&
               std::ranges::all_of(digits, [](char digit) { return digit >= '0' && digit <= '9'; }) &&
               push(Kind::Literal, number.toByteArray());
    }

    /// `parts` are the class, its arguments, and perhaps its keyword arguments.
    bool pushObject(const Indexes& parts)
    {
        if (!m_input.isValid()) {
            return false;
        }
        const QByteArray name = m_tree.nodes[parts[0]].bytes;
        const Indexes arguments = m_tree.nodes[parts[1]].children;
        const qsizetype firstSize = arguments.isEmpty() ? 0 : m_tree.nodes[arguments[0]].bytes.size();
        if (name.startsWith("datetime.date") && (firstSize == 4 || firstSize == 10)) {
            const QByteArray date = isoDateOf(m_tree.nodes[arguments[0]].bytes);
            m_tree.nodes[arguments[0]].bytes = date;
        }
        Indexes entries{m_tree.add(Kind::String, "$class"), parts[0]};
        for (qsizetype part = 1; part < parts.size(); ++part) {
            if (!m_tree.nodes[parts[part]].children.isEmpty()) {
                entries << m_tree.add(Kind::String, part == 1 ? "args" : "kwargs") << parts[part];
            }
        }
        m_tree.isPlain = false;
        return push(Kind::Map, name, entries);
    }

    bool setState(qsizetype state)
    {
        const qsizetype object = top();
        if (m_input.isValid() && m_tree.nodes[object].bytes == "uuid.UUID" && m_lastLong.size() <= 17 &&
            m_tree.nodes[state].children.endsWith(m_lastLongNode)) {
            QByteArray bytes = m_lastLong.leftJustified(16, '\0', true);
            std::ranges::reverse(bytes);
            const QByteArray text =
                bytes.toHex().insert(20, '-').insert(16, '-').insert(12, '-').insert(8, '-');
            state = m_tree.add(Kind::String, text);
        }
        return extend(Kind::Map, {m_tree.add(Kind::String, "state"), state});
    }

    bool extend(Kind kind, Indexes items)
    {
        const qsizetype target = top();
        if (!m_input.isValid() || (kind == Kind::Map && items.size() % 2 != 0)) {
            return false;
        }
        // An object can be a list too.
        if (kind == Kind::List && m_tree.nodes[target].kind == Kind::Map) {
            items = {m_tree.add(Kind::String, "items"), m_tree.add(Kind::List, {}, items)};
        } else if (m_tree.nodes[target].kind != kind) {
            return false;
        }
        m_tree.nodes[target].children += items;
        return true;
    }

    /// Meaningless once the input has failed.
    qsizetype top() { return m_input.require(!m_stack.isEmpty()) ? m_stack.last() : 0; }
    qsizetype pop() { return popLast(1).value(0); }

    Indexes popLast(qsizetype count)
    {
        if (!m_input.require(count >= 0 && count <= m_stack.size())) {
            return {};
        }
        const Indexes items(m_stack.cend() - count, m_stack.cend());
        m_stack.resize(m_stack.size() - count);
        return items;
    }

    Indexes popToMark()
    {
        return m_input.require(!m_marks.isEmpty()) ? popLast(m_stack.size() - m_marks.takeLast()) : Indexes();
    }

    ByteCursor m_input;
    ValueTree& m_tree;
    Indexes m_stack;
    Indexes m_marks;
    QHash<qint64, qsizetype> m_memo;
    /// A UUID's state is one such number.
    QByteArray m_lastLong;
    qsizetype m_lastLongNode = -1;
};

} // namespace

bool parsePickle(QByteArrayView bytes, ValueTree& tree)
{
    return PickleParser(bytes, tree).parse();
}

} // namespace scoreline::inline base
