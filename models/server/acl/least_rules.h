#pragma once

#include "models/base/error.h"
#include "models/server/acl/acl_rules.h"

#include <QStringList>

namespace scoreline::inline server {

struct RuleRequest {
    Use use = Use::Inspect;
    /// Empty means every key.
    QList<QByteArray> scope;
    int database = 0;
    bool isCluster = false;
};

/// The least ACL rules for a use.
struct LeastRules {
    /// The rules with spaces between them. No rule holds a space or a control character.
    [[nodiscard]] QString line() const { return rules.join(u' '); }
    /// For redis-cli's prompt. It leaves the user's password as it is.
    [[nodiscard]] QString command(const QString& user) const;
    /// What each rule is for, the optional rules and the notes, as lines.
    [[nodiscard]] QString explanation() const;

    QStringList rules;
    QList<RuleGroup> needed;
    QList<RuleGroup> optional;
    QStringList notes;
};

LeastRules leastRules(const RuleRequest& request);

/// The glob as an ACL can hold it. A space or an unprintable byte becomes a class that covers it.
QByteArray globForAcl(const QByteArray& glob);

} // namespace scoreline::inline server
