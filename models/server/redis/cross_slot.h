#pragma once

// Which keys one command may hold. A sharded service can call itself standalone and still answer CROSSSLOT.

#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// The client's own part: it remembers a CROSSSLOT for as long as it lives.
void noteIfCrossSlot(Client& client, const Reply& errorReply);

/// True for a cluster, and for any other server once it has answered CROSSSLOT.
bool hasSlots(const Client& client);

/// True if one command or script cannot hold both keys, as far as is known by now.
bool areInDifferentSlots(const Client& client, const QByteArray& one, const QByteArray& other);

} // namespace scoreline::inline server
