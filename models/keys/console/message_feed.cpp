#include "models/keys/console/message_feed.h"

#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/keys/console/reply_text.h"

#include <algorithm>

namespace scoreline::inline keys {

MessageFeed::MessageFeed(QList<QByteArray> patterns, Policy policy)
    : m_patterns(std::move(patterns)), m_policy(std::move(policy))
{
}

void MessageFeed::add(const QByteArray& channel, const QByteArray& message)
{
    if ((channel.startsWith("__keyevent@") && !m_policy.covers(message)) ||
        (channel.startsWith("__keyspace@") && !m_policy.covers(channel.mid(channel.indexOf(':') + 1)))) {
        return;
    }
    ++m_count;
    if (m_waiting.size() >= maxAtOnce) {
        ++m_skipped;
        return;
    }
    const auto pattern = std::find_if(m_patterns.cbegin(), m_patterns.cend(),
                                      [&](const QByteArray& glob) { return globMatches(glob, channel); });
    QList<QByteArray> parts =
        pattern == m_patterns.cend() ? QList<QByteArray>{"message"} : QList<QByteArray>{"pmessage", *pattern};
    parts << channel << message.left(maxMessageBytes);
    Reply reply{.type = Reply::Type::Array};
    for (const QByteArray& part : std::as_const(parts)) {
        reply.items.push_back({.type = Reply::Type::Bytes, .bytes = part});
    }
    m_waiting.append(replyText(reply));
    if (message.size() > maxMessageBytes) {
        m_waiting.last() += tr("… (truncated: first %1 of %2)")
                                .arg(byteSizeText(maxMessageBytes), byteSizeText(message.size()));
    }
}

QString MessageFeed::takeText()
{
    return std::exchange(m_waiting, {}).join(u'\n');
}

} // namespace scoreline::inline keys
