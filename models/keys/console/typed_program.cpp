#include "models/keys/console/typed_program.h"

#include "models/base/store/locations.h"
#include "models/keys/console/shell_words.h"

#include <QFileInfo>
#include <QHash>

namespace scoreline::inline keys {

Result<Program> programOfLine(const QString& line)
{
    qsizetype end = 0;
    return readShellCommand(line.toUtf8(), end)
        .map_error([](const Error& error) {
            return Error(error.kind, error.cause, tr("Give a program and its arguments, or use sh -c '…'."));
        })
        .and_then([](const QList<ShellWord>& words) -> Result<Program> {
            if (std::ranges::any_of(words, [](const ShellWord& word) {
                    return word.hasPlaceholder && word.text.contains('$');
                })) {
                return fail(ErrorKind::BadInput, tr("The command has a $variable, but no shell runs it."),
                            tr("Write {{key}} for the subject. For anything else, use sh -c '…'."));
            }
            return Program::find(mapped(
                words, [](const ShellWord& word) { return withHomeExpanded(QString::fromUtf8(word.text)); }));
        });
}

QString lineToRun(const QString& path)
{
    static const QHash<QString, QString> interpreters{{"py", "python3 "}, {"js", "node "}, {"mjs", "node "},
                                                      {"rb", "ruby "},    {"php", "php "}, {"sh", "bash "},
                                                      {"java", "java "}};
    return interpreters.value(QFileInfo(path).suffix()) + shellQuoted(path);
}

} // namespace scoreline::inline keys
