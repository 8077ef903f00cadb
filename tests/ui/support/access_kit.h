#pragma once

#include "tests/ui/support/window_driver.h"
#include "ui/shell/workspace/workspace_widget.h"
#include "ui/views/view_registry.h"

namespace scoreline::access {

using namespace shell;

inline constexpr const char* readerRules = "+@read +@connection -@dangerous";

/// How often the ACL denied each command, key or channel.
inline QMap<QString, qint64> aclDenialsOn(TestServer& server)
{
    QMap<QString, qint64> counts;
    for (const Reply& entry : server.run("ACL", "LOG", 128).items) {
        counts[QString::fromUtf8(entry.field("object").bytes)] += entry.field("count").integer;
    }
    return counts;
}

/// Shows the view, and waits until it has finished reading.
inline bool visit(WindowDriver& user, const QString& view)
{
    if (!waitUntil([&] {
            return user.shows("views") || user.shows("notifyMe") || user.shows("findInQueues") ||
                   user.shows("findUser");
        })) {
        return false;
    }
    user.window().findChild<WorkspaceWidget*>()->showView(view);
    return waitUntil([&] { return user.window().isSettled() && !user.text("banner").startsWith("Reading"); });
}

} // namespace scoreline::access
