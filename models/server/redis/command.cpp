#include "models/server/redis/command.h"

#include "models/server/redis/command_table.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

using Words = QList<QByteArray>;

/// nullptr if the command is unknown.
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
    const bool hasSubcommand = traits != nullptr && traits->keys == KeyPosition::Family && words.size() > 1;
    return hasSubcommand ? traitsNamed(words[0] + ' ' + words[1]) : traits;
}

/// Compares as the server does: case-insensitively, and only up to a zero byte.
bool isOneOf(const QByteArray& word, std::initializer_list<const char*> options)
{
    return std::ranges::any_of(options,
                               [&](const char* option) { return qstricmp(word.constData(), option) == 0; });
}

bool hasOption(const Words& words, std::initializer_list<const char*> options)
{
    return std::ranges::any_of(words, [&](const QByteArray& word) { return isOneOf(word, options); });
}

Words everyOther(const Words& pairs)
{
    Words keys;
    for (qsizetype index = 0; index < pairs.size(); index += 2) {
        keys.append(pairs[index]);
    }
    return keys;
}

/// Parses the options in order, because a group or a consumer may itself be called STREAMS.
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

Command Command::routedBy(const QByteArray& key) const
{
    Command command = *this;
    command.m_routingKey = key;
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
        traits != nullptr && traits->keys == KeyPosition::Family && m_arguments.size() > 1;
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
    switch (traits != nullptr ? traits->keys : KeyPosition::Anywhere) {
    case KeyPosition::Anywhere:
        return std::nullopt;
    case KeyPosition::First:
        return m_arguments.mid(1, 1);
    case KeyPosition::FirstTwo:
        return m_arguments.mid(1, 2);
    case KeyPosition::CountFirst:
        return m_arguments.mid(2, m_arguments.value(1).toLongLong());
    case KeyPosition::FirstAndCounted:
        return m_arguments.mid(1, 1) + m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPosition::Second:
        return m_arguments.mid(2, 1);
    case KeyPosition::All:
        return m_arguments.mid(1);
    case KeyPosition::Counted:
        return m_arguments.mid(3, m_arguments.value(2).toLongLong());
    case KeyPosition::AllButFirst:
        return m_arguments.mid(2);
    case KeyPosition::AllButLast:
        return m_arguments.mid(1, std::max<qsizetype>(m_arguments.size() - 2, 1));
    case KeyPosition::Pairs:
        return everyOther(m_arguments.mid(1));
    case KeyPosition::CountedPairs:
        return everyOther(m_arguments.mid(2)).mid(0, m_arguments.value(1).toLongLong());
    case KeyPosition::Streams:
        return streamsIn(m_arguments);
    case KeyPosition::FirstUnlessIndirect:
        return hasOption(m_arguments.mid(2), {"BY", "GET", "STORE", "STOREDIST"})
                   ? std::nullopt
                   : std::optional(m_arguments.mid(1, 1));
    case KeyPosition::FirstTwoUnlessDb:
        return hasOption(m_arguments.mid(3), {"DB"}) ? std::nullopt : std::optional(m_arguments.mid(1, 2));
    case KeyPosition::Family:
    case KeyPosition::None:
        break;
    }
    return QList<QByteArray>();
}

std::optional<QByteArray> Command::routingKey() const
{
    const QList<QByteArray> named =
        m_routingKey ? QList<QByteArray>{*m_routingKey} : keys().value_or(QList<QByteArray>());
    return named.isEmpty() ? std::nullopt : std::optional(named.first());
}

} // namespace scoreline::inline server
