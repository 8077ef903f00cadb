#pragma once

#include "ui/kit/view/score_cells.h"

namespace scoreline::inline kit {

/// Like memberCell(), but a JSON job is prefixed with its class and id, which distinguish it from the others.
TableCell labelledCell(const QByteArray& member);

} // namespace scoreline::inline kit
