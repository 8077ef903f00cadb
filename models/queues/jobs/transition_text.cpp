#include "models/queues/jobs/transition_text.h"

#include "models/base/common.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

namespace scoreline::queues {
namespace {

QString enqueuedText(const Reply& reply)
{
    const qint64 added =
        std::ranges::count_if(reply.items, [](const Reply& job) { return job.at(0).integer == 1; });
    return added == reply.size()
               ? tr("enqueued %1").arg(jobsText(added))
               : tr("enqueued %1, skipped %2").arg(jobsText(added), countText(reply.size() - added));
}

QString claimedText(const Reply& reply)
{
    if (reply.size() == 0) {
        return tr("no job was claimed");
    }
    return tr("claimed %1")
        .arg(reply.size() == 1 ? previewText(reply.at(0).at(0).bytes, 40) : jobsText(reply.size()));
}

} // namespace

QString transitionReplyText(const Command& call, const Reply& reply)
{
    // The reply about one claim has at most this many items.
    constexpr qsizetype itemsOfOneClaim = 4;
    const QString name = call.script()->name().section(u'/', 1);
    if (name == "enqueue") {
        return enqueuedText(reply);
    }
    if (name == "claim") {
        return claimedText(reply);
    }
    if (name == "recover") {
        return tr("%1 scheduled again, %2 dead")
            .arg(jobsText(reply.at(0).integer), countText(reply.at(1).integer));
    }
    if (QStringList{"complete", "fail", "extend", "release"}.contains(name) &&
        reply.size() <= itemsOfOneClaim) {
        return reply.at(0).integer == 1
                   ? tr("accepted, the job is %1").arg(previewText(reply.at(1).bytes, 20))
                   : tr("refused, the token is stale");
    }
    return {};
}

} // namespace scoreline::queues
