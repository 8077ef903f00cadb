#pragma once

#include <QMap>
#include <QString>

namespace scoreline::inline server {

struct EnvValue {
    /// Laravel writes `null` for a variable without a value.
    [[nodiscard]] bool isSet() const;
    /// True if the value is complete, not truncated, and valid UTF-8.
    [[nodiscard]] bool isWhole() const;

    QString text;
    /// It refers to a variable that the file does not set.
    bool isIncomplete = false;
};

/// By their names in capitals.
using EnvVariables = QMap<QString, EnvValue>;

/// `${NAME}` is looked up in the lines above it, never in this program's environment.
EnvVariables readEnvVariables(const QString& text);

} // namespace scoreline::inline server
