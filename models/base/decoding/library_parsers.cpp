// The parsers of value_tree.h for the formats that a library reads.

#include "models/base/decoding/value_tree.h"

#include <QCborStreamReader>
#include <QMap>

#include <msgpack/null_visitor.hpp>
#include <msgpack/unpack.hpp>
#include <protozero/pbf_reader.hpp>
#include <rapidjson/memorystream.h>
#include <rapidjson/reader.h>

#include <bit>
#include <cmath>

namespace scoreline::inline base {
namespace {

using NodeKind = ValueTree::Kind;

/// Real messages have small field numbers, and random bytes often give large ones.
constexpr quint32 maxLikelyFieldNumber = 4096;

// The libraries fix the names of a handler's methods.
// NOLINTBEGIN(readability-identifier-naming)

class JsonTreeBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonTreeBuilder> {
public:
    using Size = rapidjson::SizeType;

    explicit JsonTreeBuilder(ValueTree& tree) : m_tree(tree) {}

    bool Null() { return m_tree.append(NodeKind::Literal, "null"); }
    bool Bool(bool value) { return m_tree.append(NodeKind::Literal, value ? "true" : "false"); }
    bool RawNumber(const char* text, Size size, bool /*copy*/)
    {
        return m_tree.append(NodeKind::Literal, QByteArray(text, size));
    }
    /// Names arrive here too.
    bool String(const char* text, Size size, bool /*copy*/)
    {
        return m_tree.append(NodeKind::String, QByteArray(text, size));
    }
    bool StartObject() { return m_tree.open(NodeKind::Map); }
    bool EndObject(Size /*size*/) { return m_tree.close(); }
    bool StartArray() { return m_tree.open(NodeKind::List); }
    bool EndArray(Size /*size*/) { return m_tree.close(); }

private:
    ValueTree& m_tree;
};

class MessagePackTreeBuilder : public msgpack::null_visitor {
public:
    explicit MessagePackTreeBuilder(ValueTree& tree) : m_tree(tree) {}

    bool visit_nil() { return m_tree.append(NodeKind::Literal, "null"); }
    bool visit_boolean(bool value) { return m_tree.append(NodeKind::Literal, value ? "true" : "false"); }
    bool visit_positive_integer(quint64 value)
    {
        return m_tree.append(NodeKind::Literal, QByteArray::number(value));
    }
    bool visit_negative_integer(qint64 value)
    {
        return m_tree.append(NodeKind::Literal, QByteArray::number(value));
    }
    bool visit_float32(float value) { return m_tree.appendNumber(static_cast<double>(value)); }
    bool visit_float64(double value) { return m_tree.appendNumber(value); }
    bool visit_str(const char* bytes, quint32 size) { return visit_bin(bytes, size); }
    bool visit_bin(const char* bytes, quint32 size)
    {
        return m_tree.append(NodeKind::String, QByteArray(bytes, size));
    }
    /// The first byte is the type.
    bool visit_ext(const char* bytes, quint32 size)
    {
        const QByteArrayView whole(bytes, size);
        return size > 0 && m_tree.open(NodeKind::Map) &&
               m_tree.append(NodeKind::String, "ext " + QByteArray::number(static_cast<qint8>(whole[0]))) &&
               m_tree.append(NodeKind::String, whole.sliced(1).toByteArray()) && m_tree.close();
    }
    bool start_array(quint32 /*size*/) { return m_tree.open(NodeKind::List); }
    bool end_array() { return m_tree.close(); }
    bool start_map(quint32 /*size*/) { return m_tree.open(NodeKind::Map); }
    bool end_map() { return m_tree.close(); }

private:
    ValueTree& m_tree;
};

// NOLINTEND(readability-identifier-naming)

bool readCborString(QCborStreamReader& reader, qsizetype maxSize, ValueTree& tree)
{
    QByteArray bytes;
    while (true) {
        // A chunk declares its own size.
        const qsizetype size = reader.currentStringChunkSize();
        if (size < 0 || size > maxSize - reader.currentOffset()) {
            return false;
        }
        QByteArray chunk(size, Qt::Uninitialized);
        const QCborStreamReader::StringResultCode status = reader.readStringChunk(chunk.data(), size).status;
        if (status != QCborStreamReader::Ok) {
            return status == QCborStreamReader::EndOfString && tree.append(NodeKind::String, bytes);
        }
        bytes += chunk;
    }
}

std::optional<QByteArray> cborLiteral(const QCborStreamReader& reader)
{
    switch (reader.type()) {
    case QCborStreamReader::UnsignedInteger:
        return QByteArray::number(reader.toUnsignedInteger());
    case QCborStreamReader::NegativeInteger:
        return '-' + QByteArray::number(static_cast<quint64>(reader.toNegativeInteger()));
    case QCborStreamReader::Float16:
        return ValueTree::literalOf(static_cast<double>(static_cast<float>(reader.toFloat16())));
    case QCborStreamReader::Float:
        return ValueTree::literalOf(static_cast<double>(reader.toFloat()));
    case QCborStreamReader::Double:
        return ValueTree::literalOf(reader.toDouble());
    default:
        break;
    }
    if (reader.isBool()) {
        return reader.toBool() ? "true" : "false";
    }
    return reader.isNull() || reader.isUndefined() ? std::optional<QByteArray>("null") : std::nullopt;
}

bool readCborValue(QCborStreamReader& reader, qsizetype size, ValueTree& tree)
{
    // A tag only says how to interpret the value that follows.
    while (reader.isTag()) {
        if (!reader.next()) {
            return false;
        }
    }
    if (reader.isString() || reader.isByteArray()) {
        return readCborString(reader, size, tree);
    }
    if (!reader.isContainer()) {
        const std::optional<QByteArray> literal = cborLiteral(reader);
        return literal && tree.append(NodeKind::Literal, *literal) && reader.next();
    }
    bool isValid = tree.open(reader.isMap() ? NodeKind::Map : NodeKind::List) && reader.enterContainer();
    while (isValid && reader.hasNext()) {
        isValid = readCborValue(reader, size, tree);
    }
    return isValid && reader.lastError() == QCborError::NoError && reader.leaveContainer() && tree.close();
}

/// Without a schema, a fixed-size field may be either.
template <typename Float, typename Integer>
QByteArray floatOrInteger(Integer bits)
{
    const auto number = static_cast<double>(std::bit_cast<Float>(bits));
    return std::abs(number) > 1e-9 && std::abs(number) < 1e15 ? ValueTree::literalOf(number)
                                                              : QByteArray::number(bits);
}

qsizetype addProtobufValue(protozero::pbf_reader& reader, ValueTree& tree)
{
    switch (reader.wire_type()) {
    case protozero::pbf_wire_type::varint:
        return tree.add(NodeKind::Literal, QByteArray::number(reader.get_int64()));
    case protozero::pbf_wire_type::fixed64:
        return tree.add(NodeKind::Literal, floatOrInteger<double>(reader.get_fixed64()));
    case protozero::pbf_wire_type::fixed32:
        return tree.add(NodeKind::Literal, floatOrInteger<float>(reader.get_fixed32()));
    default:
        return tree.add(NodeKind::String, QByteArray::fromStdString(reader.get_string()));
    }
}

} // namespace

bool parseJson(QByteArrayView bytes, ValueTree& tree)
{
    constexpr unsigned flags =
        unsigned{rapidjson::kParseNumbersAsStringsFlag} | rapidjson::kParseNanAndInfFlag;
    rapidjson::MemoryStream stream(bytes.data(), static_cast<std::size_t>(bytes.size()));
    JsonTreeBuilder builder(tree);
    // The parser takes a zero byte for the end.
    return !rapidjson::Reader().Parse<flags>(stream, builder).IsError() && stream.Tell() == stream.size_;
}

bool parseMessagePack(QByteArrayView bytes, ValueTree& tree)
{
    const auto size = static_cast<std::size_t>(bytes.size());
    std::size_t offset = 0;
    MessagePackTreeBuilder builder(tree);
    return msgpack::parse(bytes.data(), size, offset, builder) && offset == size;
}

bool parseCbor(QByteArrayView bytes, ValueTree& tree)
{
    QCborStreamReader reader(bytes.data(), bytes.size());
    return readCborValue(reader, bytes.size(), tree) && reader.currentOffset() == bytes.size();
}

bool parseProtobuf(QByteArrayView bytes, ValueTree& tree)
{
    QMap<quint32, QList<qsizetype>> fields;
    try {
        protozero::pbf_reader reader(bytes.data(), static_cast<std::size_t>(bytes.size()));
        while (reader.next()) {
            if (reader.tag() > maxLikelyFieldNumber || tree.isOverLimit()) {
                return false;
            }
            fields[reader.tag()].append(addProtobufValue(reader, tree));
        }
    } catch (const protozero::exception&) {
        return false;
    }
    QList<qsizetype> entries;
    for (const auto [number, values] : fields.asKeyValueRange()) {
        entries << tree.add(NodeKind::Literal, QByteArray::number(number))
                << (values.size() == 1 ? values.first() : tree.add(NodeKind::List, {}, values));
    }
    tree.root = tree.add(NodeKind::Map, {}, entries);
    return !fields.isEmpty();
}

} // namespace scoreline::inline base
