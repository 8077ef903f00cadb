#include "app/options/command_line.h"

#include "app/options/completion.h"
#include "app/options/man_page.h"
#include "models/base/values/bytes.h"

#include <CLI/CLI.hpp>

#include <QMap>

namespace scoreline::app {
namespace {

using Options = QList<std::pair<QString, const CLI::Option*>>;

void declare(CLI::App& app, const QList<Parameter>& parameters, Options& options)
{
    for (const Parameter& parameter : parameters) {
        const std::string name = parameter.name.toStdString();
        const std::string help = parameter.help.toStdString();
        if (parameter.kind == Parameter::Kind::Flag) {
            options.append({parameter.name, app.add_flag(name, help)->disable_flag_override()});
            continue;
        }
        CLI::Option* option = app.add_option(name, help)->type_name(parameter.valueName.toStdString());
        option->required(parameter.kind == Parameter::Kind::Required);
        if (parameter.kind == Parameter::Kind::Repeated) {
            option->take_all();
            if (option->get_positional()) {
                option->allow_extra_args();
            }
        }
        options.append({parameter.name, option});
    }
}

QString describeExtras(const CLI::App& app)
{
    for (const std::string& word : app.remaining(true)) {
        if (word.starts_with('-') && word != "--") {
            const std::size_t nameLength = word.starts_with("--") ? word.find('=') : 2;
            return tr("There is no option %1 here.")
                .arg(previewText(QByteArray::fromStdString(word.substr(0, nameLength))));
        }
    }
    return tr("There are more arguments than this command takes.");
}

/// CLI11 reads the key `[a,b]` as a list, and the score `-inf` as an option. A leading NUL, which no real
/// argument can hold, hides them. The result is in reverse order, as CLI11 expects.
std::vector<std::string> shielded(std::span<char* const> words)
{
    std::vector<std::string> reversed;
    for (std::size_t index = words.size(); index > 1; --index) {
        const std::string word = words[index - 1];
        reversed.push_back(word.starts_with('[') || word == "-inf" ? '\0' + word : word);
    }
    return reversed;
}

QByteArray unshielded(const std::string& word)
{
    return QByteArray::fromStdString(word.starts_with('\0') ? word.substr(1) : word);
}

Failure badUsage(const QString& cause, const QString& program)
{
    return fail(ErrorKind::BadInput, cause, tr("See %1 --help.").arg(program));
}

/// `--man` and `--complete` serve the build and the shells. They must come first, and the help omits them.
std::optional<QString> describeSelf(std::span<char* const> words, const Syntax& program,
                                    const QList<Syntax>& commands)
{
    const QStringList given(words.begin(), words.end());
    if (given.value(1) == "--complete") {
        return completionsFor(given.mid(2), program, commands);
    }
    return given.mid(1) == QStringList{"--man"} ? std::optional(manPage(program, commands)) : std::nullopt;
}

} // namespace

Result<CommandLine> parseCommandLine(std::span<char* const> words, const Syntax& program,
                                     const QList<Syntax>& commands)
{
    if (const std::optional<QString> description = describeSelf(words, program, commands)) {
        return CommandLine{.answer = description};
    }
    CLI::App root(program.summary.toStdString(), program.name.toStdString());
    root.set_help_flag("--help", tr("Show this help").toStdString());
    root.set_version_flag("--version", program.name.toStdString() + " " SCORELINE_VERSION);
    root.fallthrough()->require_subcommand(0, 1);
    Options options;
    declare(root, program.parameters, options);

    QMap<QString, CLI::App*> groups;
    QList<const CLI::App*> leaves;
    for (const Syntax& command : commands) {
        const QStringList path = command.name.split(u' ');
        if (path.size() > 1 && !groups.contains(path.first())) {
            const QString summary = tr("See %1 %2 --help").arg(program.name, path.first());
            groups[path.first()] = root.add_subcommand(path.first().toStdString(), summary.toStdString());
        }
        CLI::App* parent = path.size() > 1 ? groups[path.first()] : &root;
        CLI::App* leaf = parent->add_subcommand(path.last().toStdString(), command.summary.toStdString());
        declare(*leaf, command.parameters, options);
        leaves.append(leaf);
    }

    CommandLine line;
    std::optional<QString> extras;
    try {
        root.parse(shielded(words));
    } catch (const CLI::CallForHelp&) {
        return CommandLine{.answer = QString::fromStdString(root.help())};
    } catch (const CLI::CallForVersion& version) {
        return CommandLine{.answer = QString::fromUtf8(version.what()) + u'\n'};
    } catch (const CLI::ExtrasError&) {
        extras = describeExtras(root);
    } catch (const CLI::ParseError& error) {
        return badUsage(previewText(error.what(), 200) + u'.', program.name);
    }
    const auto chosen = std::ranges::find_if(leaves, std::mem_fn(&CLI::App::parsed));
    if (!commands.isEmpty() && chosen == leaves.end()) {
        const QStringList names = mapped(commands, &Syntax::name);
        return badUsage(tr("Give one of these commands: %1.").arg(names.join(", ")), program.name);
    }
    if (extras) {
        return badUsage(*extras, program.name);
    }
    line.command = chosen - leaves.begin();
    for (const auto& [name, option] : options) {
        const QList<QByteArray> values = mapped(option->results(), unshielded);
        if (!values.isEmpty()) {
            line.arguments.set(name, values);
        }
    }
    return line;
}

} // namespace scoreline::app
