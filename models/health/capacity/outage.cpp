#include "models/health/capacity/outage.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"

#include <cmath>

namespace scoreline::health {

using namespace history;

namespace {

constexpr double assumedCadenceSeconds = 60;
constexpr double assumedBytesPerMember = 100;
/// In a smaller set, the key's own overhead is most of the memory.
constexpr qint64 minMembersForMemoryAverage = 10;
constexpr double maxCount = 1e18;

OutageInput inputOf(Figure figure, double value, Source source)
{
    return {figureName(figure), figureTitle(figure), value, figureText(figure, value), source};
}

/// The higher of the planned and the measured rate, to be safe. Without a plan, the rate of upcoming
/// deadlines is used instead, because counts show almost no inserts while cleanup nearly keeps up.
std::optional<OutageInput> insertRateOf(const Assessment& known)
{
    const Measurement measured = known.measured[Figure::InsertRate];
    const double seen = measured.value.value_or(0);
    const double planned = known.plan.value(Figure::InsertRate);
    if (const std::optional<MemberFlow>& due = known.reading.comingDue;
        planned == 0 && due && due->perSecond() > seen) {
        OutageInput input = inputOf(Figure::InsertRate, due->perSecond(), Source::Assumed);
        input.valueText =
            tr("%1, from the members due in the next %2").arg(input.valueText, durationText(due->length));
        return input;
    }
    if (seen > planned) {
        OutageInput input = inputOf(Figure::InsertRate, seen, Source::Measured);
        input.valueText = measured.text;
        return input;
    }
    return planned > 0 ? std::optional(inputOf(Figure::InsertRate, planned, Source::Planned)) : std::nullopt;
}

OutageInput cadenceOf(const Assessment& known)
{
    if (known.plan.contains(Figure::CleanupEvery)) {
        return inputOf(Figure::CleanupEvery, known.plan[Figure::CleanupEvery], Source::Planned);
    }
    const double seen = known.measured[Figure::CleanupEvery].value.value_or(0);
    return seen > 0 ? inputOf(Figure::CleanupEvery, seen, Source::Measured)
                    : inputOf(Figure::CleanupEvery, assumedCadenceSeconds, Source::Assumed);
}

OutageInput deleteOf(const Assessment& known, double arrivingPerRun)
{
    if (known.plan.contains(Figure::LargestDelete)) {
        return inputOf(Figure::LargestDelete, known.plan[Figure::LargestDelete], Source::Planned);
    }
    // A routine run removes only what has arrived, which does not show how much it could remove.
    if (const double seen = known.measured[Figure::LargestDelete].value.value_or(0);
        seen > 2 * arrivingPerRun) {
        return inputOf(Figure::LargestDelete, seen, Source::Measured);
    }
    OutageInput input = inputOf(Figure::LargestDelete, std::ceil(2 * arrivingPerRun), Source::Assumed);
    input.valueText = tr("%1, twice the inserts per cleanup interval").arg(input.valueText);
    return input;
}

OutageInput bytesPerMemberOf(const Sample& latest)
{
    const bool isKnown = latest.bytes && latest.members >= minMembersForMemoryAverage;
    const double bytes = isKnown ? static_cast<double>(*latest.bytes) / static_cast<double>(latest.members)
                                 : assumedBytesPerMember;
    return {"bytes_per_member", tr("Memory per member"), bytes, byteSizeText(std::llround(bytes)),
            isKnown ? Source::Measured : Source::Assumed};
}

QString answerOf(const Outage& outage, bool isBasedOnCounts)
{
    QStringList sentences{tr("The key gains %1 (about %2), for a total of %3 members.")
                              .arg(membersText(outage.addedMembers), byteSizeText(outage.addedBytes),
                                   countText(outage.members))};
    if (isBasedOnCounts) {
        sentences << tr("It may gain more: counts show only net growth.");
    }
    if (outage.exceedsPlan) {
        sentences << tr("That is over the planned maximum.");
    }
    if (outage.exceedsMaxmemory.value_or(false)) {
        sentences << tr("The server reaches maxmemory.");
    }
    sentences << (outage.catchUp
                      ? tr("Cleanup then needs %1 to catch up.").arg(durationText(*outage.catchUp))
                      : tr("Cleanup never catches up: each run removes no more than is added between runs."));
    QStringList assumed;
    for (const OutageInput& input : outage.inputs) {
        if (input.source == Source::Assumed) {
            assumed << input.title.toLower();
        }
    }
    if (!assumed.isEmpty()) {
        sentences << tr("Assumed: %1.").arg(assumed.join(", "));
    }
    return sentences.join(u' ');
}

} // namespace

QString sourceName(Source source)
{
    return QStringList{"planned", "measured", "assumed"}.at(static_cast<qsizetype>(source));
}

QString OutageInput::text() const
{
    return QStringList{tr("%1 (planned)"), tr("%1 (measured)"), tr("%1 (assumed)")}
        .at(static_cast<qsizetype>(source))
        .arg(valueText);
}

Result<Duration> parseOutage(const QString& text)
{
    Result<Duration> length = parseDuration(text);
    if (length == Duration()) {
        return fail(ErrorKind::BadInput, tr("The duration must be longer than zero."),
                    tr("Enter one such as 6h."));
    }
    return length;
}

Result<Outage> outageOf(const Assessment& assessment, Duration length)
{
    const std::optional<OutageInput> rate = insertRateOf(assessment);
    if (!rate) {
        return fail(ErrorKind::BadInput, tr("The insert rate is not known yet."),
                    tr("Add an insert rate to the plan."));
    }
    const OutageInput cadence = cadenceOf(assessment);
    const double arrivingPerRun = std::min(rate->value * cadence.value, maxCount);
    const OutageInput removal = deleteOf(assessment, arrivingPerRun);
    const OutageInput memberSize = bytesPerMemberOf(assessment.latest);
    const double added = std::min(std::round(rate->value * secondsOf(length)), maxCount);

    Outage outage{.addedMembers = std::llround(added),
                  .addedBytes = std::llround(std::min(added * memberSize.value, maxCount)),
                  .members = assessment.latest.members + std::llround(added),
                  .inputs = {*rate, cadence, removal, memberSize}};
    if (const double gainPerRun = removal.value - arrivingPerRun; gainPerRun > 1e-6) {
        outage.catchUp = durationOf(std::ceil(added / gainPerRun) * cadence.value);
    }
    outage.exceedsPlan = assessment.plan.contains(Figure::MaxMembers) &&
                         static_cast<double>(outage.members) > assessment.plan[Figure::MaxMembers];
    if (const std::optional<ServerMemory>& memory = assessment.reading.memory) {
        outage.exceedsMaxmemory = memory->maximum > 0 && memory->used + outage.addedBytes > memory->maximum;
    }
    outage.text =
        answerOf(outage, rate->source == Source::Measured && assessment.measured[Figure::InsertRate].isNet);
    return outage;
}

} // namespace scoreline::health
