#include "models/training/labs/lab_verdict.h"

#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/keys/console/range_query.h"
#include "models/keys/console/usual_mistakes.h"
#include "models/training/labs/lab_markup.h"
#include "models/training/labs/lab_operation.h"

namespace scoreline::training {

namespace {

Result<QByteArray> filled(const LabRun& run, const QByteArray& text)
{
    return expandPlaceholders(text, run.values(), run.session().clock);
}

/// A step that was done by hand has no results for its texts to quote.
QString filledText(const LabRun& run, QString text)
{
    for (const QByteArray& name : placeholdersIn(text.toUtf8())) {
        const QByteArray placeholder = "${" + name + '}';
        text.replace(QString::fromUtf8(placeholder),
                     withoutMarkup(previewText(filled(run, placeholder).value_or("?"), 2000)));
    }
    return text;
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
    if (check.is &&
        !(check.ignoresCase ? looselyEqual(found.toLower(), is.toLower()) : looselyEqual(found, is))) {
        co_return valueMarkup(is);
    }
    if (!found.contains(part)) {
        co_return tr("a value containing %1").arg(valueMarkup(part));
    }
    if (check.atLeast && !reachesMinimum) {
        co_return tr("at least %1").arg(valueMarkup(minimum));
    }
    co_return check.atMost && !withinMaximum ? tr("at most %1").arg(valueMarkup(maximum)) : QString();
}

/// A missing result, a key of the wrong type or an error reply fails a check. Other errors abort it.
Result<QString> asDifference(const Error& error)
{
    if (error.kind != ErrorKind::BadInput && error.kind != ErrorKind::WrongType &&
        error.kind != ErrorKind::ServerRefused) {
        return fail(error);
    }
    return withoutMarkup(error.message());
}

Task<QString> readDifference(LabRun& run, LabCheck check)
{
    const QByteArray found = co_await readProbeValue(run, check.probe);
    const QString wanted = co_await unmetExpectation(run, check, found);
    if (wanted.isEmpty()) {
        co_return QString();
    }
    if (!check.message.isEmpty()) {
        co_return filledText(run, check.message);
    }
    const QString subject =
        check.about.isEmpty() ? u'`' + commandLineText(check.probe.read) + u'`' : check.about;
    co_return tr("%1: found %2, expected %3. %4")
        .arg(subject, valueMarkup(found), wanted, filledText(run, check.advice))
        .trimmed();
}

Task<QStringList> differencesIn(LabRun& run, QList<LabCheck> checks)
{
    QStringList differences;
    for (const LabCheck& check : std::as_const(checks)) {
        const Result<QString> read = co_await attempt(readDifference(run, check));
        const Result<QString> difference = read.or_else(asDifference);
        differences.append(co_await difference);
    }
    differences.removeAll(QString());
    differences.removeDuplicates();
    co_return differences;
}

bool wasSent(const QByteArray& glob, const QList<SentCommand>& commands)
{
    return std::ranges::any_of(commands, [&](const SentCommand& sent) {
        return globMatches(glob.toLower(), sent.command.arguments().join(' ').toLower());
    });
}

Task<Done> findMistake(LabRun& run, QList<LabMistake> mistakes, QList<SentCommand> commands,
                       LabVerdict* verdict)
{
    for (const LabMistake& mistake : std::as_const(mistakes)) {
        if (!mistake.sent.isEmpty() && !wasSent(mistake.sent, commands)) {
            continue;
        }
        const QStringList unlike = co_await differencesIn(run, mistake.signs);
        if (unlike.isEmpty()) {
            verdict->mistake = filledText(run, mistake.explanation);
            verdict->mustRestart = mistake.restarts;
            break;
        }
    }
    co_return Done{};
}

/// The last reply about a key, without the scores that WITHSCORES adds. A write's counts only if the solution
/// ends in one.
std::optional<QByteArray> answerInReplies(const LabStep& step, const QList<SentCommand>& commands)
{
    if (!step.takesReplyAsAnswer() || commands.isEmpty()) {
        return std::nullopt;
    }
    const auto& [command, reply] = commands.last();
    const QList<ByteStrings> solution = step.actions.last().commands["send"];
    const Command last(solution.value(solution.size() - 1, {"PING"}));
    if (reply.isError() || (!command.routingKey() && command.name() != last.name()) ||
        command.isWrite() != last.isWrite()) {
        return std::nullopt;
    }
    return indexOfOption(command.arguments(), "WITHSCORES", 2) >= 0
               ? mapped(membersOf(reply), &Member::name).join(' ')
               : flatText(reply);
}

QString explanationOf(const LabQuestion& question, const QByteArray& wrongAnswer)
{
    for (const auto& [answer, explanation] : question.wrongAnswers.asKeyValueRange()) {
        if (isSameAnswer(wrongAnswer, answer.toUtf8(), question.order)) {
            return explanation;
        }
    }
    return {};
}

Task<Done> evaluateAnswer(LabRun& run, LabStep step, LabAttempt student, LabVerdict* verdict)
{
    const LabQuestion& question = *step.question;
    const std::optional<QByteArray> reply = answerInReplies(step, student.commands);
    const QByteArray given = reply.value_or(student.answer.trimmed().toUtf8());
    if (given.isEmpty() && !reply) {
        verdict->needsAnswer = !question.isPrediction;
        co_return Done{};
    }
    QByteArray correct = question.answer.toUtf8();
    if (!question.probe.isEmpty()) {
        correct = co_await readProbeValue(run, question.probe);
    }
    const bool isRight = isSameAnswer(given, correct, question.order);
    const QString why = filledText(run, explanationOf(question, given));
    if (question.isPrediction) {
        verdict->isPredictionWrong = !isRight;
        verdict->prediction = isRight ? tr("Your prediction was right.")
                                      : tr("You predicted %1, and it was %2. %3")
                                            .arg(valueMarkup(given), valueMarkup(correct), why)
                                            .trimmed();
    } else if (isRight) {
        verdict->answerFromReply = reply ? displayText(*reply) : QString();
    } else if (!why.isEmpty()) {
        verdict->mistake = why;
    } else if (reply) {
        // The student may only be looking around.
        verdict->needsAnswer = true;
    } else {
        verdict->mistake = tr("%1 is not the answer.").arg(valueMarkup(given));
    }
    co_return Done{};
}

/// The mistakes that any step can have, without its author foreseeing them.
QString mistakeInLastCommand(const LabStep& step, const LabAttempt& student)
{
    const ByteStrings keys = keysNamedIn(step);
    const QString stepsKeys = keys.isEmpty()
                                  ? QString()
                                  : u' ' + tr("This step uses %1.").arg(mapped(keys, valueMarkup).join(", "));
    if (student.usedKeyOutOfScope) {
        return tr("That command could touch keys outside this lab, so it was not sent.") + stepsKeys;
    }
    if (student.commands.isEmpty()) {
        return {};
    }
    const auto& [command, reply] = student.commands.last();
    const std::optional<QByteArray> key = command.routingKey();
    const bool namesAllKeys = !step.actions.isEmpty() && std::ranges::all_of(step.actions, isPlainCommands);
    if (namesAllKeys && key && command.isWrite() && !reply.isError() && !keys.contains(*key)) {
        return tr("You wrote to %1.").arg(valueMarkup(*key)) + stepsKeys;
    }
    return usualMistakeIn(command, reply);
}

} // namespace

Task<QString> authorsAnswer(LabRun& run, qsizetype step)
{
    const LabQuestion question = run.lab().steps.at(step).question.value_or(LabQuestion());
    if (!question.answer.isEmpty() || question.probe.isEmpty()) {
        co_return question.answer;
    }
    const QByteArray found = co_await readProbeValue(run, question.probe);
    co_return displayText(found);
}

Task<LabVerdict> checkStep(LabRun& run, qsizetype step, LabAttempt student)
{
    const LabStep& current = run.lab().steps.at(step);
    LabVerdict verdict;
    verdict.differences = co_await differencesIn(run, current.checks);
    co_await findMistake(run, current.mistakes, student.commands, &verdict);
    if (current.question && verdict.isPassed()) {
        const Result<Done> evaluated = co_await attempt(evaluateAnswer(run, current, student, &verdict));
        if (!evaluated) {
            const Result<QString> difference = asDifference(evaluated.error());
            verdict.differences.append(co_await difference);
        }
    }
    if (verdict.isPassed()) {
        verdict.lesson = filledText(run, current.lesson);
    } else if (verdict.mistake.isEmpty()) {
        verdict.mistake = mistakeInLastCommand(current, student);
    }
    co_return verdict;
}

} // namespace scoreline::training
