#include "models/keys/patterns/pattern_file.h"

#include "models/base/store/json_file.h"
#include "models/base/store/repeated_field.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/score.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

/// Format 2 adds "server", which a release that reads only format 1 must not ignore.
constexpr int patternFormat = 2;

/// Reads the fields of one pattern, and remembers the first error and its field.
class FieldReader {
public:
    explicit FieldReader(QJsonObject object) : m_unread(std::move(object)) {}

    template <typename T, typename Parse>
    std::optional<T> read(const QString& name, Parse parse)
    {
        const QJsonValue value = m_unread.take(name);
        if (value.isUndefined() || value.isNull()) {
            return std::nullopt;
        }
        if (!value.isString() && !value.isDouble()) {
            report(name, Error(ErrorKind::BadInput, tr("It must be a string or a number.")));
            return std::nullopt;
        }
        const Result<T> parsed =
            parse(value.isString() ? value.toString() : QString::fromLatin1(scoreText(value.toDouble())));
        if (!parsed) {
            report(name, parsed.error());
            return std::nullopt;
        }
        return *parsed;
    }

    std::optional<QByteArray> bytes(const QString& name)
    {
        return read<QByteArray>(name, [](const QString& text) { return unescapeBytes(text.toUtf8()); });
    }

    QList<QByteArray> keyList(const QString& name)
    {
        const QJsonValue value = m_unread.take(name);
        const QJsonArray entries = value.toArray();
        QList<QByteArray> keys;
        for (const QJsonValueConstRef entry : entries) {
            keys.append(unescapeBytes(entry.toString().toUtf8()));
        }
        if ((!value.isArray() && !value.isUndefined()) || keys.contains(QByteArray())) {
            report(name, Error(ErrorKind::BadInput, tr("It must be a list of key names.")));
        }
        return keys;
    }

    void report(const QString& name, const Error& error)
    {
        if (!m_fault) {
            m_fault.emplace(name, error);
        }
    }

    /// An unread field is an error too, so that a misspelt setting is noticed.
    std::optional<std::pair<QString, Error>> fault()
    {
        if (!m_unread.isEmpty()) {
            report(m_unread.keys().first(),
                   Error(ErrorKind::BadInput, tr("A pattern has no such field."),
                         tr("Its fields are key, role, unit, limit, window, member, record, record_hash, "
                            "max_members, meaning, writes, server and note; and with library, namespace, "
                            "if_key, if_type, if_member, if_record and lanes.")));
        }
        return m_fault;
    }

private:
    QJsonObject m_unread;
    std::optional<std::pair<QString, Error>> m_fault;
};

Result<qint64> parseCount(const QString& text)
{
    const qint64 count = parseInteger(text).value_or(0);
    if (count < 1) {
        return fail(ErrorKind::BadInput, tr("It must be a whole number above zero."));
    }
    return count;
}

Result<Span> parseWindow(const QString& text)
{
    Result<Span> window = parseSpan(text);
    if (window == Span(Duration()) || window == Span(RawScore())) {
        return fail(ErrorKind::BadInput, tr("It must be longer than zero."));
    }
    return window;
}

std::optional<RecordMapping> readMapping(FieldReader& fields)
{
    const std::optional<QByteArray> member = fields.bytes("member");
    const std::optional<QByteArray> record = fields.bytes("record");
    const std::optional<QByteArray> hash = fields.bytes("record_hash");
    if (!record && !hash) {
        if (member) {
            fields.report("member", Error(ErrorKind::BadInput, tr("It requires a \"record\" field.")));
        }
        return std::nullopt;
    }
    const Result<RecordMapping> mapping =
        RecordMapping::make(member.value_or("*"), record.value_or("*"), hash);
    if (!mapping) {
        fields.report(member.value_or("*").count('*') == 1 ? "record" : "member", mapping.error());
        return std::nullopt;
    }
    return *mapping;
}

Result<bool> parseWrites(const QString& text)
{
    if (text != "allowed" && text != "stopped") {
        return fail(ErrorKind::BadInput, tr("It must be allowed or stopped."));
    }
    return text == "allowed";
}

Result<QString> parseMemberRegex(const QString& text)
{
    if (const QRegularExpression form(text); !form.isValid()) {
        return fail(ErrorKind::BadInput,
                    tr("It is not a valid regular expression: %1.").arg(form.errorString()));
    }
    return text;
}

std::optional<Library> readLibrary(FieldReader& fields)
{
    const std::optional<QByteArray> name = fields.bytes("library");
    if (!name) {
        return std::nullopt;
    }
    return Library{previewText(*name, 40),    fields.keyList("if_key"),
                   fields.bytes("if_type"),   fields.read<QString>("if_member", parseMemberRegex),
                   fields.bytes("if_record"), fields.keyList("lanes")};
}

Pattern readPattern(FieldReader& fields)
{
    Pattern pattern{.library = readLibrary(fields)};
    if (const std::optional<QByteArray> glob = pattern.library ? fields.bytes("namespace") : std::nullopt) {
        pattern.key = *glob;
        pattern.library->isNamespaceOnly = true;
    } else if (const std::optional<QByteArray> key = fields.bytes("key")) {
        pattern.key = *key;
    } else {
        fields.report("key", Error(ErrorKind::BadInput, tr("It is missing."), tr("Give a key or a glob.")));
    }
    pattern.role = fields.read<Role>("role", parseRole);
    pattern.unit = fields.read<Unit>("unit", parseUnit);
    pattern.limit = fields.read<qint64>("limit", parseCount);
    pattern.window = fields.read<Span>("window", parseWindow);
    pattern.records = readMapping(fields);
    pattern.maxMembers = fields.read<qint64>("max_members", parseCount);
    pattern.meaning = fields.read<Meaning>("meaning", parseMeaning);
    pattern.allowsWrites = fields.read<bool>("writes", parseWrites);
    pattern.server = fields.read<QString>("server", std::identity());
    pattern.serverFingerprint =
        fields.read<QString>("server_fingerprint", std::identity()).value_or(QString());
    fields.bytes("note");
    return pattern;
}

} // namespace

Result<Pattern> patternFromJson(const QJsonObject& object)
{
    FieldReader fields(object);
    const Pattern pattern = readPattern(fields);
    if (const auto fault = fields.fault()) {
        return fail(ErrorKind::BadInput,
                    QStringLiteral("\"%1\": %2").arg(previewText(fault->first.toUtf8()), fault->second.cause),
                    fault->second.remedy);
    }
    return pattern;
}

QJsonObject patternToJson(const Pattern& pattern)
{
    QJsonObject object{{"key", displayText(pattern.key)}};
    const auto put = [&](const QString& name, const auto& field, auto convert) {
        if (field) {
            object.insert(name, convert(*field));
        }
    };
    put("server", pattern.server, std::identity());
    if (!pattern.serverFingerprint.isEmpty()) {
        object.insert("server_fingerprint", pattern.serverFingerprint);
    }
    put("role", pattern.role, roleName);
    put("unit", pattern.unit, unitName);
    put("meaning", pattern.meaning, meaningName);
    put("writes", pattern.allowsWrites, [](bool allowed) { return allowed ? "allowed" : "stopped"; });
    put("limit", pattern.limit, std::identity());
    put("window", pattern.window, spanText);
    put("max_members", pattern.maxMembers, std::identity());
    if (pattern.records) {
        object.insert("member", displayText(pattern.records->memberPattern()));
        object.insert("record", displayText(pattern.records->recordPattern()));
        put("record_hash", pattern.records->hash(), displayText);
    }
    return object;
}

Result<QList<Pattern>> readPatternFile(const QString& path)
{
    const Result<QJsonObject> content = readJsonFile(path, patternFormat);
    if (!content) {
        return fail(content.error());
    }
    if (const Result<Done> unique = refuseRepeatedFields(path); !unique) {
        return fail(unique.error());
    }
    if (!content->value("patterns").isArray()) {
        return errorInFile(path, "\"patterns\"",
                           Error(ErrorKind::BadInput, tr("It must be a list of patterns.")));
    }
    QList<Pattern> patterns;
    for (const QJsonValueConstRef entry : content->value("patterns").toArray()) {
        const Result<Pattern> pattern = patternFromJson(entry.toObject());
        if (!pattern) {
            return fail(ErrorKind::BadInput,
                        tr("%1, pattern %2, %3")
                            .arg(displayText(path.toUtf8()), QString::number(patterns.size() + 1),
                                 pattern.error().cause),
                        pattern.error().remedy);
        }
        patterns.append(*pattern);
    }
    return patterns;
}

Result<Done> writePatternFile(const QString& path, const QList<Pattern>& patterns)
{
    QJsonArray entries;
    for (const Pattern& pattern : patterns) {
        entries.append(patternToJson(pattern));
    }
    const bool namesAServer =
        std::ranges::any_of(patterns, [](const Pattern& pattern) { return pattern.server.has_value(); });
    return writeJsonFile(path, {{"format", namesAServer ? patternFormat : 1}, {"patterns", entries}});
}

} // namespace scoreline::inline keys
