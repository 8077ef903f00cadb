#include "models/keys/session/session.h"

namespace scoreline::inline keys {

std::unique_ptr<Session> Session::openAnother(const QByteArray& clientName)
{
    Login login = client.login();
    login.clientName = clientName;
    auto other = std::make_unique<Session>(login, client.policy(), patterns);
    Session& twin = *other;
    twin.client.shareBudgetWith(client);
    twin.clock.copyFrom(clock);
    QObject::connect(&clock, &Clock::changed, &twin.clock, [this, &twin] { twin.clock.copyFrom(clock); });
    QObject::connect(&client, &Client::policyChanged, &twin.client,
                     [this, &twin] { twin.client.setReadOnly(client.policy().readOnly); });
    QObject::connect(&twin.client.log(), &CommandLog::recorded, &client.log(), &CommandLog::recorded);
    QObject::connect(&twin.client, &Client::denied, &client, &Client::denied);
    QObject::connect(&permissions, &Permissions::forgotten, &twin.permissions, &Permissions::forget);
    return other;
}

} // namespace scoreline::inline keys
