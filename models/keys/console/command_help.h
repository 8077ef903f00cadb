#pragma once

#include "models/server/redis/reply.h"

#include <QStringList>

namespace scoreline::inline keys {

struct CommandHelp {
    /// What follows the name: `key [NX|XX] score member [score member ...]`.
    QString syntax;
    QString summary;
};

/// For servers that lack or deny COMMAND DOCS. It has the common commands, and no summaries.
CommandHelp builtInHelp(const QByteArray& name);

/// Reads one command's entry in a reply to COMMAND DOCS.
CommandHelp helpInDocs(const Reply& entry);

/// What is left of the syntax after these arguments.
QString remainingSyntax(const QString& syntax, const QList<QByteArray>& arguments);

/// The syntax's uppercase words, such as WITHSCORES.
QList<QByteArray> keywordsIn(const QString& syntax);

} // namespace scoreline::inline keys
