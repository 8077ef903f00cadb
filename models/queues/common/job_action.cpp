#include "models/queues/common/job_action.h"

#include "models/base/common.h"

namespace scoreline::queues {

QString titleOf(JobAction action)
{
    return QStringList{tr("Retry"), tr("Run now"), tr("Acknowledge"), tr("Claim"), tr("Remove")}.at(
        static_cast<qsizetype>(action));
}

} // namespace scoreline::queues
