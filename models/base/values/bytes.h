#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline base {

/// Bytes as one safe line of text. Readable UTF-8 stays; control codes, invisible characters and invalid
/// bytes become `\xNN`. unescapeBytes() reverses it.
QString displayText(const QByteArray& bytes);

/// displayText() of at most `maxBytes`, followed by the full size if it was cut.
QString previewText(const QByteArray& bytes, qsizetype maxBytes = 120);

/// Decodes `\xNN` and `\\`. Any other backslash is literal.
QByteArray unescapeBytes(const QByteArray& typed);

/// One argument as redis-cli's prompt would read it back.
QString quotedArgument(const QByteArray& bytes);

/// Random bytes from the system's generator, as `2 * byteCount` hex digits.
QByteArray randomHex(int byteCount);

} // namespace scoreline::inline base
