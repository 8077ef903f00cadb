#include "models/server/session/known_servers.h"

#include "models/base/store/sql_steps.h"

#include <algorithm>

namespace scoreline::inline server {
namespace {

struct KnownServer {
    QString address;
    QString name;
    ServerFingerprint fingerprint;
};

/// The one that was seen last comes first.
QList<KnownServer> candidatesFor(SqlSteps& steps, const ServerAtAddress& server)
{
    QList<KnownServer> known;
    steps.run("SELECT address, name, fingerprint FROM servers WHERE address = ? OR ? ORDER BY turn DESC",
              {server.address, server.isKnownAcrossAddresses ? 1 : 0}, [&](const QVariantList& row) {
                  known.append(
                      {row[0].toString(), row[1].toString(), ServerFingerprint::fromText(row[2].toString())});
              });
    return known;
}

QString nameAmong(const QList<KnownServer>& known, const ServerAtAddress& server)
{
    const auto isSurelyIt = [&](const KnownServer& one) {
        return isSurelySameServer(one.fingerprint, server.fingerprint);
    };
    const auto isHere = [&](const KnownServer& one) { return one.address == server.address; };
    const auto mayBeIt = [&](const KnownServer& one) {
        return isHere(one) && !isAnotherServer(one.fingerprint, server.fingerprint);
    };
    auto found = std::ranges::find_if(known, isSurelyIt);
    if (found == known.end()) {
        found = std::ranges::find_if(known, mayBeIt);
    }
    if (found != known.end()) {
        return found->name;
    }
    const auto earlier = std::ranges::count_if(known, isHere);
    return earlier == 0 ? server.address : server.address + " #" + QString::number(earlier + 1);
}

} // namespace

QString knownServersTable()
{
    return QStringLiteral("CREATE TABLE servers (address TEXT NOT NULL, name TEXT NOT NULL,"
                          " fingerprint TEXT NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (address, name))"
                          " WITHOUT ROWID");
}

Result<QString> findServerName(Sql& sql, const ServerAtAddress& server)
{
    SqlSteps steps(sql);
    const QString name = nameAmong(candidatesFor(steps, server), server);
    return steps.outcome.map([&](Done) { return name; });
}

Result<QString> noteServer(Sql& sql, const ServerAtAddress& server)
{
    SqlSteps steps(sql);
    const QList<KnownServer> known = candidatesFor(steps, server);
    const QString name = nameAmong(known, server);
    const bool isNoted = !known.isEmpty() && known.first().address == server.address &&
                         known.first().name == name &&
                         (server.fingerprint.isEmpty() || known.first().fingerprint == server.fingerprint);
    if (!isNoted) {
        steps.run("INSERT INTO servers VALUES (?, ?, ?, (SELECT coalesce(max(turn), 0) + 1 FROM servers))"
                  " ON CONFLICT (address, name) DO UPDATE SET turn = excluded.turn,"
                  " fingerprint = coalesce(nullif(excluded.fingerprint, ''), fingerprint)",
                  {server.address, name, server.fingerprint.text()});
    }
    return steps.outcome.map([&](Done) { return name; });
}

} // namespace scoreline::inline server
