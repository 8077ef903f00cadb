#include "models/server/redis/command_secrets.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

/// The server truncates a long argument when it echoes it, so only the start is matched.
constexpr qsizetype echoedBytes = 3;

bool isWord(const QByteArray& word, const char* expected)
{
    return qstricmp(word.constData(), expected) == 0;
}

bool isSecretSetting(const QByteArray& name)
{
    const auto settings = {
        "requirepass", "masterauth",   "primaryauth", "tls-key-file-pass", "tls-client-key-file-pass",
        "auth-pass",   "sentinel-pass"};
    return std::ranges::any_of(settings, [&](const char* known) { return isWord(name, known); });
}

bool isSecretAt(const QByteArray& name, const QList<QByteArray>& words, qsizetype place)
{
    const auto follows = [&](const char* word, qsizetype distance) {
        return place > distance && isWord(words[place - distance], word);
    };
    if (name == "AUTH") {
        return place > 1 || words.size() != 3;
    }
    if (name == "HELLO") {
        // With the user left out by mistake, the password comes first.
        return follows("AUTH", 2) || (follows("AUTH", 1) && place == words.size() - 1);
    }
    if (name == "MIGRATE") {
        return follows("AUTH", 1) || follows("AUTH2", 2);
    }
    if (name == "ACL") {
        return place > 1 && !words[place].isEmpty() && QByteArrayView("><#!").contains(words[place].front());
    }
    return !isWord(words[1], "GET") && isSecretSetting(words[place - 1]);
}

/// True if there was a password among these names and values.
bool hideSettings(Reply& settings)
{
    bool found = false;
    for (std::size_t index = 1; index < settings.items.size(); index += 2) {
        if (isSecretSetting(settings.items[index - 1].bytes) && !settings.items[index].bytes.isEmpty()) {
            settings.items[index].bytes = redactedText;
            found = true;
        }
    }
    return found;
}

bool holdsSecretSetting(const Reply& settings)
{
    return std::ranges::any_of(settings.items, [](const Reply& item) { return isSecretSetting(item.bytes); });
}

} // namespace

QList<qsizetype> secretIndexes(const Command& command)
{
    static const QList<QByteArray> commandsWithSecrets{"ACL",   "AUTH",    "CONFIG",
                                                       "HELLO", "MIGRATE", "SENTINEL"};
    const QList<QByteArray>& words = command.arguments();
    const QByteArray name = words.first().toUpper();
    QList<qsizetype> places;
    if (commandsWithSecrets.contains(name)) {
        for (qsizetype place = 1; place < words.size(); ++place) {
            if (isSecretAt(name, words, place)) {
                places.append(place);
            }
        }
    }
    return places;
}

Command withoutSecrets(const Command& command)
{
    const QList<qsizetype> places = secretIndexes(command);
    if (places.isEmpty()) {
        return command;
    }
    QList<QByteArray> words = command.arguments();
    for (const qsizetype place : places) {
        words[place] = redactedText;
    }
    return Command(words);
}

std::optional<Reply> redactedReply(const Command& command, const Reply& reply)
{
    if (reply.isError()) {
        const QList<qsizetype> places = secretIndexes(command);
        const bool echoes = std::ranges::any_of(places, [&](qsizetype place) {
            return reply.bytes.contains(command.arguments()[place].left(echoedBytes));
        });
        if (!echoes) {
            return std::nullopt;
        }
        Reply safe = reply;
        safe.bytes = reply.bytes.left(reply.bytes.indexOf(' ')) + ' ' + redactedText;
        return safe;
    }
    const QByteArray& name = command.arguments().first();
    if (isWord(name, "CONFIG")) {
        Reply safe = reply;
        return hideSettings(safe) ? std::optional(safe) : std::nullopt;
    }
    if (isWord(name, "EXEC") && std::ranges::any_of(reply.items, holdsSecretSetting)) {
        Reply safe = reply;
        std::for_each(safe.items.begin(), safe.items.end(), hideSettings);
        return safe;
    }
    return std::nullopt;
}

} // namespace scoreline::inline server
