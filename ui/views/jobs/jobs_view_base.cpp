#include "ui/views/jobs/jobs_view_base.h"

namespace scoreline::views {

void JobsViewBase::report(const QString& done, const BatchOutcome& ending, const Action& action)
{
    const std::optional<Error> problem = ending.problem();
    notice().showMessage(problem ? Tone::Warning : Tone::Good, done, problem ? problem->message() : QString(),
                         action);
}

} // namespace scoreline::views
