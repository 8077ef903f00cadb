#pragma once

#include "models/base/values/score.h"
#include "models/server/redis/script.h"

#include <QList>

#include <concepts>

namespace scoreline::inline server {

class Command {
public:
    /// Takes bytes, whole numbers and scores: `Command("ZCOUNT", key, 0.5, "+inf")`.
    template <typename... Arguments>
    explicit Command(const char* name, const Arguments&... arguments)
        : m_arguments{QByteArray(name), toArgument(arguments)...}
    {
    }

    /// The command's name comes first, and is required.
    explicit Command(QList<QByteArray> words) : m_arguments(std::move(words)) {}

    /// EVALSHA. The script must outlive the command and the log.
    Command(const Script& script, const QList<QByteArray>& keys, const QList<QByteArray>& arguments);

    template <typename... Arguments>
    Command& add(const Arguments&... arguments)
    {
        (m_arguments.append(toArgument(arguments)), ...);
        return *this;
    }

    /// The same command, sent to the cluster node that holds `key`. For commands without a key: INFO, MULTI.
    [[nodiscard]] Command routedBy(const QByteArray& key) const;
    /// The same script call as EVAL, for a server that does not have the script yet.
    [[nodiscard]] Command withScriptSource() const;

    [[nodiscard]] const QList<QByteArray>& arguments() const { return m_arguments; }
    [[nodiscard]] const Script* script() const { return m_script; }
    /// In capitals, with the subcommand where there is one: `ZCARD`, `MEMORY USAGE`.
    [[nodiscard]] QByteArray name() const;
    /// A command that is not known to be a read counts as a write.
    [[nodiscard]] bool isWrite() const;
    /// nullopt if the command is unknown, and so could touch any key.
    [[nodiscard]] std::optional<QList<QByteArray>> keys() const;
    /// The key whose node runs this command, or nullopt if any node will do.
    [[nodiscard]] std::optional<QByteArray> routingKey() const;

private:
    static QByteArray toArgument(const QByteArray& bytes) { return bytes; }
    static QByteArray toArgument(const char* text) { return text; }
    static QByteArray toArgument(double score) { return scoreText(score); }
    template <std::integral Number>
    static QByteArray toArgument(Number number)
    {
        return QByteArray::number(static_cast<qint64>(number));
    }

    QList<QByteArray> m_arguments;
    const Script* m_script = nullptr;
    std::optional<QByteArray> m_routingKey;
};

} // namespace scoreline::inline server
