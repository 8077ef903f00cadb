#include "models/server/redis/policy.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/server/redis/replayed_moment.h"

#include <algorithm>

namespace scoreline::inline server {

bool Policy::covers(const QByteArray& key) const
{
    return scope.isEmpty() ||
           std::ranges::any_of(scope, [&](const QByteArray& glob) { return globMatches(glob, key); });
}

Result<Done> Policy::checkWritable() const
{
    if (recording) {
        return fail(ErrorKind::ReadOnly, tr("A recording is read-only."),
                    tr("Connect to a server to write."));
    }
    if (isReplica) {
        return fail(ErrorKind::ReadOnly, tr("This server is a read-only replica."),
                    tr("Connect to its primary to write."));
    }
    if (readOnly) {
        return fail(ErrorKind::ReadOnly, tr("This connection is read-only."),
                    tr("Allow writes for it first."));
    }
    return Done{};
}

Result<Done> Policy::check(const Command& command) const
{
    if (!allowsWrites() && command.isWrite()) {
        return checkWritable();
    }
    if (const Result<Done> known = recording ? recording->check(command) : Done{};
        !known || scope.isEmpty()) {
        return known;
    }
    const std::optional<QList<QByteArray>> keys = command.keys();
    if (!keys) {
        return fail(
            ErrorKind::OutOfScope,
            tr("%1 could access keys outside the scope %2.").arg(previewText(command.name()), scopeText()),
            tr("Use a connection without a key scope."));
    }
    for (const QByteArray& key : *keys) {
        if (!covers(key)) {
            return fail(ErrorKind::OutOfScope,
                        tr("%1 is outside this connection's scope, %2.").arg(previewText(key), scopeText()),
                        tr("Widen the scope to use it."));
        }
    }
    return Done{};
}

Result<Policy> Policy::narrowedBy(const Policy& other) const
{
    for (const QByteArray& glob : other.scope) {
        if (!scope.contains(glob) && !covers(glob)) {
            return fail(
                ErrorKind::OutOfScope,
                tr("%1 matches keys outside the profile's scope, %2.").arg(previewText(glob), scopeText()),
                tr("Give a glob within it, or edit the profile."));
        }
    }
    return Policy{readOnly || other.readOnly, other.scope.isEmpty() ? scope : other.scope, false, recording};
}

QString Policy::scopeText() const
{
    return scope.isEmpty() ? QStringLiteral("*") : displayText(scope.join(", "));
}

} // namespace scoreline::inline server
