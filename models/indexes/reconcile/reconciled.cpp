#include "models/indexes/reconcile/reconciled.h"

#include "models/indexes/reconcile/survey.h"

namespace scoreline::indexes {
namespace {

constexpr qsizetype casesOfEachKind = 100;

Task<bool> anyDifferenceRemains(Session& session, Reconciled result)
{
    QList<Member> members;
    QList<QByteArray> recordNames;
    for (const Difference& difference : std::as_const(result.cases)) {
        if (difference.indexScore) {
            members.append({difference.member, *difference.indexScore});
        } else if (const std::optional<RecordLocation> place = result.records.recordOf(difference.member)) {
            recordNames.append(place->field.value_or(place->key));
        }
    }
    const CheckResult ofMembers = co_await checkMembersAgainstRecords(session, result.records, members);
    const CheckResult ofRecords = co_await checkRecordsAgainstIndex(session, result.records, recordNames);
    co_return !ofMembers.differences.isEmpty() || !ofRecords.differences.isEmpty();
}

} // namespace

void Reconciliations::keep(const IndexSurvey& survey, Instant time)
{
    // An unsaved mapping that found few records says nothing about the index.
    const bool fits = survey.records.mapping() == survey.records.facts().pattern.records ||
                      2 * survey.matches.present > survey.matches.members;
    if (!fits || survey.records.facts().recordsSource == FactSource::Guessed) {
        return;
    }
    const bool isWhole = survey.ending.isComplete();
    const std::optional<Reconciled> earlier = m_results.value(survey.records.index());
    const qint64 knownBefore = earlier ? earlier->differences : 0;
    // A partial check does not clear what a more complete one found.
    if ((!isWhole || (survey.scanError && earlier)) && survey.differences() <= knownBefore) {
        return;
    }
    Reconciled result{.records = survey.records,
                      .time = time,
                      .summary =
                          isWhole ? survey.summary() : tr("%1 It was stopped early.").arg(survey.summary()),
                      .members = survey.matches.members,
                      .differences = survey.differences()};
    for (const DifferenceKind kind : repairableKinds()) {
        result.cases += survey.of(kind).cases.mid(0, casesOfEachKind);
    }
    m_results.insert(survey.records.index(), result);
    if (result.differences > 0 || knownBefore > 0) {
        emit changed();
    }
}

Task<std::optional<Reconciled>> Reconciliations::recall(Session& session, QByteArray key)
{
    std::optional<Reconciled> result = m_results.value(key);
    if (result && result->differences > 0) {
        const Result<bool> remains = co_await attempt(anyDifferenceRemains(session, *result));
        if (!remains.value_or(true)) {
            result.reset();
        }
    }
    co_return result;
}

} // namespace scoreline::indexes
