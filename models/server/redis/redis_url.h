#pragma once

#include "models/server/redis/url_options.h"

namespace scoreline::inline server {

/// Reads a URL as it is pasted: perhaps in quotes, or after `REDIS_URL=` or `redis-cli -u`.
///
///     redis://[[user]:password@]host[:port][/database][?options]      rediss:// and tls:// for TLS
///     unix://[[user]:password@]/path[?options]                        also redis+socket://
///     redis+sentinel://[[user]:password@]host[:port][,…]/primary[/database][?options]
///
/// An unknown option is rejected by name. No error quotes any other part of the URL.
Result<UrlParts> readRedisUrl(const QString& url);

/// The same, but returns a login with a validated endpoint.
Result<Login> parseRedisUrl(const QString& url);

/// Whether the text starts with a scheme that only Redis and Valkey use.
bool hasRedisScheme(const QString& text);

/// For a server that Scoreline has started, whose user and password need no escaping.
QString urlWithPassword(const Login& login);

} // namespace scoreline::inline server
