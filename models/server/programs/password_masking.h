#pragma once

#include <QString>

namespace scoreline::inline server {

/// Masks the passwords in a program's message: in URLs and DSNs, after `password=`, `"token":` and similar
/// keys, and after `Bearer`.
QString withPasswordsMasked(QString text);

} // namespace scoreline::inline server
