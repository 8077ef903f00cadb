#include "app/options/completion.h"

#include "models/base/values/bytes.h"
#include "models/server/profiles/profile.h"
#include "models/training/labs/lab_file.h"

#include <QRegularExpression>

namespace scoreline::app {

using namespace training;

namespace {

using Kind = Parameter::Kind;

struct CompletionList {
    enum class Source { Words, Files, Programs };

    Source source = Source::Words;
    /// Maps each word to its help.
    QMap<QString, QString> words;
};

bool looksLikeOption(const QString& word)
{
    return word.startsWith(u'-');
}

/// The values that the help lists, so that they are written once: "csv|jsonl" as the value's name; "light or
/// dark" at its start; "s, ms or us" anywhere; or "delete: … archive: …".
QStringList choicesOf(const Parameter& parameter)
{
    static const QRegularExpression remark(R"( \([^)]*\))");
    static const QRegularExpression label(R"((?:^|\. )([a-z]+): )");
    static const QRegularExpression list(
        R"(^[a-z-]+(, [a-z-]+)+$|^[a-z]+ or [a-z]+|\b[a-z]+(, [a-z]+)+ or [a-z]+)");
    static const QRegularExpression separator(", | or ");

    if (parameter.valueName.contains(u'|')) {
        return parameter.valueName.split(u'|');
    }
    const QString help = QString(parameter.help).remove(remark);
    QStringList labels;
    for (const QRegularExpressionMatch& match : label.globalMatch(help)) {
        labels.append(match.captured(1));
    }
    return labels.isEmpty() ? list.match(help).captured().split(separator, Qt::SkipEmptyParts) : labels;
}

CompletionList profileNames()
{
    CompletionList offer;
    for (const Profile& profile : ProfileStore().load().value_or(ProfileList()).profiles) {
        // A name with control characters is not offered.
        if (displayText(profile.name.toUtf8()) == profile.name) {
            offer.words.insert(profile.name, displayText(profile.endpoint.address().toUtf8()));
        }
    }
    return offer;
}

CompletionList labsOrFiles(const QString& typed)
{
    CompletionList offer;
    for (const Lab& lab : builtInLabs()) {
        if (lab.name.startsWith(typed)) {
            offer.words.insert(lab.name, lab.title);
        }
    }
    return offer.words.isEmpty() ? CompletionList{CompletionList::Source::Files} : offer;
}

/// Tracks the completed words, to determine what the next one is for.
class Position {
public:
    Position(const Syntax& program, QList<Syntax> commands)
        : m_commands(std::move(commands)), m_parameters(program.parameters)
    {
    }

    void pass(const QString& word)
    {
        if (m_awaitsValue) {
            m_awaitsValue.reset();
        } else if (word == "--" && !m_optionsEnded) {
            m_optionsEnded = true;
        } else if (looksLikeOption(word) && !m_optionsEnded) {
            const std::optional<Parameter> given = option(word);
            m_awaitsValue = given && given->kind != Kind::Flag ? given : std::nullopt;
        } else if (m_commands.isEmpty()) {
            ++m_positionals;
        } else {
            passCommandWord(word);
        }
    }

    [[nodiscard]] CompletionList offer(const QString& typed) const
    {
        if (m_awaitsValue) {
            return valuesOf(*m_awaitsValue, typed);
        }
        if (looksLikeOption(typed) && !m_optionsEnded) {
            return options();
        }
        return m_commands.isEmpty() ? positional(typed) : commandWords();
    }

private:
    [[nodiscard]] std::optional<Parameter> option(const QString& name) const
    {
        const auto found = std::ranges::find_if(
            m_parameters, [&](const Parameter& parameter) { return parameter.name == name; });
        return found == m_parameters.end() ? std::nullopt : std::optional(*found);
    }

    void passCommandWord(const QString& word)
    {
        m_command += m_command.isEmpty() ? word : u' ' + word;
        for (const Syntax& command : std::exchange(m_commands, {})) {
            if (command.name == m_command) {
                m_parameters += command.parameters;
            } else if (command.name.startsWith(m_command + u' ')) {
                m_commands.append(command);
            }
        }
    }

    [[nodiscard]] CompletionList options() const
    {
        CompletionList offer{
            .words = {{"--help", tr("Show the help")}, {"--version", tr("Show the version")}}};
        for (const Parameter& parameter : m_parameters) {
            if (looksLikeOption(parameter.name)) {
                offer.words.insert(parameter.name, parameter.help);
            }
        }
        return offer;
    }

    [[nodiscard]] CompletionList commandWords() const
    {
        CompletionList offer;
        for (const Syntax& command : m_commands) {
            const QStringList rest = command.name.mid(m_command.size()).split(u' ', Qt::SkipEmptyParts);
            QString& help = offer.words[rest.first()];
            // A group's help lists its commands.
            help += (help.isEmpty() ? "" : ", ") + rest.value(1, command.summary);
        }
        return offer;
    }

    [[nodiscard]] CompletionList positional(const QString& typed) const
    {
        qsizetype index = 0;
        for (const Parameter& parameter : m_parameters) {
            if (!looksLikeOption(parameter.name) &&
                (index++ == m_positionals || parameter.kind == Kind::Repeated)) {
                const bool isArgumentOfProgram = parameter.name == "PROGRAM" && index <= m_positionals;
                return isArgumentOfProgram ? CompletionList{CompletionList::Source::Files}
                                           : valuesOf(parameter, typed);
            }
        }
        return typed.isEmpty() ? options() : CompletionList();
    }

    [[nodiscard]] CompletionList valuesOf(const Parameter& parameter, const QString& typed) const
    {
        const QString value = looksLikeOption(parameter.name) ? parameter.valueName : parameter.name;
        const QString place = looksLikeOption(parameter.name) ? parameter.name : m_command;
        if (place == "--profile" || place == "profile remove") {
            return profileNames();
        }
        if (place == "--lab" || (place == "lab run" && value == "NAME")) {
            return labsOrFiles(typed);
        }
        if (value.startsWith("FILE") || value == "SOCKET" || value == "FOLDER") {
            return {CompletionList::Source::Files};
        }
        if (value == "PROGRAM") {
            return {CompletionList::Source::Programs};
        }
        CompletionList offer;
        for (const QString& choice : choicesOf(parameter)) {
            offer.words.insert(choice, {});
        }
        return offer;
    }

    /// The commands that still match the words so far. Empty once one is chosen.
    QList<Syntax> m_commands;
    QString m_command;
    QList<Parameter> m_parameters;
    std::optional<Parameter> m_awaitsValue;
    qsizetype m_positionals = 0;
    bool m_optionsEnded = false;
};

} // namespace

QString completionsFor(const QStringList& words, const Syntax& program, const QList<Syntax>& commands)
{
    QStringList complete = words;
    QString typed = complete.isEmpty() ? QString() : complete.takeLast();
    // In `--theme=da`, the option stays in front of each value.
    const QString front = typed.startsWith("--") ? typed.left(typed.indexOf(u'=') + 1) : QString();
    if (!front.isEmpty()) {
        complete.append(front.chopped(1));
        typed.remove(0, front.size());
    }
    Position position(program, commands);
    for (const QString& word : complete) {
        position.pass(word);
    }

    const CompletionList offer = position.offer(typed);
    QString text = QStringList{"words", "files", "programs"}.at(static_cast<qsizetype>(offer.source)) + u'\n';
    for (const auto& [word, help] : offer.words.asKeyValueRange()) {
        if (word.startsWith(typed)) {
            text += front + word + u'\t' + help + u'\n';
        }
    }
    return text;
}

} // namespace scoreline::app
