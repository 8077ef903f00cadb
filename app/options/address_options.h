#pragma once

// The options that say where a server is, and the variables that hold its secrets.

#include "app/options/command_line.h"
#include "models/server/profiles/secrets.h"

namespace scoreline::app {

QList<Parameter> addressParameters();

/// Whether any of them was given.
bool hasAddress(const Arguments& arguments);

/// With the URL's secrets, if it has any.
Result<Login> readAddress(const Arguments& arguments);

const char* variableOf(Secret secret);

/// The variables that are set. They are removed, so that no child inherits them.
Secrets takeSecretsFromEnvironment();

/// Overwrites the values of -u, -a and --pass in the program's own arguments, which the process list shows.
void hidePasswordsIn(std::span<char* const> words, const Arguments& arguments);

} // namespace scoreline::app
