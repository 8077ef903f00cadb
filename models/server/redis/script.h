#pragma once

#include <QByteArray>
#include <QString>

namespace scoreline::inline server {

class Command;
struct Reply;

/// A Lua script from `lua/`.
class Script {
public:
    /// Puts a reply into words for the command log. An empty text adds nothing.
    using ReplyText = QString (*)(const Command& call, const Reply& reply);

    /// `name` is the path without `.lua`, such as `jobs/claim`. A `prelude` file is put in front of it.
    explicit Script(QString name, const QString& prelude = {}, ReplyText replyText = nullptr);

    [[nodiscard]] const QString& name() const { return m_name; }
    [[nodiscard]] const QByteArray& source() const { return m_source; }
    [[nodiscard]] const QByteArray& sha1() const { return m_sha1; }
    [[nodiscard]] QString explain(const Command& call, const Reply& reply) const
    {
        return m_replyText != nullptr ? m_replyText(call, reply) : QString();
    }

private:
    QString m_name;
    QByteArray m_source;
    QByteArray m_sha1;
    ReplyText m_replyText;
};

} // namespace scoreline::inline server
