#pragma once

#include <QByteArray>

namespace scoreline::inline base {

/// Matches as Redis does in SCAN and ACL patterns: `*`, `?`, `[a-z]`, `[^a]` and `\` escapes, on bytes.
bool globMatches(QByteArrayView glob, QByteArrayView bytes);

/// A glob that matches exactly these bytes.
QByteArray globForLiteral(const QByteArray& bytes);

} // namespace scoreline::inline base
