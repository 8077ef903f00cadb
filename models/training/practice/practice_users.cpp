#include "models/training/practice/practice_users.h"

#include "models/base/values/bytes.h"
#include "models/server/programs/server_process.h"

namespace scoreline::training {
namespace {

constexpr int passwordBytes = 24;
constexpr const char* appUser = "atlasmart-app";
constexpr const char* adminUser = "academy-admin";

} // namespace

PracticeUsers::PracticeUsers()
    : m_appPassword(randomHex(passwordBytes)), m_adminPassword(randomHex(passwordBytes))
{
}

QStringList PracticeUsers::settings() const
{
    return {"user default off",
            aclUserLine(
                appUser, m_appPassword,
                "~atlasmart:* +@read +@write +@connection +@scripting +@transaction -@dangerous +time "
                "resetchannels &__keyspace@0__:atlasmart:* &__keyevent@0__:expired +subscribe +psubscribe "
                "+config|get +cluster|slots +cluster|keyslot +asking +monitor +client|list"),
            aclUserLine(adminUser, m_adminPassword, "~* &* +@all")};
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
