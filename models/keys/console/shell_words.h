#pragma once

#include "models/base/error.h"

#include <QByteArray>

namespace scoreline::inline keys {

struct ShellWord {
    QByteArray text;
    /// It contains a `$VARIABLE` or a `<placeholder>`, so its value is not known.
    bool hasPlaceholder = false;
};

/// Reads one command with a POSIX shell's quoting, from `at` to past its last line. Nothing is expanded or
/// run: pipes, redirections, lists and substitutions are refused. No error quotes the text.
Result<QList<ShellWord>> readShellCommand(const QByteArray& text, qsizetype& at);

/// The length of the backslash at `at` and the line break after it. 0 unless only blanks are between them.
qsizetype continuationAt(const QByteArray& text, qsizetype at);

/// In single quotes, so that a POSIX shell reads it back as one word.
QString shellQuoted(QString word);

} // namespace scoreline::inline keys
