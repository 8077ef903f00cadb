#include "app/cli/output.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/request_replay.h"
#include "models/limiters/rule_hints.h"
#include "models/limiters/subject_scan.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace limiters;

namespace {

constexpr qint64 defaultSubjectRows = 100;
constexpr qint64 maxSubjectRows = 100'000;
constexpr qint64 subjectsPerRead = 200;

Outcome outcomeOf(const LimiterUsage& usage, const LimiterKey& window)
{
    const ScoreCodec codec = window.facts.codec;
    const QString next = usage.remaining > 0 ? tr("%1 left.").arg(countText(usage.remaining))
                                             : tr("The next request is admitted in %1, at %2.")
                                                   .arg(codec.lengthText(usage.nextSlot(codec) - usage.now),
                                                        codec.pointText(usage.nextSlot(codec)));
    return {{{"used", usage.used}, {"remaining", usage.remaining}, {"retry_after_ms", usage.retryAfter}},
            tr("%1 of %2 used. %3\n").arg(countText(usage.used), countText(window.rule.limit), next)};
}

void addNotes(Outcome& outcome, const QStringList& notes)
{
    outcome.json["notes"] = QJsonArray::fromStringList(notes);
    for (const QString& note : notes) {
        outcome.text += note + u'\n';
    }
}

Task<Outcome> windowStatus(Invocation& call)
{
    const LimiterKey window = co_await openLimiterKey(call);
    const LimiterStatus read = co_await readLimiter(call.session, window.facts, window.rule);
    Outcome outcome = outcomeOf(read.usage, window);
    outcome.json["in_other_units"] = read.inOtherUnits;
    QStringList notes = limiterNotes(window, read.usage.used);
    if (read.inOtherUnits > 0) {
        notes.prepend(otherUnitsNote(read, window.facts.codec));
    }
    addNotes(outcome, notes);
    co_return outcome;
}

Task<Outcome> hit(Invocation& call)
{
    if (call.arguments.has("--id") && call.arguments.raw("--id").isEmpty()) {
        co_return fail(ErrorKind::BadInput, tr("--id is empty."),
                       tr("Give an id, or leave it out for a random one."));
    }
    const LimiterKey window = co_await openLimiterKey(call);
    const LimiterDecision decision = co_await sendRequest(call.session, window.facts, window.rule,
                                                          call.arguments.bytes("--id"), call.force());
    Outcome outcome = outcomeOf(decision.usage, window);
    outcome.json["allowed"] = decision.allowed;
    outcome.json["pruned"] = decision.pruned;
    outcome.text.prepend(decision.allowed ? tr("Admitted: ") : tr("Denied: "));
    outcome.status = decision.allowed ? ExitStatus::Done : ExitStatus::AnswerIsNo;
    co_return outcome;
}

QJsonObject subjectJson(const SubjectRow& row)
{
    QJsonObject entry{{"used", orNull(row.subject.used)},
                      {"remaining", QJsonValue()},
                      {"retry_after_ms", QJsonValue()},
                      {"ttl_ms", QJsonValue()}};
    putBytes(entry, "key", row.subject.key);
    if (const std::optional<LimiterStatus>& read = row.status) {
        entry["remaining"] = read->usage.remaining;
        entry["retry_after_ms"] = read->usage.retryAfter;
        if (read->timeToLive || read->neverExpires) {
            entry["ttl_ms"] =
                read->timeToLive ? ScoreCodec(Unit::Milliseconds).lengthOf(*read->timeToLive) : -1;
        }
    }
    return entry;
}

Outcome subjectsOutcome(const SubjectTotals& totals, const QList<SubjectRow>& rows, qint64 limit)
{
    QJsonArray entries;
    QList<QStringList> lines;
    for (const SubjectRow& row : rows) {
        entries.append(subjectJson(row));
        lines.append({previewText(row.subject.key),
                      row.subject.used ? tr("%1 of %2").arg(countText(*row.subject.used), countText(limit))
                                       : tr("unknown"),
                      row.nextSlotText(), row.timeToLiveText()});
    }
    const QString table = lines.isEmpty()
                              ? QString()
                              : tableText({tr("Subject"), tr(">Used"), tr("Next slot"), tr("TTL")}, lines);
    return {{{"subjects", entries},
             {"total", totals.subjects()},
             {"throttled", totals.throttled()},
             {"unknown", totals.unknown()},
             {"bytes", orNull(totals.bytes())},
             {"bytes_are_estimate", totals.bytesAreEstimate()}},
            table + totals.text() + ".\n"};
}

Task<Outcome> subjects(Invocation& call)
{
    const QByteArray glob = call.arguments.bytes("GLOB");
    const Pattern pattern = call.session.patterns.lookUp(glob);
    const ScoreCodec codec(pattern.unit.value_or(Unit::Milliseconds));
    const GivenRule given = co_await givenRule(call.arguments, pattern);
    const LimiterRule rule = co_await LimiterRule::make(given.limit, given.window, codec);
    const qint64 count = co_await call.arguments.number("--count", defaultSubjectRows);
    if (count < 0 || count > maxSubjectRows) {
        co_return fail(ErrorKind::BadInput, tr("--count is out of range."),
                       tr("Give a number from 0 to %1.").arg(countText(maxSubjectRows)));
    }
    co_await call.connect();

    const SubjectQuery query{glob, rule, codec};
    SubjectScan scan(call.session, query);
    while (!scan.totals().isComplete()) {
        co_await scan.step();
    }
    const QList<LimiterSubject> fullest = scan.totals().page(0, count);
    QList<SubjectRow> rows;
    for (qsizetype first = 0; first < fullest.size(); first += subjectsPerRead) {
        const QList<SubjectRow> part =
            co_await readSubjects(call.session, query, fullest.mid(first, subjectsPerRead));
        rows += part;
    }
    co_return subjectsOutcome(scan.totals(), rows, rule.limit);
}

Task<Outcome> whatIf(Invocation& call)
{
    const LimiterKey window = co_await openLimiterKey(call);
    const WhatIf result = co_await replayRecorded(call.session, window);
    const double width = window.rule.width;
    const qint64 busiest = result.recorded.worstWindow(width).count;
    Outcome outcome{replayJson(result.sliding, width), result.summary() + u'\n'};
    outcome.json["replayed"] = result.recorded.verdicts.size();
    outcome.json["left_out"] = result.leftOut;
    outcome.json["busiest_window"] = busiest;
    outcome.json["fixed_window"] = replayJson(result.fixed, width);
    if (busiest > 0) {
        outcome.text += tr("A limit of %1 would have admitted them all.\n").arg(countText(busiest));
    }
    addNotes(outcome, result.caveats());
    co_return outcome;
}

Task<Outcome> script(Invocation& /*call*/)
{
    const QString source = QString::fromUtf8(admitScript().source());
    co_return Outcome{{{"source", source}, {"sha1", QString::fromLatin1(admitScript().sha1())}}, source};
}

} // namespace

QList<CliCommand> windowCommands()
{
    const QList<Parameter> keyAndRule = QList<Parameter>{keyParameter()} + ruleParameters();
    const Parameter id{"--id", "ID", tr("The request's id. A repeated id counts once")};
    const Parameter glob{
        "GLOB", {}, tr("The subjects' keys, such as 'shop:ratelimit:*'"), Parameter::Kind::Required};
    const Parameter count{"--count", "N", tr("Number of subjects to list (default 100)")};
    const QList<CliCommand> commands{
        {{"window status", tr("Show how much of the rate limit is used. Never writes"), keyAndRule},
         windowStatus},
        {{"window hit", tr("Send one request through the limiter"), keyAndRule + QList<Parameter>{id}}, hit},
        {{"window subjects",
          tr("List the rate-limited subjects that match a pattern, highest usage first. Never writes"),
          QList<Parameter>{glob, count} + ruleParameters()},
         subjects},
        {{"window what-if", tr("Replay a key's recorded requests with another limit or window. Never writes"),
          keyAndRule},
         whatIf},
        {{"window script", tr("Print the limiter's Lua source. Needs no server"), {}}, script}};
    return commands + windowTrafficCommands();
}

} // namespace scoreline::app
