#pragma once

#include "ui/kit/view/score_cells.h"

namespace scoreline::inline kit {

/// Like memberCell(), but a job as JSON starts with its class and id, which tell it from the others.
TableCell labelledCell(const QByteArray& member);

} // namespace scoreline::inline kit
