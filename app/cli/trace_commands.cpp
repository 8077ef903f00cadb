#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "app/cli/progress_line.h"
#include "models/base/store/output_file.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/traces/recorder/recorder.h"
#include "models/traces/replay/replay.h"
#include "models/traces/steps/member_life.h"
#include "models/traces/steps/step_selection.h"
#include "models/traces/steps/step_text.h"
#include "models/workspace/subject_keys.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace traces;

namespace {

constexpr qint64 usualEventCount = 10'000;
constexpr qint64 maxEventCount = 100'000;

QJsonObject stepJson(const Trace& trace, const Step& step)
{
    const TracedClient client = trace.clients.value(step.client);
    const QStringList atomicNames{QString(), "script", "transaction"};
    const auto orNullIfEmpty = [](const QString& text) { return text.isEmpty() ? QJsonValue() : text; };
    QJsonObject json{{"step", step.number + 1},
                     {"time", timeJson(step.time)},
                     {"time_us", static_cast<qint64>(step.time.time_since_epoch().count())},
                     {"client", orNullIfEmpty(QString::fromUtf8(client.address))},
                     {"client_name", orNullIfEmpty(QString::fromUtf8(client.name))},
                     {"command", orNullIfEmpty(commandText(step))},
                     {"effect", effectText(trace, step)},
                     {"known", step.isKnown && !trace.keys[step.key].differs},
                     {"size", orNull(step.size)},
                     {"group", step.group},
                     {"atomic", orNullIfEmpty(atomicNames[static_cast<qsizetype>(step.atomic)])}};
    putBytes(json, "key", trace.keys[step.key].name);
    return json;
}

QString stepTable(const Trace& trace, const QList<Step>& steps)
{
    return tableText(
        {">" + tr("Step"), withZone(tr("Time")), tr("Client"), tr("Atomic"), tr("Command"), tr("Effect")},
        mapped(steps, [&](const Step& step) {
            const QString command =
                step.words.isEmpty() ? previewText(trace.keys[step.key].name) : commandText(step);
            return QStringList{QString::number(step.number + 1),
                               preciseTimeText(step.time),
                               trace.clientTitle(step.client),
                               groupText(step),
                               command,
                               effectText(trace, step)};
        }));
}

void addFinding(Outcome& outcome, QJsonArray& list, const Trace& trace, const TraceFinding& finding)
{
    const Occurrence& clearest = finding.occurrences[finding.clearest()];
    const QList<Step> proof = mapped(clearest.steps, [&](qint64 number) { return trace.steps.at(number); });
    QJsonObject json{{"id", faultId(finding.fault)},
                     {"count", finding.count},
                     {"message", finding.message(trace)},
                     {"cause", finding.explanation(trace, clearest)},
                     {"remedy", faultCure(finding.fault)},
                     {"evidence", mappedTo<QJsonArray>(proof, std::bind_front(stepJson, std::cref(trace)))}};
    putBytes(json, "key", trace.keys[finding.key].name);
    list.append(json);
    if (list.size() <= previewRows) {
        outcome.text += u'\n' +
                        tr("%1 (%2) on %3")
                            .arg(faultTitle(finding.fault), faultId(finding.fault),
                                 previewText(trace.keys[finding.key].name)) +
                        u'\n' + finding.message(trace) + u' ' + finding.explanation(trace, clearest) + u'\n' +
                        stepTable(trace, proof) + tr("Fix: %1").arg(faultCure(finding.fault)) + u'\n';
    }
}

/// What both commands report. With a key, only its findings.
Outcome summaryOf(const Replay& replay, std::optional<int> key = {})
{
    const Trace& trace = replay.trace();
    Outcome outcome{{{"commands", trace.commandCount},
                     {"clients", trace.clients.size()},
                     {"complete", trace.isComplete()},
                     {"ending", endingName(trace.footer.ending)},
                     {"start", timeJson(trace.footer.start)},
                     {"end", timeJson(trace.footer.end)},
                     {"notes", QJsonArray::fromStringList(trace.notes())}}};
    outcome.text = (QStringList{trace.summary()} + trace.notes()).join(u'\n') + u'\n';
    QJsonArray findings;
    for (const TraceFinding& finding : replay.findings()) {
        if (key.value_or(finding.key) == finding.key) {
            addFinding(outcome, findings, trace, finding);
        }
    }
    outcome.json["findings"] = findings;
    if (findings.isEmpty()) {
        outcome.text += noFindingText(trace) + u'\n';
    } else if (findings.size() > previewRows) {
        outcome.text += u'\n' + tr("--json lists all %1 findings.").arg(countText(findings.size())) + u'\n';
    }
    return outcome;
}

Task<KeyFacts> describeAnyKey(Session& session, QByteArray key)
{
    const Result<KeyFacts> described = co_await attempt(describeKey(session, key));
    std::optional<KeyFacts> facts = co_await limiters::lookUpLimiter(session, key, described);
    if (!facts) {
        facts = co_await queues::lookUpQueue(session, key, described);
    }
    co_return facts.value_or(described.value_or(KeyFacts{.key = key}));
}

Task<RecordingOptions> recordingOptionsOf(Invocation& call)
{
    const Arguments& arguments = call.arguments;
    const std::optional<Duration> length = co_await arguments.parsed("--for", parseDuration);
    const qint64 commandLimit = co_await arguments.number("--max-commands", maxCommands);
    RecordingOptions options{.length = length.value_or(usualRecordingTime),
                             .keepsValues = !arguments.has("--no-values"),
                             .commandLimit = commandLimit};
    for (const QByteArray& glob : arguments.allBytes("--match")) {
        options.choice.addGlob(glob, {});
    }
    for (const QByteArray& key : arguments.allBytes("KEY")) {
        if (arguments.has("--subject")) {
            const KeyFacts facts = co_await describeAnyKey(call.session, key);
            workspace::addSubject(options.choice, call.session, facts);
        } else {
            options.choice.addKey(key, call.session.patterns.lookUp(key));
        }
    }
    co_await options.validate(call.session.client.policy());
    co_return options;
}

Task<Outcome> recordCommand(Invocation& call)
{
    const QString path = call.arguments.text("--output");
    const RecordingOptions options = co_await recordingOptionsOf(call);
    co_await OutputFile(path).open();
    co_await call.connect();
    printProblem(monitorCostText() + u' ' +
                 tr("It ends after %1, or with Ctrl+C.").arg(durationText(options.length)));
    std::shared_ptr<QFile> file;
    {
        ProgressLine progress;
        const ProgressControl control = progress.control();
        file = co_await record(call.session, options, control);
    }
    co_await saveRecording(file, path);
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const Result<std::shared_ptr<Replay>> replay =
        co_await attempt(Replay::open(file, control, call.session.patterns.options()));
    if (!replay) {
        co_return fail(replay.error().withCause(
            tr("The recording is saved, but it could not be replayed. %1").arg(replay.error().cause)));
    }
    Outcome outcome = summaryOf(**replay);
    outcome.json["output"] = path;
    co_return outcome;
}

Task<Outcome> showCommand(Invocation& call)
{
    const Arguments& arguments = call.arguments;
    const qint64 count = co_await arguments.number("--count", usualEventCount);
    const qint64 offset = co_await arguments.number("--offset", 0);
    if (count < 0 || count > maxEventCount || offset < 0) {
        co_return fail(ErrorKind::BadInput, tr("--count or --offset is out of range."),
                       tr("Give a count of up to %1, and an offset from 0.").arg(countText(maxEventCount)));
    }
    const Pattern options = call.session.patterns.options();
    ProgressLine progress;
    const ProgressControl control = progress.control();
    const std::shared_ptr<Replay> replay = co_await Replay::open(arguments.text("FILE"), control, options);
    const Trace& trace = replay->trace();
    const std::optional<int> key =
        arguments.has("--key") ? trace.keyNamed(arguments.bytes("--key")) : std::nullopt;
    if (arguments.has("--key") && !key && !trace.header.choice.follows(arguments.bytes("--key"))) {
        co_return fail(ErrorKind::BadInput,
                       tr("%1 was not recorded.").arg(previewText(arguments.bytes("--key"))),
                       tr("The recording is of %1.").arg(trace.header.choice.text()));
    }
    const bool isUnused = arguments.has("--key") && !key;
    Outcome outcome = summaryOf(*replay, isUnused ? std::optional(-1) : key);
    StepSelection selection = isUnused ? StepSelection() : StepSelection::ofKey(trace, key);
    if (arguments.has("--member") && !isUnused) {
        const MemberLife life = memberLife(trace, key, arguments.bytes("--member"));
        selection = StepSelection(life.steps);
        outcome.json["summary"] = (life.headline() + u' ' + life.detail()).trimmed();
        outcome.text += u'\n' + outcome.json["summary"].toString() + u'\n';
    }
    QList<Step> steps;
    for (qint64 index = offset; index < selection.size() && steps.size() < count; ++index) {
        steps.append(trace.steps.at(selection.numberAt(index)));
    }
    outcome.json["total"] = selection.size();
    if (call.wantsJson()) {
        outcome.json["events"] = mappedTo<QJsonArray>(steps, std::bind_front(stepJson, std::cref(trace)));
    } else if (!steps.isEmpty()) {
        outcome.text.prepend(stepTable(trace, steps) + u'\n');
    }
    if (steps.size() < selection.size()) {
        outcome.text += tr("%1 of %2 steps are shown. --offset and --count choose others.")
                            .arg(countText(steps.size()), countText(selection.size())) +
                        u'\n';
    }
    co_return outcome;
}

} // namespace

QList<CliCommand> traceCommands()
{
    using Kind = Parameter::Kind;
    const QList<Parameter> recording{
        {"KEY", {}, tr("The keys to record. Write any byte as \\xNN"), Kind::Repeated},
        {"--match", "GLOB", tr("Also record the keys that match. May be repeated"), Kind::Repeated},
        {"--subject",
         {},
         tr("Also record the other keys of the queue or rate limit that KEY belongs to"),
         Kind::Flag},
        {"--for", "D", tr("How long to record (30s, at most 1h)")},
        {"--max-commands", "N", tr("End after this many commands (5000000)")},
        {"--no-values",
         {},
         tr("Leave out values, and long or JSON members. Keys, short members and hash fields stay"),
         Kind::Flag},
        {"--output", "FILE", tr("Where to save the recording"), Kind::Required}};
    const QList<Parameter> showing{{"FILE", {}, tr("The recording"), Kind::Required},
                                   {"--key", "KEY", tr("Only this key's steps and findings")},
                                   {"--member", "M", tr("Only the steps that changed this member")},
                                   {"--offset", "N", tr("Skip this many steps")},
                                   {"--count", "N", tr("Show this many steps (10000)")}};
    return {{{"trace record", tr("Record what clients do to some keys, with MONITOR, and name the races"),
              recording},
             recordCommand},
            {{"trace show", tr("List a recording's commands with their effects, and its findings"), showing},
             showCommand}};
}

} // namespace scoreline::app
