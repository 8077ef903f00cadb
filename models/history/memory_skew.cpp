#include "models/history/memory_skew.h"

#include <cmath>

namespace scoreline::history {

qint64 withoutSkew(qint64 members, MemorySample wide, MemorySample narrow)
{
    if (members <= wide.samples || narrow.bytes <= 0) {
        return wide.bytes;
    }
    const double weightOfLowest =
        static_cast<double>(narrow.samples) / static_cast<double>(wide.samples - narrow.samples);
    const double unseen = 1 - static_cast<double>(wide.samples) / static_cast<double>(members);
    const qint64 excess =
        std::llround(unseen * weightOfLowest * static_cast<double>(narrow.bytes - wide.bytes));
    // The set may have changed between the two reads.
    return excess < wide.bytes ? wide.bytes - excess : wide.bytes;
}

} // namespace scoreline::history
