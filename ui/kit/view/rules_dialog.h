#pragma once

#include "models/server/acl/acl_rules.h"

class QWidget;

namespace scoreline::inline server {
class Client;
} // namespace scoreline::inline server

namespace scoreline::inline kit {

/// Shows the least ACL rules for this connection's scope, to copy.
void showLeastRules(QWidget* parent, const Client& client, Use use);

} // namespace scoreline::inline kit
