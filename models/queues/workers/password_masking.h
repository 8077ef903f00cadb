#pragma once

#include <QString>

namespace scoreline::queues {

/// Masks the passwords in a program's message: in URLs and DSNs, after `password=`, `"token":` and their
/// like, and after `Bearer`.
QString withPasswordsMasked(QString text);

} // namespace scoreline::queues
