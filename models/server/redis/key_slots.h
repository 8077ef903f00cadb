#pragma once

#include <QByteArray>

#include <optional>

namespace scoreline::inline server {

inline constexpr int slotCount = 16384;

/// The text between a key's first braces. Empty if the whole key decides its slot.
QByteArray hashTagOf(const QByteArray& key);

/// The cluster slot of a key, by its hash tag if it has one.
int slotOf(const QByteArray& key);

/// The name of a key that belongs to `owner`. It starts with the owner's name, so that an ACL prefix covers
/// it, and hashes to the owner's slot.
QByteArray companionKey(const QByteArray& owner, const QByteArray& purpose);

/// The owner for which companionKey() gives `key`, if there is one.
std::optional<QByteArray> ownerOfCompanion(const QByteArray& key, const QByteArray& purpose);

} // namespace scoreline::inline server
