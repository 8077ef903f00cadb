#include "models/training/labs/lab_fields.h"

#include "models/base/values/bytes.h"
#include "models/keys/console/command_splitting.h"
#include "models/training/labs/lab_values.h"

#include <QJsonArray>
#include <QRegularExpression>

namespace scoreline::training {

namespace {

constexpr qsizetype maxTextLength = 2000;
constexpr qsizetype maxCommands = 20;

} // namespace

QString LabFields::line(const QString& name)
{
    const QJsonValue value = take(name);
    return value.isUndefined() ? QString() : textOf(name, value);
}

QStringList LabFields::lines(const QString& name, qsizetype maximum)
{
    if (!take(name).isArray()) {
        return has(name) ? QStringList{line(name)} : QStringList();
    }
    return mapped(list(name, maximum), [&](const QJsonValue& entry) { return textOf(name, entry); });
}

std::optional<QByteArray> LabFields::value(const QString& name)
{
    ByteStrings words = line(name).toUtf8().split(' ');
    for (QByteArray& word : words) {
        word = withPrefix(name, word);
    }
    return has(name) ? std::optional(words.join(' ')) : std::nullopt;
}

QString LabFields::withKeysInCode(const QString& text) const
{
    static const QRegularExpression start(R"((?<!\S)~)");
    QStringList parts = text.split(u'`');
    // The texts of format 1 are shown as they were written.
    for (qsizetype code = 1; code < parts.size() && m_parseState->format > 1; code += 2) {
        parts[code].replace(start, QString::fromLatin1(m_parseState->lab.prefix));
    }
    return parts.join(u'`');
}

QString LabFields::remark(const QString& name)
{
    return withKeysInCode(QString::fromUtf8(value(name).value_or(QByteArray())));
}

QString LabFields::identifier(const QString& name)
{
    static const QRegularExpression form("^[a-z][a-z0-9_-]{0,39}$");
    QString written = line(name);
    if (has(name) && !form.match(written).hasMatch()) {
        report(name, tr("It must be at most 40 lowercase letters, digits, hyphens and underscores, starting "
                        "with a letter."));
    }
    return written;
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
    const qsizetype chosen = choices.indexOf(line(name));
    if (chosen < 0 && has(name)) {
        report(name, tr("\"%1\" is not a valid value.").arg(previewText(line(name).toUtf8())),
               tr("Use one of: %1.").arg(choices.join(", ")));
    }
    return std::max<qsizetype>(chosen, 0);
}

QList<ByteStrings> LabFields::commands(const QString& name, bool isGuarded)
{
    QList<ByteStrings> commands;
    for (const QString& written : lines(name, maxCommands)) {
        Result<ByteStrings> words = splitCommandLine(written);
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

QString LabFields::textOf(const QString& name, const QJsonValue& value)
{
    QString written = value.isDouble() ? QString::fromLatin1(scoreText(value.toDouble())) : value.toString();
    const bool hasControls = std::any_of(written.cbegin(), written.cend(), [](QChar character) {
        // Zero-width joiners are needed by some writing systems and by emoji.
        const bool isJoiner = character == u'\u200C' || character == u'\u200D';
        return character.category() == QChar::Other_Control ||
               (character.category() == QChar::Other_Format && !isJoiner);
    });
    if (!value.isString() && !value.isDouble()) {
        report(name, tr("It must be a string or a number."));
    } else if (written.size() > maxTextLength) {
        report(name, tr("It is over the limit of %1 characters.").arg(maxTextLength));
    } else if (hasControls) {
        report(name, tr("It contains a line break or an invisible character."),
               tr("For several lines, give a list of strings."));
    } else {
        return written;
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
