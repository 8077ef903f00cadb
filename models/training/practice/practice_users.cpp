#include "models/training/practice/practice_users.h"

#include "models/base/values/bytes.h"

#include <QCryptographicHash>

namespace scoreline::training {
namespace {

constexpr int passwordBytes = 24;
constexpr const char* appUser = "atlasmart-app";
constexpr const char* adminUser = "academy-admin";

QString userLine(const QString& name, const QByteArray& password, const QString& rules)
{
    const QByteArray hash = QCryptographicHash::hash(password, QCryptographicHash::Sha256).toHex();
    return QStringLiteral("user %1 on #%2 %3").arg(name, QString::fromLatin1(hash), rules);
}

} // namespace

PracticeUsers::PracticeUsers()
    : m_appPassword(randomHex(passwordBytes)), m_adminPassword(randomHex(passwordBytes))
{
}

QStringList PracticeUsers::settings() const
{
    return {
        "user default off",
        userLine(appUser, m_appPassword,
                 "~atlasmart:* +@read +@write +@connection +@scripting +@transaction -@dangerous +time "
                 "resetchannels &__keyspace@0__:atlasmart:* &__keyevent@0__:expired +subscribe +psubscribe "
                 "+config|get +cluster|slots +cluster|keyslot +asking"),
        userLine(adminUser, m_adminPassword, "~* &* +@all")};
}

Login PracticeUsers::appLogin(int port) const
{
    return {.endpoint = {.port = port, .user = appUser}, .password = m_appPassword};
}

Login PracticeUsers::adminLogin(int port) const
{
    return {.endpoint = {.port = port, .user = adminUser}, .password = m_adminPassword};
}

} // namespace scoreline::training
