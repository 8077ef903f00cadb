#pragma once

#include "models/keys/patterns/queue_address.h"

#include <QList>

#include <optional>

namespace scoreline::queues {

/// The name of a library's key, with placeholders: `<prefix>rq:queue:<queue>`.
///
/// `<id>` is a job's id or a worker's name. `<tagged-queue>` is the queue's name in braces, unless it has a
/// hash tag already. `<beside:NAME>` is the key of that name in the slot of a queue that is one sorted set.
class KeyTemplate {
public:
    struct Match {
        QByteArray prefix;
        /// The queue's name, or the id in a template without a queue.
        QByteArray name;
    };

    KeyTemplate() = default;
    explicit KeyTemplate(const QByteArray& text);

    [[nodiscard]] QByteArray key(const QueueAddress& queue, const QByteArray& id = {}) const;
    /// If nothing separates the prefix from the name, the prefix ends with `usualPrefix`, or else at the
    /// last colon.
    [[nodiscard]] std::optional<Match> match(QByteArrayView key, QByteArrayView usualPrefix) const;

    [[nodiscard]] bool isEmpty() const { return m_parts.isEmpty(); }
    [[nodiscard]] bool hasQueue() const { return m_hasQueue; }
    [[nodiscard]] bool hasId() const { return m_hasId; }
    /// The text after the last placeholder.
    [[nodiscard]] const QByteArray& ending() const { return m_ending; }
    /// The text between the prefix and the name.
    [[nodiscard]] const QByteArray& infix() const { return m_infix; }

private:
    /// Texts and placeholder names in turn, starting with a text.
    QList<QByteArray> m_parts;
    QByteArray m_infix;
    QByteArray m_ending;
    bool m_hasQueue = false;
    bool m_hasId = false;
    bool m_hasPrefix = false;
    bool m_isTagged = false;
};

} // namespace scoreline::queues
