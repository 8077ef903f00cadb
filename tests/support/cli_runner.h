#pragma once

#include "models/server/redis/endpoint.h"

#include <QJsonArray>
#include <QJsonObject>

namespace scoreline {

struct CliRun {
    [[nodiscard]] QJsonObject json() const;
    /// These fields of the JSON output as one compact list, to compare with a literal: `[true,"done",3]`.
    [[nodiscard]] QString fields(const QStringList& names) const;
    /// One field of every entry in a list of the JSON output, in the same form.
    [[nodiscard]] QString column(const QString& list, const QString& name) const;
    /// The status and the error's kind: `3 acl`.
    [[nodiscard]] QString failure() const;

    int status = -1;
    QString output;
    QString errors;
};

/// Runs the real scoreline-cli, always with the login's address. `line` is split as a shell would split it
/// at spaces and double quotes. The event loop runs meanwhile.
CliRun runCli(const Login& login, const QString& line);

} // namespace scoreline
