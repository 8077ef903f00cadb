#include "models/indexes/reconcile/survey.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/keys/edits/undo_journal.h"

namespace scoreline::indexes {
namespace {

using Kind = DifferenceKind;

/// Limit on the kept cases of one kind, since a member can be megabytes long.
constexpr qint64 maxKeptBytes = qint64{4} * 1024 * 1024;

Task<Batch> surveyStep(Session& session, SurveyWalk& walk, IndexSurvey& survey)
{
    const CheckResult checked = co_await walk.step(session);
    survey.take(checked);
    co_return Batch{.handled = checked.matches.members + checked.records, .isLast = walk.isFinished()};
}

} // namespace

Density DifferenceTally::toDensity(const DensityRequest& request) const
{
    Density density = bins.toDensity(request.range, request.columns);
    QList<Member> marks;
    qint64 below = 0;
    for (const Difference& difference : cases) {
        const std::optional<double> place = difference.place();
        below += place && *place < request.range.from ? 1 : 0;
        if (place && request.range.contains(*place)) {
            marks.append({difference.member, *place});
        }
    }
    if (hasAllCases() && marks.size() <= request.maxMarks) {
        std::sort(marks.begin(), marks.end(),
                  [](const Member& a, const Member& b) { return a.score < b.score; });
        density.histogram = {.below = below};
        density.marks = marks;
        density.step = 0;
    }
    return density;
}

void IndexSurvey::take(const CheckResult& checked)
{
    matches += checked.matches;
    recordsSeen += checked.records;
    const KeyFacts& facts = records.facts();
    const bool holdsDates = facts.codec.isTime() && facts.guess && facts.guess->unit != Unit::Plain;
    for (const Difference& difference : checked.differences) {
        DifferenceTally& tally = tallies.at(static_cast<std::size_t>(difference.kind));
        if (tally.cases.size() < maxCasesKept && tally.journalBytes < maxKeptBytes) {
            tally.cases.append(difference);
        }
        ++tally.count;
        tally.journalBytes += journalBytesFor(difference.member.size());
        if (difference.place()) {
            tally.bins.add(*difference.place());
        }
        // In a record, 0 or -1 often means "never". As a score it is in the past, and would be swept.
        if (const std::optional<double>& recordScore = difference.recordScore;
            holdsDates && recordScore && *recordScore != infiniteScore &&
            !isDateOfThisCentury(*recordScore, facts.codec)) {
            tally.nonTimestampScore = recordScore;
        }
    }
}

qint64 IndexSurvey::differences() const
{
    return of(Kind::Orphan).count + of(Kind::Missing).count + of(Kind::WrongScore).count;
}

QList<Difference> IndexSurvey::cases() const
{
    QList<Difference> all;
    for (const DifferenceTally& tally : tallies) {
        all += tally.cases;
    }
    const auto order = [](const Difference& difference) {
        return std::tuple(std::max(difference.kind, Kind::WrongScore), difference.place(), difference.member);
    };
    std::sort(all.begin(), all.end(),
              [&](const Difference& a, const Difference& b) { return order(a) < order(b); });
    return all;
}

QString IndexSurvey::summary() const
{
    QStringList parts;
    const auto say = [&](Kind kind, const QString& one, const QString& many) {
        if (of(kind).count > 0) {
            parts.append(countText(of(kind).count, one, many));
        }
    };
    say(Kind::Orphan, tr("%1 member has no record"), tr("%1 members have no record"));
    say(Kind::Missing, tr("%1 record is not in the index"), tr("%1 records are not in the index"));
    say(Kind::WrongScore, tr("%1 score is wrong"), tr("%1 scores are wrong"));
    if (parts.isEmpty() && scanError) {
        return tr("No difference in %1.").arg(membersText(matches.members));
    }
    if (parts.isEmpty()) {
        return tr("No difference in %1 and %2.")
            .arg(membersText(matches.members), countText(recordsSeen, tr("%1 record"), tr("%1 records")));
    }
    const QString last = parts.takeLast();
    return parts.isEmpty() ? last + u'.' : tr("%1, and %2.").arg(parts.join(", "), last);
}

QStringList IndexSurvey::caveats() const
{
    QStringList sentences;
    if (const qint64 count = of(Kind::Unknown).count; count > 0) {
        sentences.append(
            countText(count, tr("%1 record is unknown, because you have no permission to read it."),
                      tr("%1 records are unknown, because you have no permission to read them.")));
    }
    if (const qint64 count = of(Kind::NoScore).count; count > 0) {
        sentences.append(tr("%1 no number or date in %2.")
                             .arg(countText(count, tr("%1 record has"), tr("%1 records have")),
                                  previewText(*records.scoreField(), 60)));
    }
    if (const qint64 count = of(Kind::Unmapped).count; count > 0) {
        sentences.append(countText(count, tr("%1 member does not fit the mapping."),
                                   tr("%1 members do not fit the mapping.")));
    }
    if (scanError) {
        sentences.append(
            tr("It is unknown whether any records are missing from the index. %1").arg(scanError->message()));
    }
    if (!records.scoreField()) {
        sentences.append(tr("Without a score field, scores are not checked and no member can be added."));
    }
    return sentences;
}

SurveyWalk::SurveyWalk(const IndexRecords& records, Sides sides) : m_records(records)
{
    if (sides != Sides::Records) {
        m_members = FullScan::overMembers(records.index(), records.facts().members);
    }
    if (sides != Sides::Members) {
        m_names = records.walk();
    }
}

Task<CheckResult> SurveyWalk::step(Session& session)
{
    if (m_members) {
        const QList<Member> members = co_await m_members->step(session);
        if (m_members->isFinished()) {
            m_members.reset();
        }
        co_return co_await checkMembersAgainstRecords(session, m_records, members);
    }
    const Result<QList<Member>> names = co_await attempt(m_names->step(session));
    if (!names && !names.error().isDenied()) {
        co_return fail(names.error());
    }
    if (!names || m_names->isFinished()) {
        m_names.reset();
    }
    if (!names) {
        m_scanError = names.error();
        co_return CheckResult();
    }
    co_return co_await checkRecordsAgainstIndex(session, m_records, namesOf(*names));
}

std::optional<Error> reasonToSkipRecords(const KeyFacts& index)
{
    if (!index.pattern.library) {
        return std::nullopt;
    }
    return Error(ErrorKind::BadInput, tr("A queue library spreads its jobs over several keys."));
}

Task<IndexSurvey> surveyIndex(Session& session, IndexRecords records, ProgressControl control,
                              std::optional<Error> skipsRecords)
{
    IndexSurvey survey{.records = records};
    SurveyWalk walk(records, skipsRecords ? SurveyWalk::Sides::Members : SurveyWalk::Sides::Both);
    const NextBatch next = [&] { return surveyStep(session, walk, survey); };
    // There are about as many records as members.
    const qint64 total = (skipsRecords ? 1 : 2) * records.facts().members;
    survey.ending = co_await runBatches(total, withEstimatedTotal(control), next);
    survey.scanError = skipsRecords ? skipsRecords : walk.scanError();

    co_return survey;
}

} // namespace scoreline::indexes
