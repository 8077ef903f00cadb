#include "app/cli/output.h"
#include "app/cli/window_options.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/limiters/kinds/counter_reading.h"
#include "models/limiters/sliding_log/request_replay.h"
#include "models/limiters/subjects/quota_reading.h"
#include "models/limiters/subjects/quota_text.h"
#include "models/limiters/subjects/subject_scan.h"

#include <QJsonArray>

#include <cmath>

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

QString quotaText(const Quota& quota)
{
    QStringList sentences{quota.used ? tr("%1 used.").arg(usedText(quota))
                                     : tr("Usage: %1.").arg(usedText(quota))};
    if (quota.isThrottled() && std::isfinite(*quota.nextAllowed)) {
        sentences << tr("The next request is admitted in %1, at %2.")
                         .arg(quota.codec.lengthText(*quota.nextAllowed - quota.now),
                              quota.codec.pointText(*quota.nextAllowed));
    } else if (quota.remaining()) {
        sentences << tr("%1 left.").arg(countText(*quota.remaining()));
    }
    sentences << recoveryText(quota);
    if (!quota.remaining()) {
        sentences << tr(
            "Redis does not store the whole rule. Give --limit and --window, or a --patterns file.");
    }
    sentences.removeAll(QString());
    return sentences.join(u' ') + u'\n';
}

Task<Outcome> windowStatus(Invocation& call)
{
    co_await applyRuleOptions(call);
    co_await call.connect();
    const KeyFacts facts = co_await describeLimiterKey(call.session, call.arguments.bytes("KEY"));
    const Pattern declared = call.session.patterns.lookUp(facts.key);
    co_await KnownRule::of(declared).check(facts.codec);
    if (!facts.limiter) {
        co_await checkRuleIsGiven(facts.pattern);
    }
    if (call.arguments.has("--algorithm") && declared.algorithm != algorithmOf(facts)) {
        co_return unexpectedContent(facts.key, *declared.algorithm);
    }
    const Quota quota = co_await readQuota(call.session, facts);
    Outcome outcome{quotaJson(facts, quota), quotaText(quota)};
    outcome.json["in_other_units"] = quota.log ? quota.log->inOtherUnits : 0;
    QStringList notes = quotaNotes(facts, quota);
    const KnownRule rule = KnownRule::of(facts.pattern);
    if (const KnownRule given = KnownRule::of(declared);
        (given.limit && given.limit != rule.limit) || (given.window && given.window != rule.window)) {
        notes << tr("The keys themselves give the rule %1, so the one that was given is not used.")
                     .arg(rule.text());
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

Outcome subjectsOutcome(const SubjectTotals& totals, const QList<SubjectRow>& rows)
{
    QJsonArray entries;
    QList<QStringList> lines;
    QSet<Algorithm> algorithms;
    for (const SubjectRow& row : rows) {
        QJsonObject entry = quotaJson(row.facts, row.quota);
        putBytes(entry, "key", row.facts.key);
        entries.append(entry);
        const Quota quota = row.quota.value_or(Quota{.exists = true});
        lines.append(
            {previewText(row.facts.key), usedText(quota), nextAllowedText(quota), timeToLiveText(quota)});
        if (row.quota) {
            algorithms.insert(quota.algorithm);
        }
    }
    const QString table = lines.isEmpty()
                              ? QString()
                              : tableText({tr("Subject"), tr(">Used"), tr("Next slot"), tr("TTL")}, lines);
    return {{{"subjects", entries},
             {"total", totals.subjects()},
             {"algorithm",
              algorithms.size() == 1 ? QJsonValue(algorithmName(*algorithms.begin())) : QJsonValue()},
             {"throttled", orNull(totals.throttled())},
             {"unknown", totals.unknown()},
             {"bytes", orNull(totals.bytes())},
             {"bytes_are_estimate", totals.bytesAreEstimate()}},
            table + totals.text() + ".\n"};
}

Task<Outcome> subjects(Invocation& call)
{
    const QByteArray glob = call.arguments.bytes("GLOB");
    co_await applyRuleOptions(call);
    const Pattern pattern = call.session.patterns.lookUp(glob);
    const ScoreCodec codec(pattern.unit.value_or(Unit::Milliseconds));
    const KnownRule rule = KnownRule::of(pattern);
    co_await rule.check(codec);
    const qint64 count = co_await call.arguments.number("--count", defaultSubjectRows);
    if (count < 0 || count > maxSubjectRows) {
        co_return fail(ErrorKind::BadInput, tr("--count is out of range."),
                       tr("Give a number from 0 to %1.").arg(countText(maxSubjectRows)));
    }
    co_await call.connect();

    const SubjectQuery query{glob, rule, codec, {}};
    SubjectScan scan(call.session, query);
    while (!scan.totals().isComplete()) {
        co_await scan.step();
        if (scan.hasSortedSets()) {
            co_await checkRuleIsGiven(pattern);
        }
    }
    const QList<LimiterSubject> fullest = scan.totals().page(0, count);
    QList<SubjectRow> rows;
    for (qsizetype first = 0; first < fullest.size(); first += subjectsPerRead) {
        const QList<SubjectRow> part =
            co_await readSubjects(call.session, query, fullest.mid(first, subjectsPerRead));
        rows += part;
    }
    co_return subjectsOutcome(scan.totals(), rows);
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
        {{"window status", tr("Show how much of a rate limit of any kind is used. Never writes"),
          QList<Parameter>{limiterKeyParameter()} + anyKindParameters()},
         windowStatus},
        {{"window hit", tr("Send one request through the limiter"), keyAndRule + QList<Parameter>{id}}, hit},
        {{"window subjects",
          tr("List the rate-limited subjects that match a pattern, highest usage first. Never writes"),
          QList<Parameter>{glob, count} + anyKindParameters()},
         subjects},
        {{"window what-if", tr("Replay a key's recorded requests with another limit or window. Never writes"),
          keyAndRule},
         whatIf},
        {{"window script", tr("Print the limiter's Lua source. Needs no server"), {}}, script}};
    return commands + windowUserCommands() + QList{windowTestCommand()} + windowTrafficCommands();
}

} // namespace scoreline::app
