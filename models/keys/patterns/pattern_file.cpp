#include "models/keys/patterns/pattern_file.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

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

std::optional<RecordMapping> readMapping(JsonFields& fields)
{
    const std::optional<QByteArray> member = fields.bytes("member");
    const std::optional<QByteArray> record = fields.bytes("record");
    const std::optional<QByteArray> hash = fields.bytes("record_hash");
    if (!record && !hash) {
        if (member) {
            fields.report("member", tr("It requires a \"record\" field."));
        }
        return std::nullopt;
    }
    return fields.checked(member.value_or("*").count('*') == 1 ? "record" : "member",
                          RecordMapping::make(member.value_or("*"), record.value_or("*"), hash));
}

Result<bool> parseWrites(const QString& text)
{
    if (text != "allowed" && text != "stopped") {
        return fail(ErrorKind::BadInput, tr("It must be allowed or stopped."));
    }
    return text == "allowed";
}

Result<bool> parseRefill(const QString& text)
{
    if (text != "steps" && text != "continuous") {
        return fail(ErrorKind::BadInput, tr("It must be steps or continuous."));
    }
    return text == "steps";
}

Result<QString> parseMemberRegex(const QString& text)
{
    if (const QRegularExpression form(text); !form.isValid()) {
        return fail(ErrorKind::BadInput,
                    tr("It is not a valid regular expression: %1.").arg(form.errorString()));
    }
    return text;
}

QList<QByteArray> readKeyList(JsonFields& fields, const QString& name)
{
    QList<QByteArray> keys = fields.bytesList(name);
    if (keys.contains(QByteArray())) {
        fields.report(name, tr("It must be a list of key names."));
    }
    return keys;
}

std::optional<Library> readLibrary(JsonFields& fields)
{
    const std::optional<QByteArray> name = fields.bytes("library");
    if (!name) {
        return std::nullopt;
    }
    return Library{previewText(*name, 40),    readKeyList(fields, "if_key"),
                   fields.bytes("if_type"),   fields.parsed<QString>("if_member", parseMemberRegex),
                   fields.bytes("if_record"), readKeyList(fields, "lanes"),
                   fields.flag("if_empty")};
}

Pattern readPattern(JsonFields& fields)
{
    Pattern pattern{.library = readLibrary(fields)};
    if (const std::optional<QByteArray> glob = pattern.library ? fields.bytes("namespace") : std::nullopt) {
        pattern.key = *glob;
        pattern.library->isNamespaceOnly = true;
    } else if (const std::optional<QByteArray> key = fields.bytes("key")) {
        pattern.key = *key;
    } else {
        fields.report("key", tr("It is missing."), tr("Give a key or a glob."));
    }
    pattern.role = fields.parsed<Role>("role", parseRole);
    pattern.unit = fields.parsed<Unit>("unit", parseUnit);
    pattern.limit = fields.parsed<qint64>("limit", parseCount);
    pattern.window = fields.parsed<Span>("window", parseWindow);
    pattern.burst = fields.parsed<qint64>("burst", parseCount);
    pattern.algorithm = fields.parsed<Algorithm>("algorithm", parseAlgorithm);
    pattern.tokensField = fields.bytes("tokens_field");
    pattern.timeField = fields.bytes("time_field");
    if (pattern.tokensField.has_value() != pattern.timeField.has_value()) {
        fields.report(pattern.tokensField ? "time_field" : "tokens_field", tr("It is missing."),
                      tr("Give both fields of the bucket, or neither."));
    }
    pattern.refillsInSteps = fields.parsed<bool>("refill", parseRefill);
    pattern.records = readMapping(fields);
    pattern.maxMembers = fields.parsed<qint64>("max_members", parseCount);
    pattern.meaning = fields.parsed<Meaning>("meaning", parseMeaning);
    pattern.allowsWrites = fields.parsed<bool>("writes", parseWrites);
    pattern.server = fields.parsed<QString>("server", std::identity());
    pattern.serverFingerprint =
        fields.parsed<QString>("server_fingerprint", std::identity()).value_or(QString());
    fields.bytes("note");
    fields.refuseOtherFields();
    return pattern;
}

QList<Pattern> readPatterns(JsonFields& file)
{
    QList<Pattern> patterns;
    for (JsonFields& entry : file.entries("patterns", tr("pattern %1"))) {
        patterns.append(readPattern(entry));
    }
    return patterns;
}

QJsonObject patternsJson(const QList<Pattern>& patterns)
{
    const QJsonArray entries = mappedTo<QJsonArray>(patterns, patternToJson);
    return {{"patterns", entries}};
}

} // namespace

const JsonFormat<QList<Pattern>> patternFormat{2, readPatterns, patternsJson};

Result<Pattern> patternFromJson(const QJsonObject& object)
{
    JsonFields fields(object);
    return fields.result(readPattern(fields));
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
    put("burst", pattern.burst, std::identity());
    put("algorithm", pattern.algorithm, algorithmName);
    put("tokens_field", pattern.tokensField, displayText);
    put("time_field", pattern.timeField, displayText);
    put("refill", pattern.refillsInSteps, [](bool inSteps) { return inSteps ? "steps" : "continuous"; });
    put("max_members", pattern.maxMembers, std::identity());
    if (pattern.records) {
        object.insert("member", displayText(pattern.records->memberPattern()));
        object.insert("record", displayText(pattern.records->recordPattern()));
        put("record_hash", pattern.records->hash(), displayText);
    }
    return object;
}

} // namespace scoreline::inline keys
