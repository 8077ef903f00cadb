#pragma once

#include "models/base/error.h"
#include "models/server/acl/acl_requirements.h"

namespace scoreline::inline server {

struct RuleRequest {
    AccessLevel use = AccessLevel::Inspect;
    /// Empty means every key.
    QList<QByteArray> scope;
    int database = 0;
    bool isCluster = false;
};

/// The minimal ACL rules for an access level.
struct MinimalRules {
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

MinimalRules minimalRules(const RuleRequest& request);

/// The glob in a form that an ACL rule accepts. A space or unprintable byte becomes a character class.
QByteArray globForAcl(const QByteArray& glob);

} // namespace scoreline::inline server
