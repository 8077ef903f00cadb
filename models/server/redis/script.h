#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline server {

/// A Lua script from `lua/`.
class Script {
public:
    /// `name` is the path without `.lua`, such as `jobs/claim`. A `prelude` file is put in front of it.
    explicit Script(QString name, const QString& prelude = {});

    [[nodiscard]] const QString& name() const { return m_name; }
    [[nodiscard]] const QByteArray& source() const { return m_source; }
    [[nodiscard]] const QByteArray& sha1() const { return m_sha1; }

private:
    QString m_name;
    QByteArray m_source;
    QByteArray m_sha1;
};

} // namespace scoreline::inline server
