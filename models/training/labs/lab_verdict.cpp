#include "models/training/labs/lab_verdict.h"

#include "models/base/values/bytes.h"

namespace scoreline::training {

namespace {

Result<QByteArray> filled(const LabRun& run, const QByteArray& text)
{
    return fillIn(text, run.values(), run.session().clock);
}

QString shown(const QByteArray& value)
{
    return value.isEmpty() ? tr("nothing") : u'`' + previewText(value, 200) + u'`';
}

Task<QByteArray> look(LabRun& run, LabProbe probe)
{
    if (probe.read.isEmpty()) {
        co_return filled(run, probe.value);
    }
    const Command command = co_await run.commandFrom(probe.read);
    const Reply reply = co_await run.session().client.call(command);
    co_return flatText(reply);
}

/// What the check wants and does not find. Empty if it finds all of it.
Task<QString> unmetPart(LabRun& run, LabCheck check, QByteArray found)
{
    const QByteArray is = co_await filled(run, check.is.value_or(""));
    const QByteArray part = co_await filled(run, check.contains.value_or(""));
    const QByteArray least = co_await filled(run, check.atLeast.value_or(""));
    const QByteArray most = co_await filled(run, check.atMost.value_or(""));
    const double number = parseScore(found).value_or(std::nan(""));
    const bool reachesLeast = number >= parseScore(least).value_or(infiniteScore);
    const bool keepsMost = number <= parseScore(most).value_or(-infiniteScore);
    if (check.is && !saysTheSame(found, is)) {
        co_return shown(is);
    }
    if (!found.contains(part)) {
        co_return tr("something with %1").arg(shown(part));
    }
    if (check.atLeast && !reachesLeast) {
        co_return tr("at least %1").arg(shown(least));
    }
    co_return check.atMost && !keepsMost ? tr("at most %1").arg(shown(most)) : QString();
}

Task<QString> differenceIn(LabRun& run, LabCheck check)
{
    const QByteArray found = co_await look(run, check.probe);
    const QString wanted = co_await unmetPart(run, check, found);
    if (wanted.isEmpty()) {
        co_return QString();
    }
    const QString subject = check.about.isEmpty() ? u'`' + lineOf(check.probe.read) + u'`' : check.about;
    co_return tr("%1: found %2, expected %3. %4").arg(subject, shown(found), wanted, check.advice).trimmed();
}

Task<Done> judgeAnswer(LabRun& run, LabQuestion question, QString answer, LabVerdict* verdict)
{
    if (answer.trimmed().isEmpty()) {
        verdict->needsAnswer = !question.isPrediction;
        co_return Done{};
    }
    QByteArray truth = question.answer.toUtf8();
    if (!question.probe.isEmpty()) {
        truth = co_await look(run, question.probe);
    }
    const QByteArray given = answer.trimmed().toUtf8();
    const bool isRight = saysTheSame(given, truth);
    if (question.isPrediction) {
        verdict->remark = isRight ? tr("You predicted it.")
                                  : tr("You predicted %1, and it was %2.").arg(shown(given), shown(truth));
    } else if (!isRight) {
        verdict->differences.append(
            question.probe.isEmpty()
                ? tr("That is not the answer. Try again.")
                : tr("You answered %1, but the server says otherwise. Look again.").arg(shown(given)));
    }
    co_return Done{};
}

/// A result that is not there yet, or a key of the wrong type, is a difference. The rest is trouble.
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
        const Result<Done> judged = co_await attempt(judgeAnswer(run, *current.question, answer, &verdict));
        if (!judged) {
            co_await noteProblem(verdict, judged.error());
        }
    }
    verdict.differences.removeDuplicates();

    // A step that was done by hand has no results for its lesson to quote.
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
