#include "models/base/decoding/decoding.h"

#include "models/base/common.h"
#include "models/base/decoding/compression.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

#include <algorithm>

namespace scoreline::inline base {
namespace {

/// Shorter strings without padding are too often words.
constexpr qsizetype minUnpaddedBase64 = 12;
/// How many bytes all attempts together may look at. A pickle can refer to one string any number of times.
constexpr qint64 maxExaminedBytes = 4 * maxDecodedBytes;

bool isPrintableAscii(char byte)
{
    return byte >= ' ' && byte <= '~';
}

bool looksLikeBase64(QByteArrayView text)
{
    if (text.size() < (text.endsWith('=') ? 4 : minUnpaddedBase64)) {
        return false;
    }
    bool hasCapital = false;
    for (const char byte : text) {
        const bool isCapital = byte >= 'A' && byte <= 'Z';
        if (!isCapital && (byte < 'a' || byte > 'z') && (byte < '/' || byte > '9') && byte != '+' &&
            byte != '=' && byte != '-' && byte != '_' && byte != '\n' && byte != '\r') {
            return false;
        }
        hasCapital = hasCapital || isCapital;
    }
    return hasCapital;
}

std::optional<QByteArray> fromBase64(QByteArray text)
{
    text.replace('-', '+').replace('_', '/').replace("\r", "").replace("\n", "");
    const QByteArray bytes = QByteArray::fromBase64(text);
    const bool isExact = text == bytes.toBase64(text.endsWith('=') ? QByteArray::KeepTrailingEquals
                                                                   : QByteArray::OmitTrailingEquals);
    return isExact ? std::optional(bytes) : std::nullopt;
}

/// Random bytes can pass for a binary format, but rarely hold a word then.
bool holdsWord(const ValueTree& tree)
{
    return std::ranges::any_of(tree.nodes, [](const ValueTree::Node& node) {
        const auto isLetter = [](char byte, int /*unused*/) { return isPrintableAscii(byte); };
        const auto* word = std::search_n(node.bytes.begin(), node.bytes.end(), 4, 0, isLetter);
        return node.kind == ValueTree::Kind::String && word != node.bytes.end();
    });
}

/// The bytes of a Node.js Buffer, which JSON.stringify() writes as {"type":"Buffer","data":[…]}.
std::optional<QByteArray> bufferBytesOf(const ValueTree& tree, const ValueTree::Node& node)
{
    const auto child = [&](qsizetype index) -> const ValueTree::Node& {
        return tree.nodes[node.children[index]];
    };
    if (node.kind != ValueTree::Kind::Map || node.children.size() != 4 || child(0).bytes != "type" ||
        child(1).bytes != "Buffer" || child(2).bytes != "data" || child(3).children.isEmpty()) {
        return std::nullopt;
    }
    QByteArray bytes;
    for (const qsizetype index : child(3).children) {
        bool isNumber = false;
        const uint byte = tree.nodes[index].bytes.toUInt(&isNumber);
        if (!isNumber || byte > 0xff) {
            return std::nullopt;
        }
        bytes += static_cast<char>(byte);
    }
    return bytes;
}

/// What is left once the outer encodings are removed.
struct Unwrapped {
    QStringList formats;
    QByteArray bytes;
    std::optional<ValueTree> tree;
};

class Decoder {
public:
    explicit Decoder(bool decodesStrings) : m_decodesStrings(decodesStrings) {}

    /// `isGuess` means that the bytes come from an encoding without a signature.
    std::optional<Unwrapped> unwrap(const QByteArray& bytes, qsizetype depth, bool isGuess)
    {
        m_examined += bytes.size();
        if (bytes.size() < 2 || !checkLimits(depth)) {
            return std::nullopt;
        }
        if (const std::optional<Decompressed> frame = decompressFrame(bytes, m_room)) {
            return unwrapDecompressed(*frame, depth, false);
        }
        if (std::optional<Unwrapped> document = parseWithSignature(bytes)) {
            return document;
        }
        if (isReadableText(bytes)) {
            const std::optional<QByteArray> inner = looksLikeBase64(bytes) ? fromBase64(bytes) : std::nullopt;
            return inner ? unwrapInner("base64", *inner, depth, true) : std::nullopt;
        }
        const std::optional<Decompressed> block = decompressBlock(bytes, m_room);
        const std::optional<Unwrapped> inner = block ? unwrapDecompressed(*block, depth, true) : std::nullopt;
        return inner ? inner : parseWithoutSignature(bytes, isGuess);
    }

    void write(const ValueTree& tree, qsizetype index, qsizetype depth)
    {
        const ValueTree::Node& node = tree.nodes[index];
        if (!checkLimits(depth)) {
            return;
        }
        if (node.kind == ValueTree::Kind::Literal) {
            json += node.bytes;
        } else if (node.kind == ValueTree::Kind::String) {
            writeString(node.bytes, depth);
        } else if (const std::optional<QByteArray> bytes =
                       m_decodesStrings ? bufferBytesOf(tree, node) : std::nullopt) {
            m_examined += bytes->size();
            noteInnerFormats({"Buffer"});
            writeString(*bytes, depth);
        } else if (m_path.contains(&node)) {
            json += "\"(itself)\"";
        } else {
            m_path.append(&node);
            writeContainer(tree, node, depth);
            m_path.removeLast();
        }
    }

    QByteArray json;
    QStringList innerFormats;
    QString refusal;

private:
    bool checkLimits(qsizetype depth)
    {
        if (refusal.isEmpty() && depth > maxDecodedDepth) {
            refusal = tr("It is nested more than %1 levels deep.").arg(maxDecodedDepth);
        } else if (json.size() > maxDecodedBytes || m_examined > maxExaminedBytes) {
            refuseSize();
        }
        return refusal.isEmpty();
    }

    void refuseSize() { refusal = tr("It expands to more than %1.").arg(byteSizeText(maxDecodedBytes)); }

    std::optional<Unwrapped> unwrapDecompressed(const Decompressed& inner, qsizetype depth, bool isGuess)
    {
        if (inner.isTooLarge) {
            refuseSize();
            return std::nullopt;
        }
        m_room = std::max<qsizetype>(m_room - inner.bytes.size(), 0);
        return unwrapInner(inner.format, inner.bytes, depth, isGuess);
    }

    std::optional<Unwrapped> unwrapInner(const char* format, const QByteArray& bytes, qsizetype depth,
                                         bool isGuess)
    {
        std::optional<Unwrapped> inner = unwrap(bytes, depth + 1, isGuess);
        if (!inner && (!isGuess || (bytes.size() > 3 && isReadableText(bytes)))) {
            inner = Unwrapped{.bytes = bytes};
        }
        if (inner) {
            inner->formats.prepend(format);
        }
        return inner;
    }

    std::optional<Unwrapped> parseAs(const char* format, bool (*parse)(QByteArrayView, ValueTree&),
                                     const QByteArray& bytes)
    {
        ValueTree tree;
        const bool isValid = parse(bytes, tree);
        if (tree.isOverLimit()) {
            refusal = tr("It has more than %1 values, or more than %2 levels.")
                          .arg(countText(maxDecodedValues), countText(maxDecodedDepth));
        }
        return isValid ? std::optional(Unwrapped{{format}, {}, std::move(tree)}) : std::nullopt;
    }

    std::optional<Unwrapped> parseWithSignature(const QByteArray& bytes)
    {
        const QByteArrayView text = QByteArrayView(bytes).trimmed();
        if (text.startsWith('{') || text.startsWith('[') || text.startsWith('"')) {
            return parseAs("JSON", parseJson, bytes);
        }
        if (bytes[1] == ':' && (bytes.endsWith('}') || bytes.endsWith(';'))) {
            return parseAs("PHP", parsePhp, bytes);
        }
        const bool isTextPickle = bytes.contains('\n') && QByteArrayView("(c]}").contains(bytes[0]);
        return bytes.endsWith('.') && (bytes.startsWith('\x80') || isTextPickle)
                   ? parseAs("pickle", parsePickle, bytes)
                   : std::nullopt;
    }

    std::optional<Unwrapped> parseWithoutSignature(const QByteArray& bytes, bool isGuess)
    {
        for (const auto& [format, parse] :
             {std::pair("MessagePack", &parseMessagePack), std::pair("CBOR", &parseCbor),
              std::pair("protobuf", &parseProtobuf)}) {
            std::optional<Unwrapped> document = parseAs(format, parse, bytes);
            if (document && !document->tree->nodes[document->tree->root].children.isEmpty() &&
                (!isGuess || holdsWord(*document->tree))) {
                return document;
            }
        }
        return std::nullopt;
    }

    void writeContainer(const ValueTree& tree, const ValueTree::Node& node, qsizetype depth)
    {
        const bool isMap = node.kind == ValueTree::Kind::Map;
        json += isMap ? '{' : '[';
        for (qsizetype index = 0; index + (isMap ? 1 : 0) < node.children.size() && refusal.isEmpty();
             ++index) {
            json += index > 0 ? "," : "";
            if (isMap) {
                writeKey(tree, node.children[index++], depth + 1);
                json += ':';
            }
            write(tree, node.children[index], depth + 1);
        }
        json += isMap ? '}' : ']';
    }

    /// JSON has only strings as keys.
    void writeKey(const ValueTree& tree, qsizetype index, qsizetype depth)
    {
        if (tree.nodes[index].kind == ValueTree::Kind::String) {
            writeBytes(tree.nodes[index].bytes);
            return;
        }
        const qsizetype start = json.size();
        write(tree, index, depth);
        const QByteArray key = json.sliced(start);
        json.truncate(start);
        writeBytes(key);
    }

    void writeString(const QByteArray& bytes, qsizetype depth)
    {
        const std::optional<Unwrapped> inner =
            m_decodesStrings ? unwrap(bytes, depth + 1, false) : std::nullopt;
        if (!inner) {
            writeBytes(bytes);
            return;
        }
        noteInnerFormats(inner->formats);
        inner->tree ? write(*inner->tree, inner->tree->root, depth + inner->formats.size())
                    : writeBytes(inner->bytes);
    }

    void noteInnerFormats(const QStringList& formats)
    {
        for (const QString& format : formats) {
            if (!innerFormats.contains(format)) {
                innerFormats.append(format);
            }
        }
    }

    void writeBytes(const QByteArray& bytes)
    {
        if (bytes.isValidUtf8()) {
            appendJsonString(json, bytes);
        } else if (4 * std::ranges::count_if(bytes, isPrintableAscii) >= 3 * bytes.size()) {
            appendJsonString(json, displayText(bytes).toUtf8());
        } else {
            json += "\"0x" + bytes.toHex() + '"';
        }
    }

    bool m_decodesStrings;
    qsizetype m_room = maxDecodedBytes;
    qint64 m_examined = 0;
    /// The containers that are being written.
    QList<const ValueTree::Node*> m_path;
};

} // namespace

bool Decoded::wasEncoded() const
{
    return !innerFormats.isEmpty() || (!formats.isEmpty() && formats != QStringList{"JSON"});
}

QString Decoded::formatText() const
{
    const QStringList outer =
        form == Form::Json ? formats : formats + QStringList{form == Form::Text ? tr("text") : tr("bytes")};
    return innerFormats.isEmpty() ? outer.join(" › ")
                                  : tr("%1 with %2 inside").arg(outer.join(" › "), innerFormats.join(", "));
}

Decoded decode(const QByteArray& stored)
{
    Decoder decoder(true);
    Unwrapped value = decoder.unwrap(stored, 0, false).value_or(Unwrapped{.bytes = stored});
    if (value.tree) {
        decoder.write(*value.tree, value.tree->root, value.formats.size() - 1);
    }
    if (!decoder.refusal.isEmpty()) {
        value = Unwrapped{.bytes = stored};
    }
    if (value.tree) {
        // Protobuf nests its messages as bytes.
        decoder.innerFormats.removeAll(value.formats.endsWith("protobuf") ? "protobuf" : "");
        return {Decoded::Form::Json, decoder.json, value.formats, decoder.innerFormats};
    }
    return {isReadableText(value.bytes) ? Decoded::Form::Text : Decoded::Form::Bytes,
            value.bytes,
            value.formats,
            {},
            decoder.refusal};
}

bool mayBeEncoded(QByteArrayView stored)
{
    if (stored.contains('\\') || stored.contains('\n') || !isReadableText(stored)) {
        return true;
    }
    while (!stored.isEmpty()) {
        const qsizetype quote = stored.indexOf('"');
        const QByteArrayView text = stored.first(quote < 0 ? stored.size() : quote);
        stored = stored.sliced(quote < 0 ? stored.size() : quote + 1);
        // The names in JSON are not decoded.
        if (!stored.startsWith(':') && (looksLikeBase64(text) || text == QByteArrayView("Buffer"))) {
            return true;
        }
    }
    return false;
}

bool isReadableText(QByteArrayView bytes)
{
    // Without an early exit the compiler can vectorise it.
    unsigned char hasControl = 0;
    for (const char byte : bytes) {
        hasControl |= static_cast<unsigned char>(static_cast<quint8>(byte) < ' ');
    }
    const auto isAllowed = [](char byte) {
        return static_cast<quint8>(byte) >= ' ' || byte == '\n' || byte == '\r' || byte == '\t' ||
               byte == '\x1b';
    };
    return (hasControl == 0 || std::ranges::all_of(bytes, isAllowed)) && bytes.isValidUtf8();
}

std::optional<QByteArray> jsonOf(const ValueTree& tree, qsizetype node)
{
    Decoder writer(false);
    writer.write(tree, node, 0);
    return writer.refusal.isEmpty() ? std::optional(writer.json) : std::nullopt;
}

} // namespace scoreline::inline base
