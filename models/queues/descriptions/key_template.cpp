#include "models/queues/descriptions/key_template.h"

#include "models/server/redis/key_slots.h"

namespace scoreline::queues {

KeyTemplate::KeyTemplate(const QByteArray& text)
    : m_parts(text.isEmpty() ? QList<QByteArray>() : QByteArray(text).replace('>', '<').split('<')),
      m_hasQueue(text.contains("queue>") || text.contains("<beside:")), m_hasId(text.contains("<id>")),
      m_hasPrefix(text.startsWith("<prefix>")), m_isTagged(text.contains("<tagged-queue>"))
{
    m_ending = m_parts.value(m_parts.size() - 1);
    m_infix = m_hasQueue || m_hasId ? m_parts.value(m_hasPrefix ? 2 : 0) : QByteArray();
}

QByteArray KeyTemplate::key(const QueueAddress& queue, const QByteArray& id) const
{
    QByteArray name;
    for (qsizetype index = 0; index < m_parts.size(); ++index) {
        const QByteArray& part = m_parts[index];
        if (index % 2 == 0) {
            name += part;
        } else if (part == "prefix") {
            name += queue.prefix;
        } else if (part == "id") {
            name += id;
        } else if (part.startsWith("beside:")) {
            name += companionKey(queue.name, part.sliced(part.indexOf(':') + 1));
        } else if (part == "tagged-queue" && !queue.name.contains('{')) {
            name += '{' + queue.name + '}';
        } else {
            name += queue.name;
        }
    }
    return name;
}

std::optional<KeyTemplate::Match> KeyTemplate::match(QByteArrayView key, QByteArrayView usualPrefix) const
{
    if (isEmpty() || (m_hasQueue && m_hasId) || !key.endsWith(m_ending)) {
        return std::nullopt;
    }
    const QByteArrayView start = key.chopped(m_ending.size());
    if (!m_hasQueue && !m_hasId) {
        return Match{start.toByteArray(), {}};
    }
    qsizetype prefixEnd = m_hasPrefix ? start.indexOf(m_infix) : 0;
    if (m_hasPrefix && m_infix.isEmpty() && !usualPrefix.isEmpty()) {
        const qsizetype usual = start.indexOf(usualPrefix);
        prefixEnd = usual >= 0 ? usual + usualPrefix.size() : start.lastIndexOf(':') + 1;
        prefixEnd = prefixEnd > 0 ? prefixEnd : -1;
    }
    if (prefixEnd < 0 || prefixEnd + m_infix.size() >= start.size()) {
        return std::nullopt;
    }
    QByteArrayView name = start.sliced(prefixEnd + m_infix.size());
    if (m_isTagged && name.size() > 2 && name.startsWith('{') && name.indexOf('}') == name.size() - 1) {
        name = name.sliced(1, name.size() - 2);
    }
    return Match{start.first(prefixEnd).toByteArray(), name.toByteArray()};
}

} // namespace scoreline::queues
