#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline base {

struct ContentText {
    /// "JSON", "text" or "bytes", with the size if the content was cut.
    QString form;
    QString text;
};

/// A payload or a record for reading. JSON is indented, with its numbers and the order of its fields intact.
ContentText contentText(const QByteArray& bytes);

} // namespace scoreline::inline base
