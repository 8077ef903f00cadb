#include "models/server/redis/cross_slot.h"

#include "models/server/redis/key_slots.h"

#include <QVariant>

namespace scoreline::inline server {
namespace {

constexpr const char* hasAnsweredCrossSlot = "hasAnsweredCrossSlot";

} // namespace

void noteIfCrossSlot(Client& client, const Reply& errorReply)
{
    if (errorReply.bytes.startsWith("CROSSSLOT ") || errorReply.bytes.startsWith("ERR CROSSSLOT ")) {
        client.setProperty(hasAnsweredCrossSlot, true);
    }
}

bool hasSlots(const Client& client)
{
    return client.server().isCluster || client.property(hasAnsweredCrossSlot).toBool();
}

bool areInDifferentSlots(const Client& client, const QByteArray& one, const QByteArray& other)
{
    if (client.server().isCluster) {
        return slotOf(one) != slotOf(other);
    }
    // A service may use its own hash function, so only a shared hash tag is sure to keep keys together.
    return hasSlots(client) && one != other &&
           (hashTagOf(one).isEmpty() || hashTagOf(one) != hashTagOf(other));
}

} // namespace scoreline::inline server
