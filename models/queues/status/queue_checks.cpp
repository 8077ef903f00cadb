#include "models/queues/status/queue_checks.h"

namespace scoreline::queues {
namespace {

/// For a library that has no remedy of its own.
QString generalRemedy(const QString& cause)
{
    const QHash<QString, QString> remedies{
        {"no-worker", tr("Check that workers are running for this queue, and that it is not paused.")},
        {"idle-workers", tr("Restart the workers, and check their logs.")},
        {"hung-jobs", tr("Find out what these jobs wait for, and give them a timeout.")},
        {"backlog", tr("Add workers if they cannot keep up.")},
        {"starved", tr("Give these jobs a worker of their own.")},
        {"lease-expired", tr("Start one of the library's workers to handle them. Find out why the previous "
                             "one stopped.")},
        {"failing", tr("Fix the error, then retry the jobs.")},
        {"retry-flood", tr("Fix the error, and lengthen the backoff.")},
        {"never-trimmed", tr("Set the library to remove finished jobs.")}};
    return remedies.value(cause);
}

} // namespace

void examineQueue(QueueEvidence& evidence)
{
    QueueStatus& status = evidence.status;
    status.isGuess = evidence.queue.isGuess;
    const ProgressVerdict progress = checkProgress(evidence);
    if (progress.problem) {
        status.problems << *progress.problem;
    }
    status.recheckAfter = std::max(status.recheckAfter, progress.recheckAfter);
    status.problems << evidence.libraryProblems << checkJobs(evidence);
    for (QueueProblem& problem : status.problems) {
        if (problem.remedy.isEmpty()) {
            problem.remedy = evidence.queue.library->remedyFor(problem.cause, evidence.queue.address);
        }
        if (problem.remedy.isEmpty()) {
            problem.remedy = generalRemedy(problem.cause);
        }
        if (evidence.queue.isGuess) {
            if (problem.isOverdue && problem.cause == "no-worker") {
                problem.cause = "overdue";
                evidence.cannotTell("no-worker", tr("whether it needs a worker"),
                                    Error{ErrorKind::BadInput, tr("its role is a guess."), {}});
                problem.remedy += u' ' + tr("If it is not a queue, give the key its real role.");
            }
            problem.severity = std::min(problem.severity, Severity::Warning);
            problem.explanation =
                (problem.explanation + u' ' + tr("Only its name suggests that it is a queue.")).trimmed();
            problem.evidence.append(
                {tr("Treated as"), tr("%1, guessed from its name").arg(roleText(Role::Queue))});
        }
    }
    std::ranges::stable_sort(status.problems, std::greater(), &QueueProblem::severity);
}

} // namespace scoreline::queues
