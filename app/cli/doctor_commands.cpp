#include "app/cli/cli_command.h"
#include "app/cli/findings_output.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/health/overview/database_reading.h"
#include "models/health/report/answer_store.h"
#include "models/health/report/report_file.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace history;
using namespace health;

namespace {

constexpr qint64 defaultMaxKeys = 100'000;

Parameter plansParameter()
{
    return {"--plans", "FILE", tr("A file of capacity plans, by key pattern")};
}

Result<QList<GlobPlan>> givenPlans(const Arguments& arguments)
{
    return arguments.has("--plans") ? readJsonFile(arguments.text("--plans"), planFormat) : QList<GlobPlan>();
}

QJsonArray uncheckedJson(const QList<Unchecked>& checks)
{
    QJsonArray entries;
    for (const Unchecked& check : checks) {
        QJsonObject entry{{"id", check.id},
                          {"keys", check.keyCount},
                          {"denied", check.reason.isDenied()},
                          {"reason", check.reason.message()}};
        putBytes(entry, "key", check.key);
        entries.append(entry);
    }
    return entries;
}

QJsonArray sampledJson(const QList<Sampled>& checks)
{
    QJsonArray entries;
    for (const Sampled& check : checks) {
        QJsonObject entry{
            {"id", check.id}, {"keys", check.keyCount}, {"looked_at", check.checked}, {"total", check.total}};
        putBytes(entry, "key", check.key);
        entries.append(entry);
    }
    return entries;
}

/// The ACL error if keys were found and the user may read none of them, otherwise nullopt.
std::optional<Error> errorIfAllDenied(const Diagnosis& diagnosis)
{
    const auto denied = std::ranges::find_if(diagnosis.unchecked, [](const Unchecked& check) {
        return check.id == everyCheck && check.reason.isDenied();
    });
    if (diagnosis.keysChecked + diagnosis.queuesChecked > 0 || denied == diagnosis.unchecked.end()) {
        return std::nullopt;
    }
    return denied->reason;
}

QString diagnosisText(const Diagnosis& diagnosis)
{
    QString text = (diagnosis.headline() + u' ' + diagnosis.caveat()).trimmed() + u'\n';
    for (const FindingGroup& group : diagnosis.groups()) {
        text += findingText(group.first(), placeText(group));
    }
    if (!diagnosis.sampled.isEmpty()) {
        text += tr("\nChecked on a sample only:\n");
    }
    for (const Sampled& check : diagnosis.sampled) {
        text += QStringLiteral("  %1  %2\n    %3\n")
                    .arg(findingLabel(check.id), keysText(check.key, check.keyCount), check.text());
    }
    if (!diagnosis.unchecked.isEmpty()) {
        text += tr("\nNot checked:\n");
    }
    for (const Unchecked& check : diagnosis.unchecked) {
        text += QStringLiteral("  %1  %2\n    %3\n")
                    .arg(findingLabel(check.id), keysText(check.key, check.keyCount), check.reason.message());
    }
    return text;
}

Result<QStringList> ignoredIds(const Arguments& arguments)
{
    QStringList ids;
    for (const QByteArray& given : arguments.allRaw("--ignore")) {
        for (const QByteArray& id : given.split(',')) {
            ids.append(QString::fromUtf8(id));
            if (!findingIds().contains(ids.last())) {
                return fail(ErrorKind::BadInput,
                            tr("--ignore: \"%1\" is not a finding id.").arg(previewText(id)),
                            tr("Give one of %1.").arg(findingIds().join(", ")));
            }
        }
    }
    return ids;
}

Task<Outcome> doctor(Invocation& call)
{
    const QStringList ignored = co_await ignoredIds(call.arguments);
    const std::optional<Severity> minSeverity =
        co_await call.arguments.parsed("--min-severity", parseSeverity);
    const qint64 maxKeys = co_await call.arguments.number("--max-keys", defaultMaxKeys);
    if (maxKeys < 1) {
        co_return fail(ErrorKind::BadInput, tr("--max-keys is out of range."), tr("Give 1 or more."));
    }
    const QList<GlobPlan> plans = co_await givenPlans(call.arguments);
    co_await call.connect();
    const std::shared_ptr<SampleStore> store = co_await existingStore(call.session);
    const QByteArray glob = call.arguments.has("--match") ? call.arguments.bytes("--match") : QByteArray("*");
    const LocalData known{store.get(), plans};
    DatabaseStatus database = co_await readDatabaseStatus(call.session, glob, maxKeys, known);
    Diagnosis& diagnosis = database.diagnosis;
    OtherDatabases elsewhere;
    if (database.subjects.isEmpty()) {
        elsewhere = co_await readOtherDatabases(call.session);
    }
    diagnosis.findings.removeIf([&](const Finding& finding) {
        return ignored.contains(finding.id) || ignored.contains(finding.cause) ||
               finding.severity < minSeverity.value_or(Severity::Note);
    });
    diagnosis.unchecked.removeIf([&](const Unchecked& check) { return ignored.contains(check.id); });
    diagnosis.sampled.removeIf([&](const Sampled& check) { return ignored.contains(check.id); });
    QList<Finding> ordered;
    for (const FindingGroup& group : diagnosis.groups()) {
        ordered += group;
    }
    Outcome outcome{.json = {{"findings", findingsJson(ordered)},
                             {"not_checked", uncheckedJson(diagnosis.unchecked)},
                             {"sampled", sampledJson(diagnosis.sampled)},
                             {"keys_checked", diagnosis.keysChecked},
                             {"queues_checked", diagnosis.queuesChecked},
                             {"cut_short", diagnosis.isTruncated}},
                    .text = diagnosisText(diagnosis) + elsewhere.text,
                    .status = ordered.isEmpty() ? ExitStatus::Done : ExitStatus::AnswerIsNo};
    outcome.problem = errorIfAllDenied(diagnosis);
    if (outcome.problem) {
        outcome.status = ExitStatus::Refused;
    }
    co_return outcome;
}

QJsonArray concernsJson(const QList<Concern>& concerns, const Answers& answers)
{
    QJsonArray entries;
    for (const Concern& concern : concerns) {
        entries.append(
            QJsonObject{{"id", concern.id},
                        {"question", concern.question},
                        {"answer", answers.contains(concern.id) ? answers[concern.id] : QJsonValue()},
                        {"evidence", factsJson(concern.evidence)},
                        {"findings", findingsJson(concern.findings)},
                        {"not_checked", uncheckedJson(concern.unchecked)},
                        {"sampled", sampledJson(concern.sampled)}});
    }
    return entries;
}

Task<Outcome> report(Invocation& call)
{
    const QString path = call.arguments.text("--output");
    const QByteArray key = call.arguments.bytes("KEY");
    co_await reportFormatOf(path);
    AnswerStore answerStore(AnswerStore::defaultPath(), call.session.client.endpoint().address());
    const Answers answers = co_await answerStore.read(key);
    const QList<GlobPlan> plans = co_await givenPlans(call.arguments);
    co_await call.connect();
    // A sorted set is reported as it is, even if it is only a part of a queue.
    Result<KeyFacts> facts = co_await attempt(describeKey(call.session, key));
    if (facts ? facts->members == 0 && !facts->owningQueue : facts.error().kind == ErrorKind::WrongType) {
        facts = co_await attempt(call.openQueue());
    }
    const KeyFacts subject = co_await facts;
    const std::shared_ptr<SampleStore> store = co_await existingStore(call.session);
    const LocalData known{store.get(), plans};
    const KeyReport made = co_await gatherReport(call.session, subject.key, known, subject.queue);
    if (!made.evidence.history) {
        printProblem(tr("The report has no history. %1").arg(made.evidence.history.error().message()));
    }
    co_await saveReport(made, answers, path);
    Outcome outcome{.json = {{"output", path}, {"concerns", concernsJson(made.concerns, answers)}},
                    .text =
                        tr("Saved %1. %2 %3\n")
                            .arg(displayText(path.toUtf8()), made.headline(), made.progressText(answers))};
    putBytes(outcome.json, "key", key);
    co_return outcome;
}

} // namespace

QList<CliCommand> doctorCommands()
{
    return {
        {{"doctor",
          tr("Check the queues and sorted sets for problems. Exits with status 1 if it finds any"),
          {{"--match", "GLOB", tr("Only keys that match this pattern")},
           {"--ignore", "ID", tr("Ignore the finding with this id. Repeatable"), Parameter::Kind::Repeated},
           {"--min-severity", "LEVEL", tr("The lowest severity to report: note, warning or critical")},
           {"--max-keys", "N", tr("Check at most this many keys (default 100,000)")},
           plansParameter()}},
         doctor},
        {{"report",
          tr("Save the nine-point checklist for a key, with its evidence and your answers"),
          {keyParameter(),
           groupParameter(),
           {"--output", "FILE", tr("The file to write, ending in .html or .md"), Parameter::Kind::Required},
           plansParameter()}},
         report}};
}

} // namespace scoreline::app
