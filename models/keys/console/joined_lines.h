#pragma once

// A web page's code block often loses its line breaks when it is copied: `DEL kdocker exec …`.

#include <QByteArray>
#include <QList>
#include <QString>

namespace scoreline::inline keys {

/// Whether a shell line starts among a command's arguments, perhaps joined to one. `source` is the command as
/// it was written, which shows the words that were in quotes.
bool containsAnotherLine(const QList<QByteArray>& words, const QByteArray& source);

/// Starts a new line before each call of redis-cli.
QString withLineBreaksRestored(QString text);

} // namespace scoreline::inline keys
