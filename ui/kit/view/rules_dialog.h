#pragma once

#include "models/server/acl/acl_requirements.h"
#include "models/server/redis/client.h"

class QWidget;

namespace scoreline::inline kit {

/// Shows the minimal ACL rules for this connection's scope, ready to copy.
void showMinimalRules(QWidget* parent, const Client& client, AccessLevel use);

} // namespace scoreline::inline kit
