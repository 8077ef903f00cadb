#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/hot_keys/slot_load.h"
#include "models/health/report/measures.h"
#include "models/server/redis/key_slots.h"

namespace scoreline::health::measures {
namespace {

QString setting(const ServerEvidence& server, const char* name)
{
    return valueOrErrorText(server.value(name), [](const QByteArray& value) { return previewText(value); });
}

QString replicationText(const ServerEvidence& server)
{
    return valueOrErrorText(server.value("role"), [&](const QByteArray& role) {
        if (role != "master") {
            return tr("a replica; the link to its primary is %1").arg(setting(server, "master_link_status"));
        }
        return countText(server.value("connected_slaves").value_or(QByteArray()).toLongLong(),
                         tr("a primary with %1 replica"), tr("a primary with %1 replicas"));
    });
}

QString layoutText(const ReportEvidence& evidence)
{
    const ServerIdentity& identity = evidence.identity;
    if (identity.isCluster) {
        return identity.knowsAllPrimaries
                   ? countText(identity.primaries.size(), tr("a cluster with %1 primary"),
                               tr("a cluster of %1 primaries"))
                   : tr("a cluster whose nodes this user is not allowed to list");
    }
    if (const std::optional<SentinelSettings>& sentinel = evidence.endpoint.sentinel) {
        return tr("the primary %1, found through Sentinel").arg(previewText(sentinel->primaryName.toUtf8()));
    }
    return identity.isReplica ? tr("a replica, so what is read here may lag behind")
                              : tr("a standalone primary");
}

QString linkText(const Endpoint& endpoint)
{
    QString link = endpoint.socketPath.isEmpty() ? tr("plain TCP, not encrypted")
                                                 : tr("a local Unix socket, with no network traffic");
    if (const std::optional<TlsSettings>& tls = endpoint.tls) {
        link = tls->verifies ? tr("TLS, with the server's certificate verified")
                             : tr("TLS, but the server's certificate is not verified");
        if (!tls->certificateFile.isEmpty()) {
            link += tr("; a client certificate is offered");
        }
    }
    return endpoint.sshDestination.isEmpty()
               ? link
               : tr("an SSH tunnel to %1, then %2").arg(previewText(endpoint.sshDestination.toUtf8()), link);
}

} // namespace

Facts reliability(const ReportEvidence& evidence)
{
    const ServerEvidence& server = evidence.server;
    const Result<bool> appends = server.hasAppendOnlyFile();
    Facts found{{tr("Append-only file"),
                 valueOrErrorText(appends, [](bool isOn) { return isOn ? tr("on") : tr("off"); })}};
    if (appends.value_or(false)) {
        found.append({tr("Synced"), setting(server, "appendfsync")});
    }
    found.append({tr("Snapshots"), valueOrErrorText(server.value("save"), [](const QByteArray& rules) {
                      return rules.isEmpty() ? tr("off") : "save " + previewText(rules);
                  })});
    if (server.value("rdb_last_bgsave_status") == QByteArray("err") ||
        server.value("aof_last_write_status") == QByteArray("err")) {
        found.append({tr("Last write to disk"), tr("failed")});
    }
    return found + Facts{{tr("Replication"), replicationText(server)},
                         {tr("Eviction"), setting(server, "maxmemory_policy")}};
}

Facts topology(const ReportEvidence& evidence)
{
    const KeyFacts& facts = evidence.key.facts;
    const QByteArray tag = hashTagOf(facts.key);
    Facts found{{tr("Server"), layoutText(evidence)}};
    if (evidence.node && (evidence.identity.isCluster || evidence.endpoint.sentinel)) {
        found.append({tr("Its node"), evidence.node->text()});
    }
    const QList<RelatedKey> relatedKeys = relatedKeysOf(facts);
    return found + Facts{{tr("Slot"), QString::number(slotOf(facts.key))},
                         {tr("Hash tag"), tag.isEmpty() ? tr("none") : previewText(tag)},
                         {tr("Keys used with it"), relatedKeysText(relatedKeys)}};
}

Facts security(const ReportEvidence& evidence)
{
    // A server that was built without TLS has no such setting.
    const ServerEvidence& server = evidence.server;
    const Result<QByteArray> tlsPort =
        server.configProblem ? server.value("tls_port") : server.values.value("tls_port");
    Facts found{{tr("This connection"), linkText(evidence.endpoint)},
                {tr("Server's TLS"), valueOrErrorText(tlsPort,
                                                      [](const QByteArray& port) {
                                                          return port.toInt() > 0
                                                                     ? tr("on port %1").arg(port.toInt())
                                                                     : tr("off");
                                                      })},
                {tr("User"), (evidence.hasPassword ? tr("%1, with a password") : tr("%1, without a password"))
                                 .arg(evidence.endpoint.userName())}};
    for (const auto& [label, isAllowed] : evidence.permissionChecks) {
        if (!isAllowed) {
            found.append({tr("Its ACL"),
                          tr("could not be read. This requires Redis 7 and the ACL rule +acl|dryrun.")});
            break;
        }
        found.append({label, *isAllowed ? tr("yes") : tr("no")});
    }
    return found + Facts{{tr("Scoreline's scope"), evidence.policy.scopeText()}};
}

} // namespace scoreline::health::measures
