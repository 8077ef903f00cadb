#pragma once

// The names that a migration gives. Each keeps the key's cluster slot and ACL prefix.

#include <QByteArray>

namespace scoreline::indexes {

QByteArray versionedKey(const QByteArray& key, qint64 version);
/// Where a cutover puts the old set.
QByteArray keptKey(const QByteArray& key, qint64 number);
/// Where a rollback puts the new set.
QByteArray rolledBackKey(const QByteArray& key, qint64 number);
/// The hash that tells of the key's latest cutover or rollback.
QByteArray swapNoteKey(const QByteArray& key);

/// The key from which one of the names above was made, or one such as `orders:v2`. Else the key itself.
QByteArray originalOf(const QByteArray& key);

} // namespace scoreline::indexes
