#pragma once

#include "app/options/command_line.h"

namespace scoreline::app {

/// The output for the scripts in packaging/completion. `words` follow the program's name, and the last is
/// being typed. The first line is the kind of completion: `files`, `programs` or `words`. Each further line
/// is a word, a tab and its help. It never connects to a server.
QString completionsFor(const QStringList& words, const Syntax& program, const QList<Syntax>& commands);

} // namespace scoreline::app
