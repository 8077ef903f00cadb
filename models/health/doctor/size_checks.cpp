#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/health/capacity/assessment.h"
#include "models/health/doctor/checks.h"

#include <QRegularExpression>

#include <cmath>

namespace scoreline::health {

using namespace history;

namespace {

constexpr double minGain = 20;
constexpr double minGainedShare = 0.01;
/// Over a shorter time, a traffic burst also looks like steady growth, so only a steep rise counts.
constexpr std::chrono::minutes shortObservation{10};
constexpr double minShareInShortObservation = 0.25;
constexpr std::chrono::days planHorizon{7};
constexpr double hotPerSecond = 1000;
constexpr qint64 hotMembers = 1'000'000;
constexpr Duration presencePeriod = 10min;
constexpr qint64 minUntrimmedMembers = 1000;
constexpr std::chrono::days minUntrimmedAge{45};

/// An index grows with its records, and a library keeps finished jobs unless configured otherwise.
bool growsByDesign(const KeyEvidence& key)
{
    const KeyFacts& facts = key.facts;
    return key.is(Role::Index) || (key.isThirdParty() && !key.is(Role::Queue) && !key.is(Role::Window)) ||
           (key.is(Role::Window) && facts.members <= facts.pattern.limit.value_or(0)) ||
           (!facts.codec.isTime() && (!facts.role || facts.roleIsGuess()));
}

/// The period over which to measure the insert rate, in score units.
std::optional<double> trafficPeriod(const KeyEvidence& key)
{
    const ScoreCodec codec = key.facts.codec;
    if (!codec.isTime() || !key.now || key.is(Role::Queue) || key.is(Role::Expiry)) {
        return std::nullopt;
    }
    const double minute = codec.lengthOf(Duration(1min));
    return std::clamp(key.window().value_or(minute), codec.lengthOf(Duration(1s)), minute);
}

/// The figures of the plan other than its maximum.
Verdict checkPlannedFigures(const KeyEvidence& key)
{
    if (!key.plansMoreThanSize()) {
        return {};
    }
    const Sample present{.time = key.runningTime, .members = key.facts.members};
    const Assessment assessment = assess(
        key.plan, key.history.value_or(QList<Sample>()) + QList<Sample>{present}, key.reading, key.marks);
    Finding finding{.remedy = tr("Find out what has changed, or correct the plan."), .view = "capacity"};
    QStringList unseen;
    for (const auto [figure, planned] : key.plan.asKeyValueRange()) {
        const Measurement measured = assessment.measured[figure];
        if (!measured.value) {
            unseen.append(figureTitle(figure).toLower());
        } else if (measured.isOverPlan && figure != Figure::MaxMembers) {
            finding.message +=
                tr("Its %1 is %2, above the planned %3. ")
                    .arg(figureTitle(figure).toLower(), measured.text, figureText(figure, planned));
            finding.evidence.append({figureTitle(figure), measured.how});
        }
    }
    if (!finding.message.isEmpty()) {
        finding.message = finding.message.trimmed();
        return finding;
    }
    return unseen.isEmpty()
               ? Verdict()
               : Verdict(fail(
                     ErrorKind::BadInput,
                     tr("Planned figures with no measurement in the last day: %1.").arg(unseen.join(", ")),
                     tr("Watch the key, or run scoreline-cli sample.")));
}

} // namespace

std::optional<Coverage> coverageOfPlan(const KeyEvidence& key)
{
    if (key.plan.contains(Figure::LargestReply)) {
        return Coverage{key.reading.membersSampled, key.facts.members};
    }
    return key.plan.isEmpty() ? std::nullopt : std::optional(Coverage());
}

Probes sizeProbes(const KeyEvidence& key)
{
    Probes probes;
    if (const std::optional<double> period = trafficPeriod(key);
        period && static_cast<double>(key.facts.members) >= hotPerSecond) {
        probes.append({Probe::Recent, {*key.now - *period, *key.now}});
    }
    if (coverageOfTrimming(key)) {
        probes.append(
            {Probe::SeenLately, {*key.now - key.facts.codec.lengthOf(presencePeriod), infiniteScore}});
    }
    return probes;
}

bool needsHistory(const KeyEvidence& key)
{
    return !key.plan.isEmpty() || !growsByDesign(key);
}

std::optional<Coverage> coverageOfTrimming(const KeyEvidence& key)
{
    static const QRegularExpression presence(
        "online|presence|heartbeat|last.?seen|alive|connected|active|session",
        QRegularExpression::CaseInsensitiveOption);
    const KeyFacts& facts = key.facts;
    const bool applies = !facts.role && !key.isThirdParty() && facts.codec.isTime() &&
                         !facts.mayBeGeohashes() && facts.extent && key.now &&
                         QString::fromLatin1(facts.key).contains(presence);
    return applies ? std::optional(Coverage()) : std::nullopt;
}

Verdict checkNeverTrimmed(const KeyEvidence& key)
{
    const KeyFacts& facts = key.facts;
    if (!coverageOfTrimming(key) || facts.members < minUntrimmedMembers ||
        *key.now - facts.extent->from < facts.codec.lengthOf(Duration(minUntrimmedAge))) {
        return {};
    }
    const Result<Tally> lately = key.tally(Probe::SeenLately);
    if (!lately || !key.ttl) {
        return fail(lately ? key.ttl.error() : lately.error());
    }
    if (2 * lately->count > facts.members) {
        return {};
    }
    Finding finding{
        .message = tr("%1 of %2 members were seen in the last %3, and the oldest %4. %5, so nothing prunes "
                      "this set.")
                       .arg(countText(lately->count), countText(facts.members), durationText(presencePeriod),
                            facts.codec.relativeText(facts.extent->from, *key.now),
                            *key.ttl < 0 ? tr("There is no TTL") : tr("Its TTL keeps being renewed")),
        .remedy = tr("Remove old members with ZREMRANGEBYSCORE, at each heartbeat or on a timer."),
        .evidence = {{tr("Members"), countText(facts.members)},
                     {tr("Treated as"), tr("a set of who is present, guessed from its name")}}};
    if (key.bytes) {
        finding.evidence.append({tr("Memory"), tr("about %1").arg(byteSizeText(*key.bytes))});
    }
    return finding;
}

Verdict checkGrowing(const KeyEvidence& key)
{
    return checkGrowth(key, growsByDesign(key));
}

Verdict checkGrowth(const KeyEvidence& key, bool isExpected)
{
    const std::optional<qint64> plan = key.plannedMaximum();
    if (isExpected && !plan) {
        return {};
    }
    if (!key.history) {
        return fail(key.history.error());
    }
    const Result<Growth> growth = growthOf(*key.history);
    if (!growth) {
        return fail(ErrorKind::BadInput, tr("There is too little history from the last day."),
                    tr("Watch the key, or run scoreline-cli sample."));
    }
    const auto members = static_cast<double>(key.facts.members);
    const double rate = growth->membersPerSecond;
    const double gain = rate * secondsOf(growth->observed);
    // A cleanup since the last sample has undone the growth.
    const bool isCleaned = members < static_cast<double>(key.history->last().members) - gain / 2;
    const double share = growth->observed < shortObservation ? minShareInShortObservation : minGainedShare;
    if (!growth->isSteady || gain < std::max(minGain, members * share) || isCleaned) {
        return {};
    }
    const double secondsToPlan =
        plan ? std::max(static_cast<double>(*plan) - members, 0.0) / rate : infiniteScore;
    const bool planIsNear = secondsToPlan <= secondsOf(planHorizon);
    if (isExpected && !planIsNear) {
        return {};
    }
    Finding finding{
        .message = tr("It has grown steadily for %1, with a net gain of %2.")
                       .arg(durationText(growth->observed), membersText(std::llround(gain))),
        .remedy =
            tr("Check that whatever removes members runs and keeps up. Counts show only the net change."),
        .evidence = {{tr("Net growth"), tr("%1 an hour").arg(membersText(std::llround(rate * 3600)))},
                     {tr("Members"), countText(key.facts.members)},
                     {tr("Samples"), countText(key.history->size())}},
        .view = plan ? "capacity" : "history"};
    if (planIsNear && secondsToPlan > 0) {
        finding.evidence.append(
            {tr("Plan"),
             tr("%1, reached in about %2")
                 .arg(countText(*plan), durationText(std::chrono::seconds(std::llround(secondsToPlan))))});
    }
    return finding;
}

Verdict checkOverPlan(const KeyEvidence& key)
{
    const std::optional<qint64> plan = key.plannedMaximum();
    Verdict figures = checkPlannedFigures(key);
    if (!plan || (key.facts.members <= *plan && figures && *figures)) {
        return figures;
    }
    Finding finding{
        .remedy =
            tr("Clean up sooner, split the key, or raise the planned maximum if there is enough memory."),
        .evidence = {{tr("Members"), countText(key.facts.members)}, {tr("Plan"), countText(*plan)}},
        .view = "capacity"};
    if (key.facts.members > *plan) {
        finding.message = tr("It holds %1, more than the planned maximum of %2.")
                              .arg(membersText(key.facts.members), countText(*plan));
        return finding;
    }
    const QList<Sample> samples = key.history.value_or(QList<Sample>());
    const auto peak = std::max_element(samples.begin(), samples.end(), [](const Sample& a, const Sample& b) {
        return a.members < b.members;
    });
    if (peak == samples.end() || peak->members <= *plan) {
        return figures;
    }
    finding.severity = Severity::Note;
    finding.message = tr("It held %1 at %2, more than the planned maximum of %3.")
                          .arg(membersText(peak->members), zonedTimeText(peak->time), countText(*plan));
    return finding;
}

Verdict checkHotKey(const KeyEvidence& key)
{
    const Result<Tally> recent = key.tally(Probe::Recent);
    const ScoreCodec codec = key.facts.codec;
    Finding finding{
        .remedy = tr("A key lives in one slot on one primary. Split it by tenant, region or time bucket."),
        .evidence = {{tr("Members"), countText(key.facts.members)}},
        .view = "hot-keys"};
    if (const std::optional<double> period = trafficPeriod(key); period && recent) {
        const double rate = static_cast<double>(recent->count) / (*period / codec.unitsPerSecond());
        if (rate >= hotPerSecond) {
            finding.message =
                tr("Judging by their scores, members are added to this one key at %1.").arg(rateText(rate));
            finding.evidence.append(
                {tr("Last %1").arg(codec.lengthText(*period)), membersText(recent->count)});
            return finding;
        }
    }
    if (key.facts.members < hotMembers) {
        return recent ? Verdict() : Verdict(fail(recent.error()));
    }
    finding.severity = Severity::Note;
    finding.message = tr("This one key holds %1, and a cluster cannot spread a key across nodes.")
                          .arg(membersText(key.facts.members));
    return finding;
}

} // namespace scoreline::health
