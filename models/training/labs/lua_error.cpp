#include "models/training/labs/lua_error.h"

#include <QRegularExpression>

namespace scoreline::training {

std::optional<LuaError> luaErrorIn(const QString& serverText)
{
    // Lua's own errors, and all of Redis 6.2's, have the line first. A failed command has it last since 7.0.
    static const QRegularExpression lineFirst(
        R"(.*user_script: ?(?<line>\d+): (?<message>.+?)(?: script: (?:\w+, )?on @.*)?$)");
    static const QRegularExpression lineLast(
        R"(.*?(?<message>\b[A-Z]{3,} .+) script: (?:\w+, )?on @user_script:(?<line>\d+))");
    for (const QRegularExpression* form : {&lineFirst, &lineLast}) {
        if (const QRegularExpressionMatch match = form->match(serverText); match.hasMatch()) {
            return LuaError{match.captured("line").toInt(), match.captured("message").trimmed()};
        }
    }
    return std::nullopt;
}

} // namespace scoreline::training
