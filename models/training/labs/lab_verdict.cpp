#include "models/training/labs/lab_verdict.h"

#include "models/base/values/bytes.h"

namespace scoreline::training {

namespace {

Result<QByteArray> filled(const LabRun& run, const QByteArray& text)
{
    return expandPlaceholders(text, run.values(), run.session().clock);
}

QString shown(const QByteArray& value)
{
    return value.isEmpty() ? tr("nothing") : u'`' + previewText(value, 200) + u'`';
}

Task<QByteArray> readProbeValue(LabRun& run, LabProbe probe)
{
    if (probe.read.isEmpty()) {
        co_return filled(run, probe.value);
    }
    const Command command = co_await run.commandFrom(probe.read);
    const Reply reply = co_await run.session().client.call(command);
    co_return flatText(reply);
}

/// The first expectation that `found` does not meet, as text. Empty if it meets them all.
Task<QString> unmetExpectation(LabRun& run, LabCheck check, QByteArray found)
{
    const QByteArray is = co_await filled(run, check.is.value_or(""));
    const QByteArray part = co_await filled(run, check.contains.value_or(""));
    const QByteArray minimum = co_await filled(run, check.atLeast.value_or(""));
    const QByteArray maximum = co_await filled(run, check.atMost.value_or(""));
    const double number = parseScore(found).value_or(std::nan(""));
    const bool reachesMinimum = number >= parseScore(minimum).value_or(infiniteScore);
    const bool withinMaximum = number <= parseScore(maximum).value_or(-infiniteScore);
    if (check.is && !looselyEqual(found, is)) {
        co_return shown(is);
    }
    if (!found.contains(part)) {
        co_return tr("a value containing %1").arg(shown(part));
    }
    if (check.atLeast && !reachesMinimum) {
        co_return tr("at least %1").arg(shown(minimum));
    }
    co_return check.atMost && !withinMaximum ? tr("at most %1").arg(shown(maximum)) : QString();
}

Task<QString> differenceIn(LabRun& run, LabCheck check)
{
    const QByteArray found = co_await readProbeValue(run, check.probe);
    const QString wanted = co_await unmetExpectation(run, check, found);
    if (wanted.isEmpty()) {
        co_return QString();
    }
    const QString subject =
        check.about.isEmpty() ? u'`' + commandLineText(check.probe.read) + u'`' : check.about;
    const QByteArray advice = filled(run, check.advice.toUtf8()).value_or(check.advice.toUtf8());
    co_return tr("%1: found %2, expected %3. %4")
        .arg(subject, shown(found), wanted, QString::fromUtf8(advice))
        .trimmed();
}

Task<Done> evaluateAnswer(LabRun& run, LabQuestion question, QString answer, LabVerdict* verdict)
{
    if (answer.trimmed().isEmpty()) {
        verdict->needsAnswer = !question.isPrediction;
        co_return Done{};
    }
    QByteArray correctAnswer = question.answer.toUtf8();
    if (!question.probe.isEmpty()) {
        correctAnswer = co_await readProbeValue(run, question.probe);
    }
    const QByteArray given = answer.trimmed().toUtf8();
    const bool isRight = looselyEqual(given, correctAnswer);
    if (question.isPrediction) {
        verdict->remark =
            isRight ? tr("Your prediction was correct.")
                    : tr("You predicted %1, and it was %2.").arg(shown(given), shown(correctAnswer));
    } else if (!isRight) {
        verdict->differences.append(
            question.probe.isEmpty()
                ? tr("That answer is not correct. Try again.")
                : tr("You answered %1, but the server's result is different. Try again.").arg(shown(given)));
    }
    co_return Done{};
}

/// A missing result, a key of the wrong type or an error reply fails the check. Other errors abort it.
bool isDifference(const Error& error)
{
    return error.kind == ErrorKind::BadInput || error.kind == ErrorKind::WrongType ||
           error.kind == ErrorKind::ServerRefused;
}

Result<Done> noteProblem(LabVerdict& verdict, const Error& error)
{
    if (!isDifference(error)) {
        return fail(error);
    }
    verdict.differences.append(error.message());
    return Done{};
}

} // namespace

Task<LabVerdict> checkStep(LabRun& run, qsizetype step, QString answer)
{
    const LabStep& current = run.lab().steps.at(step);
    LabVerdict verdict;
    for (const LabCheck& check : current.checks) {
        const Result<QString> difference = co_await attempt(differenceIn(run, check));
        if (!difference) {
            co_await noteProblem(verdict, difference.error());
        } else if (!difference->isEmpty()) {
            verdict.differences.append(*difference);
        }
    }
    if (current.question && verdict.differences.isEmpty()) {
        const Result<Done> evaluated =
            co_await attempt(evaluateAnswer(run, *current.question, answer, &verdict));
        if (!evaluated) {
            co_await noteProblem(verdict, evaluated.error());
        }
    }
    verdict.differences.removeDuplicates();

    // A step that was done manually has no results for its lesson to quote.
    QString lesson = current.lesson;
    for (const QByteArray& name : placeholdersIn(lesson.toUtf8())) {
        const QByteArray placeholder = "${" + name + '}';
        lesson.replace(QString::fromUtf8(placeholder),
                       previewText(filled(run, placeholder).value_or("?"), 300));
    }
    verdict.remark = verdict.isPassed() ? (verdict.remark + u' ' + lesson).trimmed() : QString();
    co_return verdict;
}

} // namespace scoreline::training
