#pragma once

#include "models/traces/file/recording_info.h"
#include "models/traces/steps/step_store.h"

namespace scoreline::traces {

struct TracedClient {
    /// Its name, or else its address.
    [[nodiscard]] QString title() const;

    QByteArray address;
    QByteArray name;
    /// Other clients have the same name, so the title has the port too.
    bool isNameShared = false;
    /// The number of its last step.
    qint64 lastStep = 0;
};

struct TracedKey {
    /// A position is the number of steps that have happened.
    [[nodiscard]] bool isKnownAt(qint64 position) const;

    QByteArray name;
    /// The last type that it had. nullptr if none is known.
    const KeyType* type = nullptr;
    qint64 stepCount = 0;
    /// The positions at which its contents become known, unknown, known again, and so on.
    QList<qint64> knownFrom;
    /// As in an Unread event, if its contents could not be read.
    QByteArray whyUnread;
    /// The replay was compared with what the server held later.
    bool wasChecked = false;
    /// They differed, so something that MONITOR does not show has changed the key.
    bool differs = false;
};

/// Everything that the replay of a recording found out. It does not change afterwards.
struct Trace {
    [[nodiscard]] std::optional<int> keyNamed(const QByteArray& name) const;
    [[nodiscard]] bool isKnownAt(const QByteArray& key, qint64 position) const;
    /// "Redis" for noClient.
    [[nodiscard]] QString clientTitle(int client) const;
    [[nodiscard]] Duration length() const { return footer.end - footer.start; }
    /// True if it ran for its whole time, and every sorted set's replay has nothing unknown at its start or
    /// wrong at its end.
    [[nodiscard]] bool isComplete() const;
    /// "9,340 commands from 3 clients in 30 s, on shop:orders."
    [[nodiscard]] QString summary() const;
    /// What is missing or uncertain, in sentences.
    [[nodiscard]] QStringList notes() const;

    RecordingHeader header;
    RecordingFooter footer;
    QList<TracedKey> keys;
    QHash<QByteArray, int> keyNumbers;
    QList<TracedClient> clients;
    qint64 commandCount = 0;
    /// Writes whose effect is unknown, on keys whose contents were wanted.
    qint64 unknownWrites = 0;
    /// Some commands ran in a script or a transaction.
    bool hasGroups = false;
    StepStore steps;
};

} // namespace scoreline::traces
