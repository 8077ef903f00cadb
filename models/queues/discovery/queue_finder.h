#pragma once

#include "models/queues/descriptions/library_description.h"
#include "models/queues/records/queue_reader.h"

#include <array>

namespace scoreline::queues {

/// The most queues that are followed at once.
inline constexpr qsizetype maxQueues = 1000;

/// A key that may belong to a queue, and why that could not be tested.
struct UntestedKey {
    QByteArray key;
    Error reason;
};

/// Finds libraries' queues among the keys of one scan. A name only raises a suspicion, which confirm() tests.
class QueueFinder {
public:
    /// It reports only queues that have a key matching `glob`. Those in `trusted` are not tested again.
    explicit QueueFinder(QueueReader& reader, QByteArray glob = "*", QSet<QueueAddress> trusted = {});

    void noteKey(const QByteArray& key);
    void noteStream(const QByteArray& key);
    /// Suspects the libraries' lists of queues at their usual names, which needs no scan.
    void noteUsualRegistries();

    [[nodiscard]] bool hasSuspects() const
    {
        return !m_suspects.isEmpty() || !m_registries.isEmpty() || !m_streams.isEmpty();
    }
    /// Tests what has been noted since the last call.
    Task<Done> confirm();

    [[nodiscard]] const QList<QueueAddress>& queues() const { return m_found; }
    /// True if queues were left out because there are too many.
    [[nodiscard]] bool isTruncated() const { return m_isTruncated; }
    /// The first suspect that the user may not test.
    [[nodiscard]] std::optional<UntestedKey> untested() const;

private:
    struct Sign {
        const LibraryDescription* library;
        const KeyTemplate* name;
    };
    /// Suspects whose keys are named alike. An application's own keys can resemble a library's by the
    /// million.
    struct Family {
        qint64 tested = 0;
        bool hasQueue = false;
    };

    void suspect(const Sign& sign, const QByteArray& key);
    bool isWorthTesting(const QByteArray& family);
    void noteTest(const QByteArray& family, bool isQueue);
    Task<Done> readRegistries();
    Task<Done> confirmStreams();
    [[nodiscard]] bool isWanted(const QueueAddress& queue) const;
    void add(const QueueAddress& queue);
    void noteDenial(const QueueAddress& queue, const Error& denial);

    QueueReader& m_reader;
    QByteArray m_glob;
    QSet<QueueAddress> m_trusted;
    /// By the last byte of their ending.
    std::array<QList<Sign>, 256> m_signsWithEnding;
    QList<Sign> m_signsWithoutEnding;

    QSet<QueueAddress> m_seen;
    QHash<QByteArray, Family> m_families;
    /// Each with its family.
    QList<std::pair<QueueAddress, QByteArray>> m_suspects;
    QList<std::pair<QByteArray, QByteArray>> m_streams;
    QList<std::pair<QueueAddress, QByteArray>> m_registries;
    QList<QueueAddress> m_found;
    bool m_isTruncated = false;
    QList<std::pair<QueueAddress, Error>> m_denied;
};

} // namespace scoreline::queues
