#pragma once

// The ACL permissions that Scoreline needs, for each action and for each access level.

#include <QList>
#include <QString>

namespace scoreline::inline server {

/// What an action always needs, whatever the data. Records are left out: work on them counts its denials.
struct AclRequirements {
    /// As in an ACL rule: `zadd`.
    QList<QByteArray> commands;
    /// The open key first.
    QList<QByteArray> keys;
};

enum class AccessLevel { Inspect, Operate };

struct RuleGroup {
    /// `+zcard +zcount`
    QString rules;
    QString reason;
};

/// Every supported server accepts these.
QList<RuleGroup> neededRules(AccessLevel use, bool isCluster);
/// These reveal or change things outside the scope, or only some servers support them.
QList<RuleGroup> optionalRules(AccessLevel use);
/// The command's name as an ACL rule has it: `memory|usage`.
QByteArray ruleNameOf(const QByteArray& commandName);

} // namespace scoreline::inline server
