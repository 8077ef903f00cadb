#pragma once

#include "models/keys/console/shell_words.h"
#include "models/server/redis/url_options.h"

namespace scoreline::inline keys {

/// A parsed shell line that calls redis-cli.
struct CliInvocation {
    /// Empty if the line only opens redis-cli or sets a variable.
    QList<QByteArray> command;
    /// The names of what was left out, never the values: `docker exec`, `--user`, `REDISCLI_AUTH`.
    QStringList ignored;
    /// The server and the database, as far as the line names them.
    UrlParts target;
};

bool namesRedisCli(const QByteArray& word);

/// Reads `[X=Y] [sudo] [docker exec [options] NAME] redis-cli [options] COMMAND…`, and `export X=Y`.
Result<CliInvocation> readCliInvocation(const QList<ShellWord>& words);

} // namespace scoreline::inline keys
