#pragma once

#include "models/keys/timeline/density.h"

#include <QElapsedTimer>

namespace scoreline::inline kit {

/// What differs between a lane's last two pictures, for the short time in which it is shown.
struct DensityChanges {
    struct Column {
        ScoreRange range;
        qint64 before = 0;
        qint64 after = 0;
    };

    /// Only what both pictures cover counts, so that a pan is not taken for arrivals.
    static DensityChanges between(const Density& before, const Density& after);

    [[nodiscard]] bool isEmpty() const;
    /// From 1 down to 0.
    [[nodiscard]] double strength() const;

    QList<Member> arrived;
    QList<Member> departed;
    QList<Column> columns;
    /// The earlier picture, if one is made of columns and the other of marks. It fades into the later one.
    std::optional<Density> outgoing;
    QElapsedTimer age;
};

} // namespace scoreline::inline kit
