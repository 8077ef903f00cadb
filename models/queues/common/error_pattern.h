#pragma once

#include <QByteArray>
#include <QList>

namespace scoreline::queues {

/// The first line of an error. If that only opens some indented JSON, it is all the lines as one.
QByteArray errorLineOf(QByteArrayView error);

/// That line, with the parts marked that vary from job to job: numbers, ids and addresses.
class ErrorPattern {
public:
    explicit ErrorPattern(QByteArrayView error = {});

    /// Equal for errors of one kind.
    [[nodiscard]] const QByteArray& key() const { return m_key; }
    /// Masks the parts in which an error with the same key differs.
    void merge(const ErrorPattern& other);
    /// "550 mailbox <email> unavailable". A part is masked only if the merged errors differ in it.
    [[nodiscard]] QByteArray text() const;
    /// True if it was made from such a text.
    [[nodiscard]] bool hasMask() const { return m_hasMask; }

private:
    struct Part {
        qsizetype start = 0;
        qsizetype length = 0;
        bool varies = false;
    };

    [[nodiscard]] QByteArrayView textOf(const Part& part) const
    {
        return QByteArrayView(m_line).sliced(part.start, part.length);
    }

    QByteArray m_line;
    QByteArray m_key;
    QList<Part> m_parts;
    bool m_hasMask = false;
};

} // namespace scoreline::queues
