#pragma once

#include <QStringList>

// A lab's texts know `code`, **bold** and [links](https://…), and nothing else.

namespace scoreline::training {

struct MarkupRun {
    bool operator==(const MarkupRun&) const = default;

    QString text;
    bool isCode = false;
    bool isBold = false;
    /// An http or https address.
    QString link;
};

QList<MarkupRun> parseMarkup(const QString& text);

/// Text from a student or a server, with whatever could be read as markup written as `\xNN`.
QString withoutMarkup(QString text);
/// A value between backticks, or "nothing".
QString valueMarkup(const QByteArray& value);

} // namespace scoreline::training
