#include "ui/views/timeline/member_details.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/keys/patterns/library_formats.h"
#include "models/keys/timeline/job_label.h"
#include "ui/kit/view/score_cells.h"

namespace scoreline::views {
namespace {

constexpr qsizetype maxTitleLength = 48;
constexpr qsizetype maxInlineScoreLength = 11;
constexpr qsizetype maxFields = 30;
constexpr qsizetype maxInlineFieldLength = 200;
constexpr qsizetype maxSeparateFields = 6;
constexpr qsizetype maxListedMembers = 10;
constexpr qsizetype maxHexBytes = 4096;
constexpr qsizetype hexBytesPerLine = 8;
/// A score in seconds and a TTL that were set together can differ by about this much.
constexpr std::chrono::seconds sameTime{2};

void addContent(Details& details, const QString& title, const QByteArray& bytes, ContentForm form)
{
    if (form == ContentForm::Readable) {
        details.content(title, bytes);
        return;
    }
    QStringList lines;
    for (qsizetype at = 0; at < std::min(bytes.size(), maxHexBytes); at += hexBytesPerLine) {
        lines.append(QString::fromLatin1(bytes.mid(at, hexBytesPerLine).toHex(' ')));
    }
    details
        .heading(bytes.size() > maxHexBytes
                     ? tr("%1 · hex, first %2 of %3")
                           .arg(title, byteSizeText(maxHexBytes), byteSizeText(bytes.size()))
                     : tr("%1 · hex").arg(title))
        .code(lines.join(u'\n'));
}

/// Short fields share one box. A payload among them gets its own, where it is formatted.
void addFields(Details& details, const Record& record, ContentForm form)
{
    QStringList lines;
    QList<std::pair<QByteArray, QByteArray>> payloads;
    for (const auto& [name, value] : record.fields.mid(0, maxFields)) {
        const bool isPayload = value.size() > maxInlineFieldLength || value.startsWith("{\"");
        if (isPayload && payloads.size() < maxSeparateFields) {
            payloads.append({name, value});
        } else {
            lines.append(previewText(name, 60) + ": " +
                         previewText(form == ContentForm::Hex ? value.toHex() : value, maxInlineFieldLength));
        }
    }
    if (!lines.isEmpty()) {
        details.code(lines.join(u'\n'));
    }
    for (const auto& [name, value] : std::as_const(payloads)) {
        addContent(details, previewText(name, 60), value, form);
    }
}

void addRecord(Details& details, const RecordLocation& place, const Record& record, ContentForm form,
               bool isListed)
{
    details.heading(tr("Record")).paragraph(place.text());
    if (record.summary.presence == Presence::Unknown) {
        details.paragraph(tr("Unknown. %1").arg(record.summary.unknownReason), Tone::Warning);
        return;
    }
    if (record.summary.presence == Presence::Missing) {
        details.paragraph(isListed ? tr("It does not exist, though the index still lists it.")
                                   : tr("It does not exist."),
                          Tone::Warning);
        return;
    }
    details.fact(tr("Type"), record.summary.text());
    if (!record.summary.unknownReason.isEmpty()) {
        details.paragraph(tr("Its content is unknown. %1").arg(record.summary.unknownReason), Tone::Warning);
    }
    if (record.value) {
        addContent(details, tr("Value"), *record.value, form);
    }
    addFields(details, record, form);
    if (record.isCut || record.fields.size() > maxFields) {
        details.paragraph(tr("It is too large to show in full."));
    }
}

void addPosition(Details& details, const KeyFacts& facts, const MemberRow& row, std::optional<double> now)
{
    const double score = row.member.score;
    details.heading(tr("Position"));
    if (const std::optional<Instant> time = facts.timeOf(score)) {
        details.fact(facts.meaning() ? meaningHeading(*facts.meaning()) : tr("Time"),
                     dateTimeText(*time) + u' ' + zoneText(*time));
    }
    if (const std::optional<PackedPriority> packed = priorityIn(score, facts.pattern)) {
        details.fact(tr("Priority"), countText(packed->priority))
            .fact(tr("Counter"), countText(packed->counter))
            .paragraph(tr("The score is priority × 2³² + counter. The lowest runs first."));
    } else if (now) {
        details.fact(tr("From now"), relativeCell(facts, score, now).text);
    }
    // A long number cannot wrap, and would be cut off beside its label.
    if (const QString digits = scoreCell(score).text; digits.size() > maxInlineScoreLength) {
        details.paragraph(tr("Score: %1").arg(digits));
    } else {
        details.fact(tr("Score"), digits);
    }
    details.fact(tr("Rank"), countText(row.rank));
}

/// `listedFor` is the time left until the index time, for a score that is a planned expiry.
QString mismatchText(Duration timeToLive, Duration listedFor)
{
    if (std::chrono::abs(timeToLive - listedFor) <= sameTime) {
        return {};
    }
    return (timeToLive < listedFor ? tr("The TTL ends %1 before the index time.")
                                   : tr("The TTL ends %1 after the index time."))
        .arg(durationText(timeToLive - listedFor));
}

/// The score and the record's TTL side by side, because they are often confused.
void addExpiry(Details& details, const KeyFacts& facts, const MemberReading& reading, bool isField,
               std::optional<double> now)
{
    const double score = reading.row->member.score;
    const Result<std::optional<Instant>>& expiry = reading.recordExpiry;
    const bool plansExpiry = facts.meaning() == Meaning::Expiry || facts.meaning() == Meaning::Purge;
    const bool hasTtl = expiry && *expiry;
    const Duration timeToLive = hasTtl ? **expiry - localNow() : Duration();
    QString ttlText = hasTtl ? tr("in %1").arg(durationText(timeToLive)) : tr("none");
    if (!expiry) {
        ttlText = expiry.error().isDenied() ? tr("unknown: needs +pttl") : tr("unknown");
    }
    details.heading(tr("Index time and TTL"))
        .fact(tr("Index"), now ? relativeCell(facts, score, now).text : facts.codec.pointText(score))
        .fact(isField ? tr("Hash TTL") : tr("TTL"), ttlText)
        .paragraph(isField ? tr("The index time deletes nothing. A TTL makes Redis delete the whole hash, "
                                "and leaves the member in the index.")
                           : tr("The index time deletes nothing. A TTL makes Redis delete the record, and "
                                "leaves the member in the index."));
    const std::optional<Instant> listed = facts.timeOf(score);
    const std::optional<Instant> present = now ? facts.timeOf(*now) : std::nullopt;
    const QString mismatch =
        hasTtl && listed && present ? mismatchText(timeToLive, *listed - *present) : QString();
    if (plansExpiry && !mismatch.isEmpty()) {
        details.paragraph(mismatch, Tone::Warning);
    }
    // A field can have a TTL of its own, which is not read.
    if (plansExpiry && expiry && !hasTtl && !isField) {
        details.paragraph(tr("With no TTL, the record stays until a sweep or the application deletes it."));
    }
}

} // namespace

Details memberDetails(const KeyFacts& facts, const QByteArray& member, const MemberReading& reading,
                      std::optional<double> now, ContentForm form)
{
    const bool fitsTitle = !member.isEmpty() && member.size() <= maxTitleLength;
    Details details(fitsTitle ? displayText(member) : jsonJobLabel(member).value_or(tr("Member")));
    if (reading.row) {
        addPosition(details, facts, *reading.row, now);
    } else {
        details.paragraph(tr("It is no longer in the set."), Tone::Warning);
    }
    const std::optional<RecordLocation> place = reading.record ? facts.recordOf(member) : std::nullopt;
    if (place && reading.row && facts.codec.hasDates() &&
        reading.record->summary.presence == Presence::Present) {
        addExpiry(details, facts, reading, place->field.has_value(), now);
    }
    if (!fitsTitle || form == ContentForm::Hex) {
        addContent(details, tr("Member"), member, form);
    }
    if (place) {
        addRecord(details, *place, *reading.record, form, reading.row.has_value());
    }
    return details;
}

Details selectionDetails(const QList<QByteArray>& members)
{
    QStringList lines;
    for (const QByteArray& member : members.mid(0, maxListedMembers)) {
        lines.append(jsonJobLabel(member).value_or(memberCell(member.left(maxTitleLength)).text));
    }
    if (members.size() > maxListedMembers) {
        lines.append(tr("and %1 more").arg(countText(members.size() - maxListedMembers)));
    }
    return Details(tr("%1 selected").arg(membersText(members.size())))
        .paragraph(lines.join(u'\n'))
        .paragraph(tr("Shift+click selects only rows that have been on screen. To select a long range, drag "
                      "over it in the timeline."));
}

} // namespace scoreline::views
