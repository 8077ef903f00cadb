#pragma once

#include <QtGlobal>

namespace scoreline::history {

/// An answer of MEMORY USAGE, and the number of SAMPLES that it was asked for.
struct Weighing {
    qint64 samples = 0;
    qint64 bytes = 0;
};

/// MEMORY USAGE takes the lowest members for typical of the whole set. This counts those of the narrow look
/// only once.
qint64 withoutSkew(qint64 members, Weighing wide, Weighing narrow);

} // namespace scoreline::history
