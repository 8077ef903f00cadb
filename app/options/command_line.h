#pragma once

#include "app/options/arguments.h"

#include <span>

namespace scoreline::app {

struct Parameter {
    enum class Kind { Optional, Required, Repeated, Flag };

    /// `--count` or `-p` for an option; `KEY` for a positional.
    QString name;
    /// The value's placeholder in the help: `N`, `FILE`.
    QString valueName;
    QString help;
    Kind kind = Kind::Optional;
};

struct Syntax {
    /// `show`, `job add`; or the program's name.
    QString name;
    QString summary;
    QList<Parameter> parameters;
};

struct CommandLine {
    /// Set when the user asked for the help or the version. Print it, and do nothing else.
    std::optional<QString> answer;
    /// The index of the chosen command.
    qsizetype command = -1;
    Arguments arguments;
};

/// The program's parameters may come before or after the command. An error never repeats a stray argument,
/// which could be a password.
Result<CommandLine> parseCommandLine(std::span<char* const> words, const Syntax& program,
                                     const QList<Syntax>& commands = {});

} // namespace scoreline::app
