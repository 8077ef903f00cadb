#pragma once

#include <QtGlobal>

namespace scoreline::history {

/// A MEMORY USAGE reply and its SAMPLES argument.
struct MemorySample {
    qint64 samples = 0;
    qint64 bytes = 0;
};

/// MEMORY USAGE extrapolates from the lowest members, which may be atypical. This corrects the estimate by
/// counting the members of the narrow sample only once.
qint64 withoutSkew(qint64 members, MemorySample wide, MemorySample narrow);

} // namespace scoreline::history
