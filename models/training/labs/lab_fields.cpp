#include "models/training/labs/lab_fields.h"

#include "models/base/values/bytes.h"
#include "models/keys/console/command_words.h"
#include "models/training/labs/lab_words.h"

#include <QJsonArray>

namespace scoreline::training {

namespace {

constexpr qsizetype mostTextLength = 2000;
constexpr qsizetype mostCommands = 20;

} // namespace

LabFields::LabFields(LabReading& reading, QString place, const QJsonValue& object)
    : m_reading(&reading), m_place(std::move(place)), m_object(object.toObject())
{
    if (!object.isObject()) {
        report({}, tr("It must be an object in braces."));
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
    if (!m_asked.contains(name)) {
        m_asked.append(name);
    }
    return m_object.value(name);
}

QString LabFields::text(const QString& name)
{
    const QJsonValue value = take(name);
    return value.isUndefined() ? QString() : textOf(name, value);
}

QStringList LabFields::texts(const QString& name, qsizetype most)
{
    if (!take(name).isArray()) {
        return has(name) ? QStringList{text(name)} : QStringList();
    }
    QStringList lines;
    for (const QJsonValue& entry : list(name, most)) {
        lines.append(textOf(name, entry));
    }
    return lines;
}

std::optional<QByteArray> LabFields::value(const QString& name)
{
    Words words = text(name).toUtf8().split(' ');
    for (QByteArray& word : words) {
        word = withPrefix(name, word);
    }
    return has(name) ? std::optional(words.join(' ')) : std::nullopt;
}

QByteArray LabFields::key(const QString& name)
{
    const std::optional<QByteArray> key = value(name);
    if (key && !Policy{.scope = m_reading->lab.keys}.covers(*key)) {
        report(name, tr("%1 is not among the lab's keys.").arg(previewText(*key)),
               tr("Start it with ~ for the prefix, and list it under \"keys\"."));
    }
    return key.value_or(QByteArray());
}

qsizetype LabFields::choice(const QString& name, const QStringList& choices)
{
    const qsizetype chosen = choices.indexOf(text(name));
    if (chosen < 0 && has(name)) {
        report(name, tr("\"%1\" is not known.").arg(previewText(text(name).toUtf8())),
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

QList<QJsonValue> LabFields::list(const QString& name, qsizetype most)
{
    const QJsonArray entries = take(name).toArray();
    if ((has(name) && !take(name).isArray()) || entries.size() > most) {
        report(name, tr("It must be a list of at most %1.").arg(most));
        return {};
    }
    return {entries.begin(), entries.end()};
}

QList<Words> LabFields::commands(const QString& name, bool isGuarded)
{
    QList<Words> commands;
    for (const QString& line : texts(name, mostCommands)) {
        Result<Words> words = splitCommandLine(line);
        if (!words || words->isEmpty()) {
            report(name, words ? tr("A command is empty.") : words.error().message());
            return {};
        }
        for (QByteArray& word : *words) {
            word = withPrefix(name, word);
        }
        const Command command(*words);
        const Result<Done> allowed =
            checkLabCommand(command, {.readOnly = false, .scope = m_reading->lab.keys});
        if (isGuarded && !allowed) {
            report(name, allowed.error().cause, allowed.error().remedy);
        }
        m_reading->holdsLua = m_reading->holdsLua || runsLua(command);
        commands.append(*words);
    }
    return commands;
}

LabFields LabFields::inside(const QString& place, const QJsonValue& object) const
{
    return {*m_reading, m_place.isEmpty() ? place : m_place + ", " + place, object};
}

void LabFields::report(const QString& name, const QString& cause, const QString& remedy)
{
    QStringList place{m_place, name.isEmpty() ? name : u'"' + previewText(name.toUtf8(), 40) + u'"'};
    place.removeAll(QString());
    if (!m_reading->fault) {
        m_reading->fault = {place.join(", "), Error(ErrorKind::BadInput, cause, remedy)};
    }
}

void LabFields::finish()
{
    for (const QString& name : m_object.keys()) {
        if (!m_asked.contains(name)) {
            report(name, tr("There is no such field."),
                   tr("The fields here are %1.").arg(m_asked.join(", ")));
        }
    }
}

QString LabFields::textOf(const QString& name, const QJsonValue& value)
{
    QString text = value.isDouble() ? QString::fromLatin1(scoreText(value.toDouble())) : value.toString();
    const bool hasControls = std::any_of(text.cbegin(), text.cend(), [](QChar character) {
        // Joiners are part of some scripts' spelling, and of emoji.
        const bool isJoiner = character == u'\u200C' || character == u'\u200D';
        return character.category() == QChar::Other_Control ||
               (character.category() == QChar::Other_Format && !isJoiner);
    });
    if (!value.isString() && !value.isDouble()) {
        report(name, tr("It must be a text or a number."));
    } else if (text.size() > mostTextLength) {
        report(name, tr("It is over the limit of %1 characters.").arg(mostTextLength));
    } else if (hasControls) {
        report(name, tr("It holds a line break or an invisible character."),
               tr("For several lines, give a list of texts."));
    } else {
        return text;
    }
    return {};
}

QByteArray LabFields::withPrefix(const QString& name, const QByteArray& word)
{
    for (const QByteArray& placeholder : placeholdersIn(word)) {
        if (!m_reading->names.contains(placeholder) && !timeOffsetIn(placeholder)) {
            report(name, tr("${%1} is not known here.").arg(previewText(placeholder, 40)),
                   tr("Use i, now, time, time+10s, written, or a result that an earlier action saved with "
                      "\"as\"."));
        }
    }
    return word.startsWith('~') ? m_reading->lab.prefix + word.mid(1) : word;
}

} // namespace scoreline::training
