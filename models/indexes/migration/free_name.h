#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// One of the numbered names in key_versions.h.
using KeyNameFunction = QByteArray (*)(const QByteArray&, qint64);

/// The first numbered name, starting at `first`, that does not exist and is not in `avoided`.
Task<QByteArray> freeName(Session& session, QByteArray key, KeyNameFunction name, qint64 first,
                          QList<QByteArray> avoided);

} // namespace scoreline::indexes
