#pragma once

#include "models/access/needs.h"

class QWidget;

namespace scoreline {

class Client;

/// Shows the least ACL rules for this connection's scope, to copy.
void showLeastRules(QWidget* parent, const Client& client, Use use);

} // namespace scoreline
