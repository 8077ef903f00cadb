#pragma once

#include <QString>

#include <optional>

namespace scoreline::training {

struct LuaError {
    /// From 1.
    int line = 0;
    QString message;
};

/// Finds the line and the cause in the server's error about a script.
std::optional<LuaError> luaErrorIn(const QString& serverText);

} // namespace scoreline::training
