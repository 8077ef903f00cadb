#pragma once

// What Scoreline needs of the server's ACL: for each action, and for each use as a whole.

#include <QList>
#include <QString>

namespace scoreline::inline server {

/// What an action cannot do without, whatever the data. Records are left out: work on them counts denials.
struct Needs {
    /// As in an ACL rule: `zadd`.
    QList<QByteArray> commands;
    /// The open key first.
    QList<QByteArray> keys;
};

enum class Use { Inspect, Operate };

struct RuleGroup {
    /// `+zcard +zcount`
    QString rules;
    QString reason;
};

/// Every supported server accepts these.
QList<RuleGroup> neededRules(Use use, bool isCluster);
/// These reveal or change more than the scope, or only some servers know them.
QList<RuleGroup> optionalRules(Use use);
/// The command's name as an ACL rule has it: `memory|usage`.
QByteArray ruleNameOf(const QByteArray& commandName);

} // namespace scoreline::inline server
