#pragma once

#include <QStringList>

namespace scoreline {

/// README.md and the pages in docs/, by their path in the repository.
QStringList manualPages();

struct PageLine {
    int number = 0;
    QString text;
    bool isCode = false;
};

/// A line of code that ends in a backslash is joined with the next.
QList<PageLine> linesOf(const QString& page);

/// A use of one of the two programs that the manual shows.
struct DocumentedCommand {
    enum class Form {
        /// A line of code that a reader can paste.
        Example,
        /// It has placeholders, or is named within a sentence or a table, so it cannot run as it stands.
        Outline,
    };

    /// `docs/jobs.md:32`
    QString place;
    Form form = Form::Example;
    QString program;
    /// As a shell would split them, up to a comment, a pipe or a redirection.
    QStringList arguments;
};

QList<DocumentedCommand> commandsIn(const QString& page);

} // namespace scoreline
