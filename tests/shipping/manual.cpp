#include "tests/shipping/manual.h"

#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline {
namespace {

using Form = DocumentedCommand::Form;

QStringList shellJoin(const QString& line)
{
    static const QRegularExpression word(R"((?:'[^']*'|"[^"]*"|\S)+)");
    static const QRegularExpression quoted(R"re('([^']*)'|"([^"]*)")re");
    static const QRegularExpression end(R"(^(#|\||2?>|<|&))");
    QStringList words;
    for (const QRegularExpressionMatch& match : word.globalMatch(line)) {
        if (match.captured().contains(end)) {
            break;
        }
        words.append(match.captured().replace(quoted, R"(\1\2)"));
    }
    return words;
}

bool isPlaceholder(const QString& word)
{
    static const QRegularExpression placeholder(R"(^\[|^[A-Z_]+(\.[a-z]+|…)?$)");
    return word.contains(placeholder);
}

/// In an example, `…` stands for the options of the example before it.
QStringList withEarlierOptions(const QStringList& words, const QList<DocumentedCommand>& earlier)
{
    const qsizetype at = words.indexOf("…");
    if (at < 0 || earlier.isEmpty()) {
        return words;
    }
    const QStringList& before = earlier.last().arguments;
    return words.mid(0, at) + before.mid(before.indexOf(QRegularExpression("--.*"))) + words.mid(at + 1);
}

} // namespace

QStringList manualPages()
{
    QStringList pages{"README.md"};
    for (const QString& name : QDir(sourcePath("docs")).entryList({"*.md"})) {
        pages.append("docs/" + name);
    }
    return pages;
}

QList<PageLine> linesOf(const QString& page)
{
    QList<PageLine> lines;
    int number = 0;
    bool isFenced = false;
    for (const QString& text : QString(contentOf(sourcePath(page))).split(u'\n')) {
        ++number;
        if (text.trimmed().startsWith("```")) {
            isFenced = !isFenced;
        } else if (!lines.isEmpty() && lines.last().isCode && lines.last().text.endsWith(u'\\')) {
            lines.last().text = lines.last().text.chopped(1) + text;
        } else {
            lines.append({number, text, isFenced || text.startsWith("    ")});
        }
    }
    return lines;
}

QList<DocumentedCommand> commandsIn(const QString& page)
{
    // A prompt, variables, a folder or an earlier command may stand in front.
    static const QRegularExpression inCode(
        R"((?:^|[|&;] )\s*(?:\$ )?(?:\w+=\S* )*(?:\S*bin/)?(scoreline(?:-cli)?)( .*|$))");
    static const QRegularExpression inText("`(scoreline(?:-cli)?)( [^`]*)`");
    static const QRegularExpression tableRow(R"(^\| (● )?`[a-z][^`]*`.*? \| )");
    static const QRegularExpression inRow("`()([a-z][^`]*)`");

    QList<DocumentedCommand> commands;
    for (const PageLine& line : linesOf(page)) {
        const QString place = page + u':' + QString::number(line.number);
        // The reference gives each command in a table's first column, without the program's name.
        const QString cell = page == "docs/cli.md" ? tableRow.match(line.text).captured() : QString();
        const QRegularExpression& form = line.isCode ? inCode : inText;
        for (const QRegularExpressionMatch& match :
             cell.isEmpty() ? form.globalMatch(line.text) : inRow.globalMatch(cell)) {
            const QStringList words = shellJoin(match.captured(2));
            const bool isExample = line.isCode && std::none_of(words.begin(), words.end(), isPlaceholder);
            commands.append({place, isExample ? Form::Example : Form::Outline,
                             cell.isEmpty() ? match.captured(1) : "scoreline-cli",
                             isExample ? withEarlierOptions(words, commands) : words});
        }
    }
    return commands;
}

} // namespace scoreline
