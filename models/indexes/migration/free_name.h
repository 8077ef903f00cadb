#pragma once

#include "models/keys/facts/safety.h"

namespace scoreline::indexes {

/// One of the numbered names in key_versions.h.
using Namer = QByteArray (*)(const QByteArray&, qint64);

/// The first name from the number `first` on that no key has, and that is not among `avoided`.
Task<QByteArray> freeName(Session& session, QByteArray key, Namer name, qint64 first,
                          QList<QByteArray> avoided);

} // namespace scoreline::indexes
