#include "app/cli/cli_command.h"
#include "app/cli/output.h"
#include "models/base/async/waiting.h"
#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/outage.h"
#include "models/health/hot_keys/partition.h"
#include "models/health/hot_keys/slot_load.h"
#include "models/history/sample_store.h"
#include "models/server/redis/key_slots.h"

#include <QJsonArray>

namespace scoreline::app {

using namespace history;
using namespace health;

namespace {

constexpr qsizetype listedSlots = 5;

QString optionOf(Figure figure)
{
    return "--" + figureName(figure).replace(u'_', u'-');
}

QJsonValue millisecondsJson(std::optional<Duration> length)
{
    return length ? QJsonValue(qint64{std::chrono::round<std::chrono::milliseconds>(*length).count()})
                  : QJsonValue();
}

Result<Plan> planFrom(const Arguments& arguments)
{
    Plan plan;
    for (const Figure figure : allFigures()) {
        if (const QString option = optionOf(figure); arguments.has(option)) {
            const Result<double> value = parseFigure(figure, arguments.text(option));
            if (!value) {
                return fail(ErrorKind::BadInput, option + ": " + value.error().cause, value.error().remedy);
            }
            plan.insert(figure, *value);
        }
    }
    return plan;
}

QJsonObject forecastJson(const Assessment& assessment)
{
    const Forecast& forecast = assessment.forecast;
    const auto timeAfter = [&](std::optional<Duration> wait) {
        return timeJson(wait ? std::optional(assessment.latest.time + *wait) : std::nullopt);
    };
    const std::optional<Growth>& growth = forecast.growth;
    return {{"verdict", forecast.verdictName()},
            {"message", QString(forecast.headline + u' ' + forecast.detail)},
            {"members_per_second", growth ? QJsonValue(growth->membersPerSecond) : QJsonValue()},
            {"bytes_per_second", growth ? orNull(growth->bytesPerSecond) : QJsonValue()},
            {"observed_ms", growth ? millisecondsJson(growth->observed) : QJsonValue()},
            {"plan_reached_at", timeAfter(forecast.untilPlan)},
            {"maxmemory_reached_at", timeAfter(forecast.untilMaxmemory)}};
}

void addFigures(Outcome& outcome, const Assessment& assessment)
{
    QJsonArray figures;
    QList<QStringList> rows;
    for (const auto [figure, measured] : assessment.measured.asKeyValueRange()) {
        const bool isPlanned = assessment.plan.contains(figure);
        figures.append(
            QJsonObject{{"name", figureName(figure)},
                        {"planned", isPlanned ? QJsonValue(assessment.plan[figure]) : QJsonValue()},
                        {"measured", orNull(measured.value)},
                        {"over_plan", measured.isOverPlan},
                        {"how", measured.how}});
        rows.append({figureTitle(figure), isPlanned ? figureText(figure, assessment.plan[figure]) : "-",
                     measured.isOverPlan ? tr("%1 (over)").arg(measured.text) : measured.text, measured.how});
    }
    outcome.json["figures"] = figures;
    outcome.text +=
        tableText({tr("Metric"), u'>' + tr("Planned"), u'>' + tr("Measured"), tr("Method")}, rows);
}

void addOutage(Outcome& outcome, const Assessment& assessment, Duration length)
{
    const Result<Outage> outage = outageOf(assessment, length);
    const QString message = outage ? outage->text : outage.error().message();
    outcome.text += u'\n' + tr("If cleanup stops for %1: %2").arg(durationText(length), message) + u'\n';
    QJsonObject json{
        {"length_ms", millisecondsJson(length)}, {"answered", outage.has_value()}, {"message", message}};
    if (outage) {
        QJsonArray inputs;
        for (const OutageInput& input : outage->inputs) {
            inputs.append(QJsonObject{
                {"name", input.name}, {"value", input.value}, {"source", sourceName(input.source)}});
            outcome.text += QStringLiteral("  %1: %2\n").arg(input.title, input.text());
        }
        json["inputs"] = inputs;
        json["added_members"] = outage->addedMembers;
        json["added_bytes"] = outage->addedBytes;
        json["members"] = outage->members;
        json["catch_up_ms"] = millisecondsJson(outage->catchUp);
        json["passes_plan"] = outage->exceedsPlan;
        json["passes_maxmemory"] = orNull(outage->exceedsMaxmemory);
    }
    outcome.json["outage"] = json;
}

/// The stored samples, plus one taken now.
Task<QList<Sample>> samplesOf(Session& session, SampleStore* store, QByteArray key)
{
    const Result<QList<Sample>> stored = co_await attempt(store->read(key, localNow() - sampleRetention));
    if (!stored) {
        printProblem(tr("The history could not be read. %1").arg(stored.error().message()));
    }
    const QList<QByteArray> keys{key};
    const QList<Sample> present = co_await takeSamples(session, keys, 1s);
    co_return stored.value_or(QList<Sample>()) + present;
}

Task<Outcome> capacity(Invocation& call)
{
    const std::optional<Duration> length = co_await call.arguments.parsed("--outage", parseOutage);
    const Plan given = co_await planFrom(call.arguments);
    QList<GlobPlan> plans;
    if (call.arguments.has("--plans")) {
        plans = co_await readJsonFile(call.arguments.text("--plans"), planFormat);
    }
    const KeyFacts facts = co_await call.openKey();
    Plan plan = planFor(facts.key, facts.pattern, plans);
    plan.insert(given);
    SampleStore store(SampleStore::defaultPath(), call.session.client.endpoint().address());
    co_await store.identifyServer(call.session);
    const QList<Sample> samples = co_await samplesOf(call.session, &store, facts.key);
    const Result<QList<Mark>> marks = co_await attempt(store.readMarks(facts.key));
    const CapacityReading reading = co_await readCapacity(call.session, facts);
    const Assessment assessment = assess(plan, samples, reading, marks.value_or(QList<Mark>()));

    Outcome outcome{{{"members", assessment.latest.members},
                     {"bytes", orNull(assessment.latest.bytes)},
                     {"used_memory", reading.memory ? QJsonValue(reading.memory->used) : QJsonValue()},
                     {"maxmemory", reading.memory ? QJsonValue(reading.memory->maximum) : QJsonValue()},
                     {"forecast", forecastJson(assessment)}},
                    assessment.forecast.headline + u' ' + assessment.forecast.detail + "\n\n"};
    putBytes(outcome.json, "key", facts.key);
    addFigures(outcome, assessment);
    addOutage(outcome, assessment, length.value_or(defaultOutage));
    co_return outcome;
}

/// `kind` is slot, tag or node.
void addLoads(Outcome& outcome, const QString& kind, const QString& heading, const QList<SlotLoad>& loads)
{
    QJsonArray entries;
    QList<QStringList> rows;
    for (const SlotLoad& load : loads) {
        QJsonObject entry{{"keys", load.keys}, {"members", load.members}};
        if (kind == "node") {
            entry["node"] = QString::fromUtf8(load.name);
        } else {
            entry["slot"] = load.slot;
        }
        if (kind == "tag") {
            putBytes(entry, "tag", load.name);
        }
        entries.append(entry);
        rows.append({previewText(load.name), countText(load.keys), countText(load.members)});
    }
    outcome.json[kind + u's'] = entries;
    if (!rows.isEmpty()) {
        outcome.text += u'\n' + tableText({heading, u'>' + tr("Keys"), u'>' + tr("Members")}, rows);
    }
}

QJsonArray matesJson(const QList<RelatedKey>& mates)
{
    QJsonArray entries;
    for (const RelatedKey& mate : mates) {
        QJsonObject entry{
            {"relation", mate.relation}, {"slot", orNull(mate.slot)}, {"shares_slot", mate.sharesSlot}};
        putBytes(entry, "key", mate.name);
        entries.append(entry);
    }
    return entries;
}

void addKeys(Outcome& outcome, const QList<KeyLoad>& keys, const QList<Result<KeyFacts>>& facts)
{
    QJsonArray entries;
    QList<QStringList> rows;
    for (qsizetype index = 0; index < facts.size(); ++index) {
        const KeyLoad& load = keys[index];
        const Result<QList<RelatedKey>> mates = facts[index].map(relatedKeysOf);
        const QByteArray tag = hashTagOf(load.key);
        QJsonObject entry{{"members", load.members},
                          {"node", load.node.isEmpty() ? QJsonValue() : QJsonValue(load.node)},
                          {"bytes", orNull(load.bytes)},
                          {"change_per_second", orNull(load.change)},
                          {"slot", slotOf(load.key)},
                          {"slot_mates", mates ? QJsonValue(matesJson(*mates)) : QJsonValue()}};
        putBytes(entry, "key", load.key);
        putBytes(entry, "tag", tag.isEmpty() ? std::nullopt : std::optional(tag));
        entries.append(entry);
        QString sharing = mates ? "-" : tr("unknown");
        if (mates && !mates->isEmpty()) {
            sharing = tr("%1 of %2")
                          .arg(std::ranges::count(*mates, true, &RelatedKey::sharesSlot))
                          .arg(mates->size());
        }
        rows.append({previewText(load.key), countText(load.members),
                     load.bytes ? u'~' + byteSizeText(*load.bytes) : tr("unknown"), changeText(load.change),
                     QString::number(slotOf(load.key)) +
                         (load.node.isEmpty() ? QString() : tr(" on %1").arg(load.node)),
                     tag.isEmpty() ? "-" : previewText(tag), sharing});
    }
    outcome.json["keys"] = entries;
    if (!rows.isEmpty()) {
        outcome.text +=
            u'\n' + tableText({tr("Key"), u'>' + tr("Members"), u'>' + tr("Memory"), u'>' + tr("Net change"),
                               u'>' + tr("Slot"), tr("Hash tag"), tr("Related keys in slot")},
                              rows);
    }
}

Task<Outcome> hotKeys(Invocation& call)
{
    const std::optional<Ranking> by = co_await call.arguments.parsed("--by", parseRanking);
    const std::optional<Duration> over = co_await call.arguments.parsed("--over", parseDuration);
    const qint64 count = co_await call.arguments.number("--count", 20);
    if (count < 1 || count > 1000 || over.value_or(1s) > 1h) {
        co_return fail(ErrorKind::BadInput, tr("--count or --over is out of range."),
                       tr("Give a count from 1 to 1,000, and a duration of at most 1h."));
    }
    const QByteArray match =
        call.arguments.has("--match") ? call.arguments.bytes("--match") : QByteArray("*");
    co_await call.connect();
    Survey survey = co_await surveyKeys(call.session, match);
    if (by == Ranking::Change || over) {
        co_await sleepFor(std::chrono::ceil<std::chrono::milliseconds>(over.value_or(2s)));
        survey = co_await surveyKeys(call.session, match, survey);
    }
    const QList<KeyLoad> keys = ranked(survey.keys, by.value_or(Ranking::Size));
    const QList<QByteArray> listed = mapped(keys.mid(0, count), &KeyLoad::key);
    const QList<Result<KeyFacts>> facts = co_await describeKeys(call.session, listed);

    Outcome outcome{{{"measured", keys.size() + survey.smaller.keys},
                     {"ranked", keys.size()},
                     {"scanned_all", survey.isScanComplete},
                     {"unknown", survey.unknown},
                     {"complete", survey.isComplete},
                     {"interval_ms", millisecondsJson(survey.interval)}},
                    leaderText(survey, keys, by.value_or(Ranking::Size)) + u' ' + survey.coverageText() +
                        u'\n'};
    addKeys(outcome, keys, facts);
    if (!survey.isComplete) {
        outcome.text += tr("\nAmong the ranked sets only:\n");
    }
    if (keys.isEmpty() && survey.unknown > 0) {
        outcome.problem = Error(
            ErrorKind::KeyDenied, tr("No sorted set could be read."),
            tr("Ask an administrator for the ACL rule +zcard and a key pattern that covers these keys."));
        outcome.status = ExitStatus::Refused;
    }
    addLoads(outcome, "node", tr("Largest nodes"), fullestNodes(keys, listedSlots));
    addLoads(outcome, "slot", tr("Largest slots"), fullestSlots(keys, listedSlots));
    addLoads(outcome, "tag", tr("Largest hash tags"), fullestTags(keys, listedSlots));
    co_return outcome;
}

Task<Outcome> partition(Invocation& call)
{
    PartitionRule rule;
    const std::optional<PartitionRule::By> by = co_await call.arguments.parsed("--by", parsePartitionBy);
    rule.by = by.value_or(rule.by);
    rule.bucket = co_await call.arguments.parsed("--bucket", parseSpan);
    rule.parts = co_await call.arguments.number("--parts", rule.parts);
    rule.segments = co_await call.arguments.number("--segments", rule.segments);
    co_await checkRule(rule);
    const KeyFacts facts = co_await call.openKey();
    const Partition spread = co_await previewPartition(call.session, facts, rule);

    QJsonArray entries;
    QList<QStringList> rows;
    for (const Part& part : spread.parts) {
        QJsonObject entry{{"slot", part.slot}, {"members", part.members}};
        putBytes(entry, "key", part.key);
        entries.append(entry);
        rows.append({previewText(part.key), QString::number(part.slot),
                     (spread.sampled ? "~" : "") + countText(part.members)});
    }
    co_return Outcome{{{"members", spread.members},
                       {"exact", !spread.sampled},
                       {"sampled", orNull(spread.sampled)},
                       {"bucket", spread.bucket ? QJsonValue(spanText(*spread.bucket)) : QJsonValue()},
                       {"unevenness", spread.unevenness()},
                       {"slots", spread.slotCount()},
                       {"parts", entries}},
                      spread.summary() + "\n\n" +
                          tableText({tr("Part"), u'>' + tr("Slot"), u'>' + tr("Members")}, rows)};
}

} // namespace

QList<CliCommand> capacityCommands()
{
    QList<Parameter> planned{keyParameter(),
                             {"--outage", "D", tr("Length of the cleanup outage to forecast (default 6h)")},
                             {"--plans", "FILE", tr("A file of capacity plans, by key pattern")}};
    const QStringList valueNames{"N", "RATE", "D", "N", "SIZE"};
    for (const Figure figure : allFigures()) {
        planned.append({optionOf(figure), valueNames.at(static_cast<qsizetype>(figure)),
                        tr("%1 in the plan, such as %2").arg(figureTitle(figure), figureExample(figure))});
    }
    return {{{"capacity", tr("Compare a key with its capacity plan, and forecast its growth"), planned},
             capacity},
            {{"hot-keys",
              tr("Rank the sorted sets, with their slots and hash tags"),
              {{"--by", "WHAT", tr("Rank by size, memory or change (default size)")},
               {"--match", "GLOB", tr("Only keys that match this pattern")},
               {"--over", "D", tr("Measure change over this time (default 2s with --by change)")},
               {"--count", "N", tr("Number of keys to list (default 20)")}}},
             hotKeys},
            {{"partition",
              tr("Preview how a key's members would spread over several keys"),
              {keyParameter(),
               {"--by", "WHAT", tr("prefix, time or hash"), Parameter::Kind::Required},
               {"--segments", "N", tr("With --by prefix: member segments in the prefix (default 1)")},
               {"--bucket", "D", tr("With --by time: the length of a bucket")},
               {"--parts", "N", tr("With --by hash: the number of parts (default 8)")}}},
             partition}};
}

} // namespace scoreline::app
