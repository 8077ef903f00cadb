#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline base {

struct ContentText {
    /// "JSON", "text" or "bytes", with the size if the content was truncated.
    QString form;
    QString text;
};

/// Formats a payload or a record for display. JSON is indented, with its numbers and field order intact.
ContentText contentText(const QByteArray& bytes);

} // namespace scoreline::inline base
