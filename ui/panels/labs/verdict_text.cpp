#include "ui/panels/labs/verdict_text.h"

#include "models/training/labs/lab_markup.h"

namespace scoreline::panels {

using namespace training;
using namespace workspace;

namespace {

constexpr qsizetype maxDifferencesShown = 3;

VerdictNote noteOfPass(const LabVerdict& verdict)
{
    if (verdict.isPredictionWrong) {
        return {Tone::Warning,
                QStringList{tr("**Not as you predicted.** %1").arg(verdict.prediction), verdict.lesson}};
    }
    return {Tone::Good, {tr("**✓ Passed.** %1 %2").arg(verdict.prediction, verdict.lesson).simplified()}};
}

} // namespace

VerdictNote verdictNoteOf(const LabStepper& stepper)
{
    const std::optional<LabVerdict>& verdict = stepper.verdict();
    if (!stepper.activity().isEmpty()) {
        return {Tone::Neutral, {stepper.activity()}};
    }
    if (const std::optional<Error>& problem = stepper.problem()) {
        const std::optional<LuaError> error = stepper.scriptError();
        return {Tone::Danger,
                {error ? tr("**Error in line %1:** %2").arg(error->line).arg(withoutMarkup(error->message))
                       : withoutMarkup(problem->message())}};
    }
    if (!verdict) {
        return {};
    }
    if (verdict->isPassed()) {
        return noteOfPass(*verdict);
    }
    if (!verdict->mistake.isEmpty()) {
        const QString ending =
            verdict->mustRestart && !stepper.hasRun() ? u' ' + tr("The keys have been put back.") : QString();
        return {Tone::Warning, {tr("**Not yet.** %1").arg(verdict->mistake + ending)}};
    }
    if (!verdict->differences.isEmpty()) {
        return {Tone::Warning,
                QStringList{tr("**Not yet.**")} + verdict->differences.mid(0, maxDifferencesShown)};
    }
    return {Tone::Neutral,
            {stepper.step().takesReplyAsAnswer() ? tr("That does not answer the question yet.")
                                                 : tr("That part is done. Now answer the question.")}};
}

} // namespace scoreline::panels
