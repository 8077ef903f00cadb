#include "models/base/values/raw_json.h"

#include "models/base/values/score.h"

#include <QHash>

#include <QRegularExpression>
#include <cmath>
#include <rapidjson/error/en.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/reader.h>

namespace scoreline::inline base {

namespace {

using rapidjson::SizeType;

/// The parser recurses.
constexpr qsizetype maxJsonDepth = 1024;

// RapidJSON fixes the names of a handler's methods.
// NOLINTBEGIN(readability-identifier-naming)

/// Reports each name and value with its depth. `offset` is just past it.
class JsonVisitor : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, JsonVisitor> {
public:
    enum class Token { Name, Scalar, Null, Start, End };
    using Visit = std::function<void(Token token, qsizetype depth, qsizetype offset, QByteArrayView text)>;

    JsonVisitor(const QByteArray& json, Visit visit)
        : m_stream(json.constData(), static_cast<std::size_t>(json.size())), m_visit(std::move(visit))
    {
    }

    rapidjson::ParseErrorCode parse()
    {
        const rapidjson::ParseErrorCode error = rapidjson::Reader().Parse<flags>(m_stream, *this).Code();
        // The parser takes a zero byte for the end.
        const bool hasMore = error == rapidjson::kParseErrorNone && m_stream.Tell() < m_stream.size_;
        return hasMore ? rapidjson::kParseErrorDocumentRootNotSingular : error;
    }

    bool Null() { return report(Token::Null); }
    bool Bool(bool value) { return report(Token::Scalar, value ? "true" : "false"); }
    /// Numbers arrive here too.
    bool String(const char* text, SizeType size, bool /*copy*/)
    {
        return report(Token::Scalar, {text, size});
    }
    bool Key(const char* text, SizeType size, bool /*copy*/) { return report(Token::Name, {text, size}); }
    bool StartObject() { return report(Token::Start) && ++m_depth < maxJsonDepth; }
    bool EndObject(SizeType /*size*/) { return --m_depth >= 0 && report(Token::End); }
    bool StartArray() { return StartObject(); }
    bool EndArray(SizeType size) { return EndObject(size); }

    static constexpr unsigned flags =
        unsigned{rapidjson::kParseNumbersAsStringsFlag} | rapidjson::kParseNanAndInfFlag;

private:
    bool report(Token token, QByteArrayView text = {})
    {
        m_visit(token, m_depth, static_cast<qsizetype>(m_stream.Tell()), text);
        return true;
    }

    rapidjson::MemoryStream m_stream;
    Visit m_visit;
    qsizetype m_depth = 0;
};

/// PrettyWriter would put quotes around a number that is passed as text.
struct JsonIndenter : rapidjson::PrettyWriter<rapidjson::StringBuffer> {
    using PrettyWriter::PrettyWriter;
    bool RawNumber(const char* text, SizeType size, bool /*copy*/)
    {
        return RawValue(text, size, rapidjson::kNumberType);
    }
};

// NOLINTEND(readability-identifier-naming)

using Token = JsonVisitor::Token;

/// JavaScript and Python write half a surrogate pair as an escape, which RapidJSON refuses. It becomes as
/// many bytes of invalid UTF-8, so that the other fields can be read.
QByteArray withoutLoneSurrogates(const QByteArray& json)
{
    static const QRegularExpression lone(
        R"((?:\\\\|\\ud[89ab]..\\ud[c-f])(*SKIP)(*FAIL)|\\ud[89a-f][\da-f]{2})",
        QRegularExpression::CaseInsensitiveOption);
    const bool mayHaveOne = json.contains("\\ud") || json.contains("\\uD");
    return mayHaveOne ? QString::fromLatin1(json).replace(lone, QString(6, QChar(0xFF))).toLatin1() : json;
}

} // namespace

RawJson::RawJson(QByteArray json) : m_json(std::move(json))
{
    const auto visit = [this](Token token, qsizetype depth, qsizetype offset, QByteArrayView text) {
        if (depth == 1 && token == Token::Name) {
            m_fields.append({.name = text.toByteArray(), .start = offset});
        } else if (depth == 1 && token != Token::Start && !m_fields.isEmpty()) {
            Field& entry = m_fields.last();
            const qsizetype colon = m_json.indexOf(':', entry.start);
            entry.length = QByteArrayView(m_json).sliced(colon + 1, offset - colon - 1).trimmed().size();
            entry.start = offset - entry.length;
            entry.text = token == Token::End ? raw(entry) : text.toByteArray();
        }
    };
    const QByteArray parsed = withoutLoneSurrogates(m_json);
    if (const rapidjson::ParseErrorCode error = JsonVisitor(parsed, visit).parse()) {
        m_problem = QString::fromLatin1(rapidjson::GetParseError_En(error));
        m_fields.clear();
    } else if (!QByteArrayView(m_json).trimmed().startsWith('{')) {
        m_problem = tr("It is another kind of value.");
    }
}

RawJson::Field RawJson::field(const QByteArray& name) const
{
    const auto last = std::ranges::find(m_fields.rbegin(), m_fields.rend(), name, &Field::name);
    return last != m_fields.rend() ? *last : Field();
}

std::optional<double> RawJson::number(const QByteArray& name) const
{
    const std::optional<double> value = parseScore(raw(name));
    return value && std::isfinite(*value) ? value : std::nullopt;
}

QByteArray RawJson::with(const QByteArray& name, const QByteArray& rawValue) const
{
    QByteArray changed = m_json;
    if (const Field old = field(name); old.length > 0) {
        return changed.replace(old.start, old.length, rawValue);
    }
    return changed.insert(m_json.lastIndexOf('}'),
                          (m_fields.isEmpty() ? "\"" : ",\"") + name + "\":" + rawValue);
}

std::optional<RepeatedField> findRepeatedField(const QByteArray& json)
{
    std::optional<RepeatedField> repeated;
    QList<QHash<QByteArray, qsizetype>> offsets;
    const auto visit = [&](Token token, qsizetype depth, qsizetype offset, QByteArrayView text) {
        offsets.resize(depth);
        if (token == Token::Name && !repeated) {
            if (const qsizetype first = std::exchange(offsets.last()[text.toByteArray()], offset);
                first > 0) {
                repeated = {text.toByteArray(), first, offset};
            }
        }
    };
    JsonVisitor(json, visit).parse();
    return repeated;
}

void appendJsonString(QByteArray& json, QByteArrayView bytes)
{
    const auto needsEscape = [](char byte) {
        return byte == '"' || byte == '\\' || static_cast<quint8>(byte) < ' ';
    };
    json += '"';
    while (!bytes.isEmpty()) {
        const qsizetype plain = std::ranges::find_if(bytes, needsEscape) - bytes.begin();
        json += bytes.first(plain);
        if (plain == bytes.size()) {
            break;
        }
        const qsizetype named = QByteArrayView("\"\\\n\r\t").indexOf(bytes[plain]);
        json += named >= 0 ? QByteArray("\\") + QByteArrayView("\"\\nrt")[named]
                           : "\\u00" + QByteArray(1, bytes[plain]).toHex();
        bytes = bytes.sliced(plain + 1);
    }
    json += '"';
}

QByteArray quotedJson(QByteArrayView bytes)
{
    QByteArray json;
    appendJsonString(json, bytes);
    return json;
}

QByteArrayList fieldsExcept(const QByteArray& object, const QList<QByteArray>& names)
{
    const RawJson json(object);
    QByteArrayList kept;
    for (const RawJson::Field& field : json.fields()) {
        if (!names.contains(field.name)) {
            kept << quotedJson(field.name) + ':' + json.raw(field);
        }
    }
    return kept;
}

Result<QByteArray> compactJson(const QByteArray& json)
{
    constexpr unsigned flags = unsigned{rapidjson::kParseValidateEncodingFlag} |
                               rapidjson::kParseIterativeFlag | rapidjson::kParseNumbersAsStringsFlag;
    rapidjson::MemoryStream stream(json.constData(), static_cast<std::size_t>(json.size()));
    rapidjson::BaseReaderHandler<> ignoring;
    const rapidjson::ParseResult parsed = rapidjson::Reader().Parse<flags>(stream, ignoring);
    if (parsed.IsError() || stream.Tell() < stream.size_) {
        const auto offset = static_cast<qsizetype>(parsed.IsError() ? parsed.Offset() : stream.Tell());
        return fail(ErrorKind::BadInput,
                    tr("Line %1: %2")
                        .arg(json.left(offset).count('\n') + 1)
                        .arg(rapidjson::GetParseError_En(
                            parsed.IsError() ? parsed.Code() : rapidjson::kParseErrorValueInvalid)));
    }
    // Writing it again would change its escapes.
    QByteArray compact;
    bool isInString = false;
    bool isEscaped = false;
    for (const char byte : json) {
        if (isInString || static_cast<quint8>(byte) > ' ') {
            compact += byte;
        }
        isInString = isInString != (byte == '"' && !isEscaped);
        isEscaped = byte == '\\' && !isEscaped;
    }
    return compact;
}

std::optional<QByteArray> indentedJson(const QByteArray& json)
{
    bool isNested = false;
    const auto visit = [&](Token token, qsizetype, qsizetype, QByteArrayView) {
        isNested |= token == Token::Start;
    };
    if (JsonVisitor(json, visit).parse() != rapidjson::kParseErrorNone || !isNested) {
        return std::nullopt;
    }
    rapidjson::StringBuffer text;
    JsonIndenter indenter(text);
    indenter.SetIndent(' ', 2);
    rapidjson::StringStream stream(json.constData());
    rapidjson::Reader().Parse<JsonVisitor::flags>(stream, indenter);
    return QByteArray(text.GetString());
}

} // namespace scoreline::inline base
