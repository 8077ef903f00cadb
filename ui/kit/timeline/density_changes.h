#pragma once

#include "models/keys/timeline/density.h"

#include <QElapsedTimer>

namespace scoreline::inline kit {

/// The differences between a lane's last two densities, which are highlighted briefly.
struct DensityChanges {
    struct Column {
        ScoreRange range;
        qint64 before = 0;
        qint64 after = 0;
    };

    /// Compares only the range that both cover, so that panning is not mistaken for new members.
    static DensityChanges between(const Density& before, const Density& after);

    [[nodiscard]] bool isEmpty() const;
    /// From 1 down to 0.
    [[nodiscard]] double strength() const;

    QList<Member> arrived;
    QList<Member> departed;
    QList<Column> columns;
    /// The earlier density, if one is drawn as columns and the other as marks. It fades into the later one.
    std::optional<Density> outgoing;
    QElapsedTimer age;
};

} // namespace scoreline::inline kit
