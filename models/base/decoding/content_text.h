#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline base {

struct ContentText {
    /// "JSON", "zlib › pickle" or "bytes", with the size if the content was truncated.
    QString form;
    QString text;
    /// The value as it is stored, if `text` was decoded from it.
    QString stored;
    /// Why it was not decoded, as a sentence.
    QString refusal;
};

/// Formats a payload or a record for display: decoded, and then as indented JSON, as text or in hex. Numbers
/// and the order of fields stay intact.
ContentText contentText(const QByteArray& bytes);

/// Safe for display, with its line breaks and backslashes kept.
QString linesText(const QByteArray& bytes);

} // namespace scoreline::inline base
