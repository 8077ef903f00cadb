#pragma once

// Which keys can share a command. A sharded service may say standalone and still answer CROSSSLOT.

#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// Called by the client, which then remembers the CROSSSLOT for its lifetime.
void noteIfCrossSlot(Client& client, const Reply& errorReply);

/// True for a cluster, and for any other server once it has answered CROSSSLOT.
bool hasSlots(const Client& client);

/// True if the two keys cannot share a command or script, as far as is known.
bool areInDifferentSlots(const Client& client, const QByteArray& one, const QByteArray& other);

} // namespace scoreline::inline server
