#include "app/cli/acl_command.h"

#include "models/server/acl/minimal_rules.h"

#include <QJsonArray>

namespace scoreline::app {
namespace {

QJsonArray jsonOf(const QList<RuleGroup>& groups)
{
    return mappedTo<QJsonArray>(groups, [](const RuleGroup& group) {
        return QJsonObject{{"rules", group.rules}, {"reason", group.reason}};
    });
}

Task<Outcome> acl(Invocation& call)
{
    const QString use = call.arguments.text("--for");
    if (use != "inspect" && use != "operate") {
        co_return fail(ErrorKind::BadInput, tr("--for must be inspect or operate."));
    }
    const Client& client = call.session.client;
    if (client.policy().scope.contains(QByteArray())) {
        co_return fail(ErrorKind::BadInput, tr("--scope is empty."), tr("Give a glob, such as shop:*."));
    }
    const MinimalRules least =
        minimalRules({.use = use == "inspect" ? AccessLevel::Inspect : AccessLevel::Operate,
                      .scope = client.policy().scope,
                      .database = client.endpoint().database,
                      .isCluster = call.arguments.has("--cluster")});
    Outcome outcome;
    outcome.json = {{"rules", least.line()},
                    {"reasons", jsonOf(least.needed)},
                    {"optional", jsonOf(least.optional)},
                    {"notes", QJsonArray::fromStringList(least.notes)}};
    outcome.text = least.line() + "\n\n" + least.explanation().trimmed() + u'\n';
    co_return outcome;
}

} // namespace

QList<CliCommand> aclCommands()
{
    return {{{"acl",
              tr("Print the minimal ACL rules for the keys in --scope, without connecting"),
              {{"--for", "USE", tr("inspect or operate"), Parameter::Kind::Required},
               {"--cluster", {}, tr("Add the rules that Redis Cluster needs"), Parameter::Kind::Flag}}},
             acl}};
}

} // namespace scoreline::app
