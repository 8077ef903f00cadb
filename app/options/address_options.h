#pragma once

// The options that say where a server is, and the variables that hold its secrets.

#include "app/options/command_line.h"
#include "models/profiles/secrets.h"

namespace scoreline {

QList<Parameter> addressParameters();

/// Whether any of them was given.
bool hasAddress(const Arguments& arguments);

/// With the URL's password, if it has one.
Result<Login> readAddress(const Arguments& arguments);

const char* variableOf(Secret secret);

/// The variables that are set. They are removed, so that no child inherits them.
Secrets takeSecretsFromEnvironment();

} // namespace scoreline
