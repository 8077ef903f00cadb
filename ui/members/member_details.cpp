#include "ui/members/member_details.h"

#include "models/core/bytes.h"
#include "models/core/number_text.h"
#include "models/core/time_text.h"
#include "ui/view/score_cells.h"

namespace scoreline {
namespace {

constexpr qsizetype longestTitle = 48;
constexpr qsizetype mostFields = 30;

void addRecord(Details& details, const RecordPlace& place, const Record& record)
{
    details.heading(tr("Record")).paragraph(place.text());
    if (record.summary.presence == Presence::Unknown) {
        details.paragraph(tr("Unknown. %1").arg(record.summary.obstacle), Tone::Warning);
        return;
    }
    if (record.summary.presence == Presence::Missing) {
        details.paragraph(tr("It does not exist, though the index still lists it."), Tone::Warning);
        return;
    }
    details.fact(tr("Type"), record.summary.text());
    if (record.value) {
        details.content(tr("Value"), *record.value);
    }
    QStringList lines;
    for (const auto& [name, value] : record.fields.mid(0, mostFields)) {
        lines.append(previewText(name, 60) + ": " + previewText(value, 200));
    }
    if (!lines.isEmpty()) {
        details.code(lines.join(u'\n'));
    }
    if (record.isCut || record.fields.size() > mostFields) {
        details.paragraph(tr("It is too large to be shown whole."));
    }
}

} // namespace

Details memberDetails(const KeyFacts& facts, const QByteArray& member, const std::optional<MemberRow>& row,
                      const std::optional<Record>& record, std::optional<double> now)
{
    const bool fitsTitle = !member.isEmpty() && member.size() <= longestTitle;
    Details details(fitsTitle ? displayText(member) : tr("Member"));
    if (!row) {
        details.paragraph(tr("It is no longer in the set."), Tone::Warning);
    } else {
        const double score = row->member.score;
        details.heading(tr("Place"));
        if (facts.timeOf(score)) {
            details.fact(facts.meaning() ? meaningHeading(*facts.meaning()) : tr("Time"),
                         dateTimeText(*facts.timeOf(score)) + u' ' + zoneText(*facts.timeOf(score)));
        }
        if (now) {
            details.fact(tr("From now"), relativeCell(facts, score, now).text);
        }
        details.fact(tr("Score"), scoreCell(score).text).fact(tr("Rank"), countText(row->rank));
    }
    if (!fitsTitle) {
        details.content(tr("Member"), member);
    }
    if (const std::optional<RecordPlace> place = facts.recordOf(member); place && record) {
        addRecord(details, *place, *record);
    }
    return details;
}

} // namespace scoreline
