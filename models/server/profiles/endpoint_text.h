#pragma once

#include "models/server/redis/endpoint.h"

namespace scoreline::inline server {

/// The command-line options that connect either program to this endpoint.
QStringList optionsFor(const Endpoint& endpoint);

/// "TLS", "TLS not verified", "SSH", "Sentinel": what the address alone does not show.
QStringList routeLabels(const Endpoint& endpoint);

} // namespace scoreline::inline server
