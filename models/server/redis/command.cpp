#include "models/server/redis/command.h"

#include "models/server/redis/command_table.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

using Words = QList<QByteArray>;

/// Null if the command is unknown.
const CommandTraits* traitsNamed(const QByteArray& name)
{
    const QHash<QByteArray, CommandTraits>& table = commandTable();
    auto found = table.constFind(name);
    if (found == table.constEnd()) {
        found = table.constFind(name.toUpper());
    }
    return found == table.constEnd() ? nullptr : &*found;
}

const CommandTraits* traitsOf(const Words& words)
{
    const CommandTraits* traits = traitsNamed(words.first());
    const bool hasSubcommand = traits != nullptr && traits->keys == KeyPlace::Family && words.size() > 1;
    return hasSubcommand ? traitsNamed(words[0] + ' ' + words[1]) : traits;
}

/// As the server compares an option: in any case, and only up to a zero byte.
bool isOneOf(const QByteArray& word, std::initializer_list<const char*> options)
{
    return std::any_of(options.begin(), options.end(),
                       [&](const char* option) { return qstricmp(word.constData(), option) == 0; });
}

bool hasOption(const Words& words, std::initializer_list<const char*> options)
{
    return std::any_of(words.begin(), words.end(),
                       [&](const QByteArray& word) { return isOneOf(word, options); });
}

Words everyOther(const Words& pairs)
{
    Words keys;
    for (qsizetype index = 0; index < pairs.size(); index += 2) {
        keys.append(pairs[index]);
    }
    return keys;
}

/// The options are walked, because a group or a consumer may itself be called STREAMS.
std::optional<Words> streamsIn(const Words& words)
{
    qsizetype at = 1;
    while (at < words.size() && !isOneOf(words[at], {"STREAMS"})) {
        if (isOneOf(words[at], {"GROUP"})) {
            at += 3;
        } else if (isOneOf(words[at], {"BLOCK", "CLAIM", "COUNT"})) {
            at += 2;
        } else if (isOneOf(words[at], {"NOACK"})) {
            ++at;
        } else {
            return std::nullopt;
        }
    }
    const Words rest = words.mid(at + 1);
    return rest.mid(0, (rest.size() + 1) / 2);
}

} // namespace

Command::Command(const Script& script, const QList<QByteArray>& keys, const QList<QByteArray>& arguments)
    : Command("EVALSHA", script.sha1(), keys.size())
{
    m_arguments += keys + arguments;
    m_script = &script;
}

Command Command::near(const QByteArray& key) const
{
    Command command = *this;
    command.m_near = key;
    return command;
}

Command Command::withScriptSource() const
{
    Command command = *this;
    command.m_arguments[0] = "EVAL";
    command.m_arguments[1] = m_script->source();
    return command;
}

QByteArray Command::name() const
{
    const CommandTraits* traits = traitsNamed(m_arguments.first());
    const QByteArray first = m_arguments.first().toUpper();
    const bool hasSubcommand =
        traits != nullptr && traits->keys == KeyPlace::Family && m_arguments.size() > 1;
    return hasSubcommand ? first + ' ' + m_arguments[1].toUpper() : first;
}

bool Command::isWrite() const
{
    const CommandTraits* traits = traitsOf(m_arguments);
    return traits == nullptr || traits->effect == Effect::Write;
}

std::optional<QList<QByteArray>> Command::keys() const
{
    const CommandTraits* traits = traitsOf(m_arguments);
    switch (traits != nullptr ? traits->keys : KeyPlace::Anywhere) {
    case KeyPlace::Anywhere:
        return std::nullopt;
    case KeyPlace::First:
        return m_arguments.mid(1, 1);
    case KeyPlace::FirstTwo:
        return m_arguments.mid(1, 2);
    case KeyPlace::CountedAtOnce:
        return m_arguments.mid(2, m_arguments.value(1).toLongLong());
    case KeyPlace::FirstAndCounted:
        return m_arguments.mid(1, 1) + m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPlace::Second:
        return m_arguments.mid(2, 1);
    case KeyPlace::All:
        return m_arguments.mid(1);
    case KeyPlace::Counted:
        return m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPlace::AllButFirst:
        return m_arguments.mid(2);
    case KeyPlace::AllButLast:
        return m_arguments.mid(1, std::max<qsizetype>(m_arguments.size() - 2, 1));
    case KeyPlace::Pairs:
        return everyOther(m_arguments.mid(1));
    case KeyPlace::CountedPairs:
        return everyOther(m_arguments.mid(2)).mid(0, m_arguments.value(1).toLongLong());
    case KeyPlace::Streams:
        return streamsIn(m_arguments);
    case KeyPlace::FirstUnlessIndirect:
        return hasOption(m_arguments.mid(2), {"BY", "GET", "STORE", "STOREDIST"})
                   ? std::nullopt
                   : std::optional(m_arguments.mid(1, 1));
    case KeyPlace::FirstTwoUnlessDb:
        return hasOption(m_arguments.mid(3), {"DB"}) ? std::nullopt : std::optional(m_arguments.mid(1, 2));
    case KeyPlace::Family:
    case KeyPlace::None:
        break;
    }
    return QList<QByteArray>();
}

std::optional<QByteArray> Command::routingKey() const
{
    const QList<QByteArray> named =
        m_near ? QList<QByteArray>{*m_near} : keys().value_or(QList<QByteArray>());
    return named.isEmpty() ? std::nullopt : std::optional(named.first());
}

} // namespace scoreline::inline server
