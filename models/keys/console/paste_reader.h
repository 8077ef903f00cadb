#pragma once

#include "models/base/error.h"
#include "models/server/redis/command.h"
#include "models/server/redis/url_options.h"

namespace scoreline::inline keys {

inline constexpr qsizetype maxPasteCharacters = 1'000'000;
inline constexpr qsizetype maxPasteCommands = 1000;

struct Paste {
    /// Whether a line names another server or database than this one.
    [[nodiscard]] bool targetsAnotherServer(const Endpoint& endpoint) const;

    QList<Command> commands;
    /// The names of the options and variables that were left out, each once.
    QStringList ignored;
    /// The servers and databases that the lines name.
    QList<UrlParts> targets;
    /// Lines of output that were copied along with their commands.
    qsizetype skippedLines = 0;
    /// Line breaks were missing, and were put back by a guess. The user has to see the commands first.
    bool wasJoined = false;
};

/// Takes the Redis commands out of typed or pasted text: lines for redis-cli's prompt, and shell lines that
/// call redis-cli. One bad line fails the whole. The error names its number and never quotes it.
Result<Paste> readPaste(const QString& text);

} // namespace scoreline::inline keys
