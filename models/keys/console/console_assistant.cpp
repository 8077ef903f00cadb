#include "models/keys/console/console_assistant.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/keys/catalog/key_catalog.h"
#include "models/keys/console/command_splitting.h"
#include "models/server/redis/command_table.h"
#include "models/server/redis/cursor_walk.h"

#include <set>

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

constexpr qsizetype maxHintedLineLength = 2000;
constexpr int keysPerScanStep = 1000;

struct LastWord {
    qsizetype start = 0;
    Names before;
    QByteArray text;
};

/// The word's quote may still be open.
std::optional<LastWord> lastWordOf(const QString& line)
{
    for (qsizetype start = line.size(); start >= 0 && line.size() <= maxHintedLineLength; --start) {
        const bool followsSpace = start == 0 || line[start - 1] == u' ';
        const std::optional<Names> before =
            followsSpace ? valueOf(splitCommandLine(line.left(start))) : std::nullopt;
        if (!before) {
            continue;
        }
        for (const char* closing : {"", "\"", "'"}) {
            if (const Result<Names> word = splitCommandLine(line.mid(start) + closing)) {
                return LastWord{start, *before, word->value(0)};
            }
        }
    }
    return std::nullopt;
}

bool isFamily(const QByteArray& name)
{
    const auto found = commandTable().constFind(name);
    return found != commandTable().constEnd() && found->keys == KeyPosition::Family;
}

/// The commands, or with a family its subcommands.
Names commandNames(const QByteArray& family)
{
    Names names;
    for (auto entry = commandTable().keyBegin(); entry != commandTable().keyEnd(); ++entry) {
        const qsizetype space = entry->indexOf(' ');
        if (entry->left(std::max<qsizetype>(space, 0)) == family) {
            names.append(entry->mid(space + 1));
        }
    }
    return names;
}

bool isKeyNext(const Names& before)
{
    const QByteArray probe("\0probe", 6);
    // Adds one more argument, for commands whose last argument is not a key.
    return Command(before + Names{probe, "0"}).keys().value_or(Names()).contains(probe);
}

/// The matches are lowercase if the user typed lowercase.
Suggestions matching(const Names& capitals, const QByteArray& start)
{
    Suggestions choices;
    for (const QByteArray& name : capitals) {
        if (name.startsWith(start.toUpper())) {
            choices.words.append(QString::fromLatin1(start == start.toUpper() ? name : name.toLower()));
        }
    }
    choices.words.sort();
    choices.words.removeDuplicates();
    return choices;
}

} // namespace

QString ConsoleAssistant::hintAfter(const QString& line)
{
    const Names words =
        line.size() > maxHintedLineLength ? Names() : splitCommandLine(line).value_or(Names());
    const QByteArray name = words.isEmpty() ? QByteArray() : Command(words).name();
    if (!commandTable().contains(name)) {
        return {};
    }
    if (isFamily(name)) {
        return line.endsWith(u' ') ? tr("subcommand") : u' ' + tr("subcommand");
    }
    if (m_serverHasDocs && !m_help.contains(name) && std::exchange(m_lastAsked, name) != name) {
        m_fetching.start(
            fetchHelp(name),
            [this](const Result<CommandHelp>&) {
                QMetaObject::invokeMethod(this, &ConsoleAssistant::hintsChanged, Qt::QueuedConnection);
            },
            Origin::Routine);
    }
    const QString rest = remainingSyntax(knownHelp(name).syntax, words.mid(name.count(' ') + 1));
    return rest.isEmpty() || line.endsWith(u' ') ? rest : u' ' + rest;
}

Task<CommandHelp> ConsoleAssistant::fetchHelp(QByteArray name)
{
    if (m_serverHasDocs && !m_help.contains(name)) {
        const Command question("COMMAND", "DOCS", name.toLower().replace(' ', '|'));
        const Result<Reply> docs = co_await attempt(session().client.callVerbatim(question));
        if (docs && docs->isError()) {
            m_serverHasDocs = !docs->bytes.startsWith("ERR") && !docs->bytes.startsWith("NOPERM");
        } else if (docs) {
            m_help.insert(name, docs->size() == 2 ? helpInDocs(docs->at(1)) : builtInHelp(name));
        }
    }
    co_return knownHelp(name);
}

Task<Suggestions> ConsoleAssistant::complete(QString line)
{
    const std::optional<LastWord> word = lastWordOf(line);
    Suggestions choices;
    if (!word) {
        co_return choices;
    }
    const QByteArray name = word->before.isEmpty() ? QByteArray() : Command(word->before).name();
    if (name.isEmpty() || isFamily(name)) {
        choices = matching(commandNames(name), word->text);
    } else if (name == "HELP") {
        choices = matching(commandNames({}), word->text);
    } else if (isKeyNext(word->before)) {
        const bool takesSortedSet =
            (name.startsWith('Z') || name.startsWith("BZ")) && !name.endsWith("STORE");
        choices = co_await keysStartingWith(word->text, takesSortedSet);
    } else {
        choices = matching(keywordsIn(knownHelp(name).syntax), word->text);
    }
    choices.start = word->start;
    co_return choices;
}

Session& ConsoleAssistant::session()
{
    if (!m_session) {
        m_session = m_views.openAnother();
    }
    // A failed login is retried only after the views' connection has logged in.
    if (m_views.client.state() == Client::State::Connected) {
        m_session->client.retryNow();
    }
    return *m_session;
}

Task<Suggestions> ConsoleAssistant::keysStartingWith(QByteArray start, bool onlySortedSets)
{
    std::set<QByteArray> keys;
    const auto hasRoom = [&keys] { return std::ssize(keys) < maxChoices; };
    for (const QByteArray& key : std::as_const(m_plannedKeys)) {
        // A lab's keys share a long prefix, which nobody should have to type.
        if (key.startsWith(start) || key.contains(':' + start)) {
            keys.insert(key);
        }
    }
    if (m_catalog != nullptr) {
        const QMap<QByteArray, CatalogEntry>& listed = m_catalog->entries();
        for (auto entry = listed.lowerBound(start);
             entry != listed.end() && entry.key().startsWith(start) && hasRoom(); ++entry) {
            keys.insert(entry.key());
        }
    }
    Suggestions choices;
    choices.isPartial = true;
    CursorWalk walk = CursorWalk::overKeys(globForLiteral(start) + '*', onlySortedSets ? "zset" : "");
    for (int step = 0; step < maxScanSteps && choices.isPartial && hasRoom(); ++step) {
        const Result<Reply> page = co_await attempt(walk.step(session().client, keysPerScanStep));
        if (!page) {
            break;
        }
        for (const Reply& key : page->items) {
            if (hasRoom() && m_views.client.policy().covers(key.bytes)) {
                keys.insert(key.bytes);
            }
        }
        choices.isPartial = !walk.isFinished() || !hasRoom();
    }
    for (const QByteArray& key : keys) {
        choices.words.append(quotedArgument(key));
    }
    co_return choices;
}

CommandHelp ConsoleAssistant::knownHelp(const QByteArray& name) const
{
    return m_help.value(name, builtInHelp(name));
}

} // namespace scoreline::inline keys
