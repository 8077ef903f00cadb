#include "models/server/redis/key_slots.h"

namespace scoreline::inline server {
namespace {

/// CRC-16/XMODEM, which the cluster specification prescribes. Qt's qChecksum has only other variants.
unsigned crc16(QByteArrayView bytes, unsigned crc = 0)
{
    for (const char byte : bytes) {
        crc ^= static_cast<unsigned>(static_cast<unsigned char>(byte)) << 8U;
        for (int bit = 0; bit < 8; ++bit) {
            crc = ((crc << 1U) ^ ((crc & 0x8000U) != 0 ? 0x1021U : 0U)) & 0xFFFFU;
        }
    }
    return crc;
}

} // namespace

QByteArray hashTagOf(const QByteArray& key)
{
    const qsizetype open = key.indexOf('{');
    const qsizetype close = open < 0 ? -1 : key.indexOf('}', open);
    return close < 0 ? QByteArray() : key.mid(open + 1, close - open - 1);
}

int slotOf(const QByteArray& key)
{
    const QByteArray tag = hashTagOf(key);
    return static_cast<int>(crc16(tag.isEmpty() ? key : tag) % unsigned{slotCount});
}

QByteArray companionKey(const QByteArray& owner, const QByteArray& purpose)
{
    QByteArray stem = owner + ':' + purpose;
    if (!hashTagOf(owner).isEmpty()) {
        return stem;
    }
    if (!owner.isEmpty() && !owner.contains('{') && !owner.contains('}')) {
        return stem + ":{" + owner + '}';
    }
    // Stray braces cannot go inside a tag, so try suffixes until the whole name hashes to the slot.
    const unsigned slot = crc16(owner) % unsigned{slotCount};
    const unsigned stemCrc = crc16(stem + ':');
    qint64 suffix = 0;
    while (crc16(QByteArray::number(suffix), stemCrc) % unsigned{slotCount} != slot) {
        ++suffix;
    }
    return stem + ':' + QByteArray::number(suffix);
}

std::optional<QByteArray> ownerOfCompanion(const QByteArray& key, const QByteArray& purpose)
{
    const QByteArray marker = ':' + purpose;
    for (qsizetype at = key.indexOf(marker); at >= 0; at = key.indexOf(marker, at + 1)) {
        const QByteArray owner = key.left(at);
        if (slotOf(owner) == slotOf(key) && companionKey(owner, purpose) == key) {
            return owner;
        }
    }
    return std::nullopt;
}

} // namespace scoreline::inline server
