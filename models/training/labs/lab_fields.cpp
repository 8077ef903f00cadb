#include "models/training/labs/lab_fields.h"

#include "models/base/values/bytes.h"
#include "models/keys/console/command_splitting.h"
#include "models/training/labs/lab_values.h"

#include <QJsonArray>

namespace scoreline::training {

namespace {

constexpr qsizetype maxTextLength = 2000;
constexpr qsizetype maxCommands = 20;

} // namespace

LabFields::LabFields(LabParseState& parseState, QString location, const QJsonValue& object)
    : m_parseState(&parseState), m_location(std::move(location)), m_object(object.toObject())
{
    if (!object.isObject()) {
        report({}, tr("It must be a JSON object."));
    }
}

void LabFields::require(const QStringList& names)
{
    for (const QString& name : names) {
        const QJsonValue value = m_object.value(name);
        if (value.isUndefined() || value.isNull() || value == "" || value == QJsonArray()) {
            report(name, tr("It is missing."));
        }
    }
}

QJsonValue LabFields::take(const QString& name)
{
    if (!m_knownFields.contains(name)) {
        m_knownFields.append(name);
    }
    return m_object.value(name);
}

QString LabFields::text(const QString& name)
{
    const QJsonValue value = take(name);
    return value.isUndefined() ? QString() : textOf(name, value);
}

QStringList LabFields::texts(const QString& name, qsizetype maximum)
{
    if (!take(name).isArray()) {
        return has(name) ? QStringList{text(name)} : QStringList();
    }
    QStringList lines;
    for (const QJsonValue& entry : list(name, maximum)) {
        lines.append(textOf(name, entry));
    }
    return lines;
}

std::optional<QByteArray> LabFields::value(const QString& name)
{
    ByteStrings words = text(name).toUtf8().split(' ');
    for (QByteArray& word : words) {
        word = withPrefix(name, word);
    }
    return has(name) ? std::optional(words.join(' ')) : std::nullopt;
}

QByteArray LabFields::key(const QString& name)
{
    const std::optional<QByteArray> key = value(name);
    if (key && !Policy{.scope = m_parseState->lab.keys}.covers(*key)) {
        report(name, tr("%1 is not among the lab's keys.").arg(previewText(*key)),
               tr("Start it with ~ for the prefix, and list it under \"keys\"."));
    }
    return key.value_or(QByteArray());
}

qsizetype LabFields::choice(const QString& name, const QStringList& choices)
{
    const qsizetype chosen = choices.indexOf(text(name));
    if (chosen < 0 && has(name)) {
        report(name, tr("\"%1\" is not a valid value.").arg(previewText(text(name).toUtf8())),
               tr("Use one of: %1.").arg(choices.join(", ")));
    }
    return std::max<qsizetype>(chosen, 0);
}

bool LabFields::flag(const QString& name)
{
    if (!take(name).isBool() && has(name)) {
        report(name, tr("It must be true or false."));
    }
    return take(name).toBool();
}

QList<QJsonValue> LabFields::list(const QString& name, qsizetype maximum)
{
    const QJsonArray entries = take(name).toArray();
    if ((has(name) && !take(name).isArray()) || entries.size() > maximum) {
        report(name, tr("It must be a list of at most %1 items.").arg(maximum));
        return {};
    }
    return {entries.begin(), entries.end()};
}

QList<ByteStrings> LabFields::commands(const QString& name, bool isGuarded)
{
    QList<ByteStrings> commands;
    for (const QString& line : texts(name, maxCommands)) {
        Result<ByteStrings> words = splitCommandLine(line);
        if (!words || words->isEmpty()) {
            report(name, words ? tr("A command is empty.") : words.error().message());
            return {};
        }
        for (QByteArray& word : *words) {
            word = withPrefix(name, word);
        }
        const Command command(*words);
        const Result<Done> allowed =
            checkLabCommand(command, {.readOnly = false, .scope = m_parseState->lab.keys});
        if (isGuarded && !allowed) {
            report(name, allowed.error().cause, allowed.error().remedy);
        }
        m_parseState->usesLua = m_parseState->usesLua || runsLua(command);
        commands.append(*words);
    }
    return commands;
}

LabFields LabFields::nested(const QString& location, const QJsonValue& object) const
{
    return {*m_parseState, m_location.isEmpty() ? location : m_location + ", " + location, object};
}

void LabFields::report(const QString& name, const QString& cause, const QString& remedy)
{
    QStringList location{m_location, name.isEmpty() ? name : u'"' + previewText(name.toUtf8(), 40) + u'"'};
    location.removeAll(QString());
    if (!m_parseState->firstError) {
        m_parseState->firstError = {location.join(", "), Error(ErrorKind::BadInput, cause, remedy)};
    }
}

void LabFields::finish()
{
    for (const QString& name : m_object.keys()) {
        if (!m_knownFields.contains(name)) {
            report(name, tr("There is no such field."),
                   tr("The fields here are %1.").arg(m_knownFields.join(", ")));
        }
    }
}

QString LabFields::textOf(const QString& name, const QJsonValue& value)
{
    QString text = value.isDouble() ? QString::fromLatin1(scoreText(value.toDouble())) : value.toString();
    const bool hasControls = std::any_of(text.cbegin(), text.cend(), [](QChar character) {
        // Zero-width joiners are needed by some writing systems and by emoji.
        const bool isJoiner = character == u'\u200C' || character == u'\u200D';
        return character.category() == QChar::Other_Control ||
               (character.category() == QChar::Other_Format && !isJoiner);
    });
    if (!value.isString() && !value.isDouble()) {
        report(name, tr("It must be a string or a number."));
    } else if (text.size() > maxTextLength) {
        report(name, tr("It is over the limit of %1 characters.").arg(maxTextLength));
    } else if (hasControls) {
        report(name, tr("It contains a line break or an invisible character."),
               tr("For several lines, give a list of strings."));
    } else {
        return text;
    }
    return {};
}

QByteArray LabFields::withPrefix(const QString& name, const QByteArray& word)
{
    for (const QByteArray& placeholder : placeholdersIn(word)) {
        if (!m_parseState->names.contains(placeholder) && !timeOffsetIn(placeholder)) {
            report(name, tr("${%1} is not known here.").arg(previewText(placeholder, 40)),
                   tr("Use i, now, time, time+10s, written, or a result that an earlier action saved with "
                      "\"as\"."));
        }
    }
    return word.startsWith('~') ? m_parseState->lab.prefix + word.mid(1) : word;
}

} // namespace scoreline::training
