#include "app/cli/cli_command.h"
#include "app/cli/findings_output.h"
#include "app/cli/output.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/overview/database_reading.h"
#include "models/health/overview/subject_text.h"
#include "models/limiters/subjects/quota_reading.h"

namespace scoreline::app {

using namespace health;

namespace {

QJsonObject subjectJson(const Subject& subject)
{
    QJsonObject json;
    if (subject.queue) {
        json = queueCountsJson(subject.counts);
        putBytes(json, "group",
                 subject.queue->group.isEmpty() ? std::nullopt : std::optional(subject.queue->group));
    } else {
        const KeyGroup& keys = subject.keys;
        json = {{"keys", keys.keyCount},
                {"keys_checked", keys.keysChecked},
                {"members", keys.denial && keys.members == 0 ? QJsonValue() : keys.members},
                {"bytes", orNull(keys.bytes)},
                {"bytes_include_records", keys.recordsSource.has_value()}};
        if (subject.kind == SubjectKind::Limiter) {
            json["throttled"] = orNull(keys.throttled);
            json["algorithm"] =
                keys.example ? algorithmName(limiters::algorithmOf(*keys.example)) : QJsonValue();
            json["limit"] = orNull(keys.rule.limit);
            json["window_ms"] = keys.rule.width() ? *keys.rule.width() : QJsonValue();
        }
    }
    json["kind"] = kindName(subject.kind);
    json["library"] = subject.library.isEmpty() ? QJsonValue() : subject.library;
    json["status"] = statusName(subject.status);
    json["summary"] = subject.summary;
    json["findings"] = findingsJson(subject.findings);
    putBytes(json, "name",
             subject.queue && !subject.queue->isInstallation() ? subject.queue->name : subject.name);
    putBytes(json, "key", subject.key);
    return json;
}

QString overviewText(const DatabaseStatus& database, int number)
{
    QString text = tr("%1 in database %2.\n").arg(database.contentsText()).arg(number);
    if (!database.isComplete) {
        text += tr("Some may be missing: not every key could be scanned or checked.\n");
        for (const Unchecked& check : database.diagnosis.unchecked) {
            text += check.id == everyCheck ? check.reason.message() + u'\n' : QString();
        }
    }
    for (const Finding& problem : database.problems()) {
        const auto subject = std::ranges::find(database.subjects, problem.subject, &Subject::id);
        text += findingText(problem, subject != database.subjects.end() ? subject->title : tr("the server"));
    }
    for (const SubjectKind kind :
         {SubjectKind::Queue, SubjectKind::Limiter, SubjectKind::Index, SubjectKind::Set}) {
        const QList<SubjectColumn> columns = columnsOf(kind);
        QList<QStringList> rows;
        for (const Subject& subject : database.subjects) {
            if (subject.kind == kind) {
                rows.append(
                    mapped(columns, [&](const SubjectColumn& column) { return column.text(subject); }));
            }
        }
        const QStringList headings = mapped(columns, [](const SubjectColumn& column) {
            return column.isNumber ? u'>' + column.title : column.title;
        });
        text += rows.isEmpty() ? QString() : u'\n' + tableText(headings, rows);
    }
    return text;
}

Task<Outcome> overview(Invocation& call)
{
    co_await call.connect();
    const std::shared_ptr<history::SampleStore> store = co_await existingStore(call.session);
    const QByteArray glob = call.arguments.has("--match") ? call.arguments.bytes("--match") : QByteArray("*");
    const LocalData known{store.get()};
    DatabaseStatus database = co_await readDatabaseStatus(call.session, glob, maxOverviewKeys, known);
    QList<KeyGroup*> groups;
    for (Subject& subject : database.subjects) {
        groups.append(&subject.keys);
    }
    GuessedRecordSizes guessed;
    co_await guessRecordSizes(call.session, groups, guessed);
    const OtherDatabases elsewhere = co_await readOtherDatabases(call.session);
    QList<Finding> aboutServer = database.diagnosis.findings;
    aboutServer.removeIf([](const Finding& finding) { return !finding.subject.isEmpty(); });
    co_return Outcome{{{"subjects", mappedTo<QJsonArray>(database.subjects, subjectJson)},
                       {"server_findings", findingsJson(aboutServer)},
                       {"complete", database.isComplete},
                       {"other_databases", elsewhere.json}},
                      overviewText(database, call.session.client.endpoint().database) +
                          (elsewhere.text.isEmpty() ? QString() : u'\n' + elsewhere.text)};
}

} // namespace

QList<CliCommand> overviewCommands()
{
    return {{{"overview",
              tr("List every queue, rate limit and index, the worst first, with the cause of each problem"),
              {{"--match", "GLOB", tr("Only those with a key that matches this pattern")}}},
             overview}};
}

} // namespace scoreline::app
