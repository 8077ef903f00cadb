#include "models/server/profiles/endpoint_text.h"

namespace scoreline::inline server {

QStringList optionsFor(const Endpoint& endpoint)
{
    QStringList words;
    const auto add = [&](const char* option, const QString& value) {
        if (!value.isEmpty()) {
            words << option << value;
        }
    };
    if (endpoint.socketPath.isEmpty()) {
        words << "-h" << endpoint.host << "-p" << QString::number(endpoint.port);
    }
    add("-s", endpoint.socketPath);
    add("-n", endpoint.database != 0 ? QString::number(endpoint.database) : QString());
    add("--user", endpoint.user);
    if (endpoint.tls) {
        words << "--tls";
        add("--cacert", endpoint.tls->caFile);
        add("--cert", endpoint.tls->certificateFile);
        add("--key", endpoint.tls->keyFile);
        add("--sni", endpoint.tls->serverName);
        if (!endpoint.tls->verifies) {
            words << "--insecure";
        }
    }
    add("--ssh", endpoint.sshDestination);
    if (endpoint.sentinel) {
        add("--sentinel", endpoint.sentinel->primaryName);
        add("--sentinel-user", endpoint.sentinel->user);
    }
    for (const AddressMapping& mapping : endpoint.addressMap) {
        add("--map", mapping.text());
    }
    return words;
}

QStringList routeLabels(const Endpoint& endpoint)
{
    QStringList words;
    if (endpoint.tls) {
        words.append(endpoint.tls->verifies ? tr("TLS") : tr("TLS not verified"));
    }
    if (!endpoint.sshDestination.isEmpty()) {
        words.append(tr("SSH"));
    }
    if (endpoint.sentinel) {
        words.append(tr("Sentinel"));
    }
    return words;
}

} // namespace scoreline::inline server
