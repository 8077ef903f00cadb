#pragma once

// The key names that a migration generates. Each keeps the key's cluster slot and ACL prefix.

#include <QByteArray>

namespace scoreline::indexes {

QByteArray versionedKey(const QByteArray& key, qint64 version);
/// Where a cutover puts the old set.
QByteArray keptKey(const QByteArray& key, qint64 number);
/// Where a rollback puts the new set.
QByteArray rolledBackKey(const QByteArray& key, qint64 number);
/// The hash that records the key's latest cutover or rollback.
QByteArray swapMarkerKey(const QByteArray& key);

/// The base key of one of the names above, or of a name such as `orders:v2`. Otherwise the key itself.
QByteArray originalOf(const QByteArray& key);

} // namespace scoreline::indexes
