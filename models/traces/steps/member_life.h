#pragma once

// These pass over all steps, so the window calls them on another thread.

#include "models/traces/steps/trace.h"

namespace scoreline::traces {

/// What happened to one member.
struct MemberLife {
    /// How often one client did one thing with one command.
    struct Tally {
        QString client;
        /// "ZREM", "ZREM in EVALSHA 0a1b2c3d", or empty for an expiry.
        QString command;
        MemberChange::Kind kind = MemberChange::Kind::Added;
        qint64 count = 0;
    };

    /// "cleanup removed job:7 12 times, with ZREM."
    [[nodiscard]] QString headline() const;
    /// The other tallies, in sentences.
    [[nodiscard]] QString detail() const;

    QByteArray member;
    /// The numbers of the steps that changed it, or may have.
    QList<qint32> steps;
    /// Removals first, and the most frequent first. Connections with one name count as one client.
    QList<Tally> tallies;
};

/// "cleanup removed it 12 times, with ZREM."
QString tallyText(const MemberLife::Tally& tally, const QString& name);

/// In one key, or in all.
MemberLife memberLife(const Trace& trace, std::optional<int> key, const QByteArray& member);

/// For each of these members, the last step before `position` that set its score.
QHash<QByteArray, qint64> lastWrites(const Trace& trace, int key, const Words& members, qint64 position);

} // namespace scoreline::traces
