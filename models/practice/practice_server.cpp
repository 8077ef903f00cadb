#include "models/practice/practice_server.h"

#include "models/core/bytes.h"
#include "models/store/locations.h"

#include <QCryptographicHash>

namespace scoreline {
namespace {

constexpr int passwordBytes = 24;
constexpr const char* appUser = "atlasmart-app";
constexpr const char* adminUser = "academy-admin";

/// Only the password's hash reaches the settings file.
QString userLine(const QString& name, const QByteArray& password, const QString& rules)
{
    const QByteArray hash = QCryptographicHash::hash(password, QCryptographicHash::Sha256).toHex();
    return QStringLiteral("user %1 on #%2 %3").arg(name, QString::fromLatin1(hash), rules);
}

} // namespace

PracticeServer::PracticeServer()
    : m_appPassword(randomHex(passwordBytes)), m_adminPassword(randomHex(passwordBytes)),
      m_process(
          {"appendonly yes", "appendfsync everysec", "save 300 100", "notify-keyspace-events KEx",
           "user default off",
           userLine(
               appUser, m_appPassword,
               "~atlasmart:* +@read +@write +@connection +@scripting +@transaction -@dangerous +time "
               "resetchannels &__keyspace@0__:atlasmart:* &__keyevent@0__:expired +subscribe +psubscribe "
               "+config|get"),
           userLine(adminUser, m_adminPassword, "~* &* +@all")},
          dataPath("practice"))
{
}

Login PracticeServer::appLogin() const
{
    return {.endpoint = {.port = m_process.port(), .user = appUser}, .password = m_appPassword};
}

Login PracticeServer::adminLogin() const
{
    return {.endpoint = {.port = m_process.port(), .user = adminUser}, .password = m_adminPassword};
}

} // namespace scoreline
