#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/health/doctor/checks.h"

#include <QRegularExpression>

#include <array>
#include <cmath>

namespace scoreline::health {

namespace {

/// 2^53. From here on, a double cannot hold every whole number.
constexpr double firstInexact = 9'007'199'254'740'992.0;
constexpr Duration toleratedLead = 5s;
constexpr qsizetype minForFields = 6;
constexpr qsizetype maxCompositeLength = 512;

constexpr std::array<std::pair<Probe, Unit>, 4> unitProbes{{{Probe::InSeconds, Unit::Seconds},
                                                            {Probe::InMilliseconds, Unit::Milliseconds},
                                                            {Probe::InMicroseconds, Unit::Microseconds},
                                                            {Probe::InNanoseconds, Unit::Nanoseconds}}};

bool holdsPastTimes(const KeyEvidence& key)
{
    const std::optional<Meaning> meaning = key.facts.meaning();
    return key.facts.codec.isTime() &&
           (key.is(Role::Window) || meaning == Meaning::Finished || meaning == Meaning::Delivered);
}

/// A field that repeats a few words or has the form name=value is probably a filter. Ids and times are not.
bool isFilter(const QList<QByteArray>& values)
{
    static const QRegularExpression named("^[A-Za-z_]+=[^=]");
    static const QRegularExpression word("^(?![0-9a-f]{3,}$)[A-Za-z]");
    const auto allMatch = [&](const QRegularExpression& form) {
        return std::ranges::all_of(
            values, [&](const QByteArray& value) { return QString::fromLatin1(value).contains(form); });
    };
    const qsizetype distinct = QSet<QByteArray>(values.begin(), values.end()).size();
    return distinct * 2 <= values.size() && (allMatch(named) || (distinct > 1 && allMatch(word)));
}

/// Some values of each field that looks like a filter, if nearly all members have the same fields.
QStringList filtersIn(const QList<Member>& sample, char separator)
{
    QMap<qsizetype, QList<QList<QByteArray>>> byLength;
    for (const Member& member : sample) {
        if (member.name.size() <= maxCompositeLength && !member.name.startsWith('{') &&
            !member.name.startsWith('[')) {
            const QList<QByteArray> fields = member.name.split(separator);
            byLength[fields.size()].append(fields);
        }
    }
    QStringList filters;
    for (const QList<QList<QByteArray>>& rows : std::as_const(byLength)) {
        const qsizetype fieldCount = rows.first().size();
        if (fieldCount < 3 || rows.size() * 10 < sample.size() * 9) {
            continue;
        }
        for (qsizetype field = 0; field < fieldCount; ++field) {
            QList<QByteArray> values;
            QStringList shown;
            for (const QList<QByteArray>& fields : rows) {
                values.append(fields[field]);
                shown.append(previewText(fields[field], 24));
            }
            if (isFilter(values)) {
                shown.removeDuplicates();
                filters.append(shown.mid(0, 3).join(", "));
            }
        }
    }
    return filters;
}

} // namespace

Coverage sampleCoverage(const KeyEvidence& key)
{
    return {key.sample ? key.sample->size() : 0, key.facts.members};
}

std::optional<Coverage> coverageOfCompositeMembers(const KeyEvidence& key)
{
    const bool isExempt = key.isThirdParty() || key.is(Role::Window) || key.is(Role::Queue);
    return isExempt ? std::nullopt : std::optional(sampleCoverage(key));
}

QString memberText(const KeyFacts& facts, const Member& member)
{
    return tr("%1 at %2").arg(previewText(member.name, 60), facts.codec.pointText(member.score));
}

Probes scoreProbes(const KeyEvidence& key)
{
    const ScoreCodec codec = key.facts.codec;
    Probes probes;
    for (const auto& [probe, unit] : unitProbes) {
        if (codec.isTime() && unit != codec.unit()) {
            probes.append({probe, thisCentury(ScoreCodec(unit))});
        }
    }
    // In any other unit, a score this large is a sentinel for "never".
    if (!key.isThirdParty() && (codec.unit() == Unit::Plain || codec.unit() == Unit::Nanoseconds)) {
        const double largest = std::numeric_limits<double>::max();
        probes.append({Probe::TooHigh, {firstInexact, largest}});
        probes.append({Probe::TooLow, {-largest, -firstInexact}});
    }
    if (holdsPastTimes(key) && key.now && key.clockSource == Clock::Source::Server) {
        probes.append({Probe::Ahead, {*key.now + codec.lengthOf(toleratedLead), thisCentury(codec).to}});
    }
    return probes;
}

Verdict checkMixedUnits(const KeyEvidence& key)
{
    QList<Fact> evidence{{tr("Read as"), unitText(key.facts.codec.unit())}};
    qint64 mismatches = 0;
    for (const auto& [probe, unit] : unitProbes) {
        const Result<Tally> tally = key.tally(probe);
        if (!tally) {
            return fail(tally.error());
        }
        if (tally->count > 0) {
            mismatches += tally->count;
            evidence.append({tr("In %1").arg(unitText(unit)),
                             tr("%1, such as %2 with %3")
                                 .arg(countText(tally->count), previewText(tally->first.name, 60),
                                      QString::fromLatin1(scoreText(tally->first.score)))});
        }
    }
    if (mismatches == 0) {
        return {};
    }
    return Finding{
        .severity = Severity::Critical,
        .message =
            tr("%1 of %2 scores appear to be in a unit other than %3. They sort as if far in the past or "
               "future.")
                .arg(countText(mismatches), countText(key.facts.members), unitText(key.facts.codec.unit())),
        .remedy = tr("Make every writer use one unit, then rescore the others. If all are in the other unit, "
                     "correct the key's pattern."),
        .evidence = evidence};
}

Verdict checkPrecision(const KeyEvidence& key)
{
    const Result<Tally> high = key.tally(Probe::TooHigh);
    const Result<Tally> low = key.tally(Probe::TooLow);
    if (!high || !low) {
        return fail(high ? low.error() : high.error());
    }
    const qint64 count = high->count + low->count;
    if (count == 0) {
        return {};
    }
    const Member& example = high->count > 0 ? high->first : low->first;
    const double size = std::abs(example.score);
    const QString step = QString::fromLatin1(scoreText(std::nextafter(size, infiniteScore) - size));
    return Finding{
        .severity = key.facts.codec.isTime() ? Severity::Note : Severity::Warning,
        .message = tr("%1 of %2 scores are 2^53 or larger, where Redis rounds to steps of %3 or more. Nearby "
                      "values become equal.")
                       .arg(countText(count), countText(key.facts.members), step),
        .remedy = tr("Use microseconds or a smaller number as the score, and keep exact ids in the member."),
        .evidence = {{tr("Member"), previewText(example.name, 60)},
                     {tr("Its score"), QString::fromLatin1(scoreText(example.score))},
                     {tr("Step"), step}}};
}

Verdict checkWritersClocks(const KeyEvidence& key)
{
    if (!holdsPastTimes(key)) {
        return {};
    }
    if (key.clockSource == Clock::Source::Manual) {
        return fail(ErrorKind::BadInput, tr("The clock is set manually."), tr("Use the server's clock."));
    }
    if (key.clockSource == Clock::Source::Local) {
        return fail(ErrorKind::CommandDenied, tr("The server's clock cannot be read."),
                    tr("Ask for the ACL rule +time."));
    }
    const Result<Tally> ahead = key.tally(Probe::Ahead);
    if (!ahead || ahead->count == 0) {
        return ahead ? Verdict() : Verdict(fail(ahead.error()));
    }
    const ScoreCodec codec = key.facts.codec;
    return Finding{
        .message =
            tr("The key has %1 dated at least %2 ahead of the server's time. A writer's clock is ahead.")
                .arg(membersText(ahead->count), codec.lengthText(ahead->first.score - *key.now)),
        .remedy = tr(
            "Take timestamps from the server's TIME command, or synchronize every writer's clock with NTP."),
        .evidence = {{tr("Ahead"), memberText(key.facts, ahead->first)},
                     {tr("Server"), codec.pointText(*key.now)}}};
}

Verdict checkCompositeMembers(const KeyEvidence& key)
{
    if (!coverageOfCompositeMembers(key)) {
        return {};
    }
    if (!key.sample) {
        return fail(key.sample.error());
    }
    for (const char separator : {'|', ':', ';', '#', ',', '&'}) {
        const QStringList filters =
            key.sample->size() < minForFields ? QStringList() : filtersIn(*key.sample, separator);
        if (filters.size() < 2) {
            continue;
        }
        Finding finding{
            .severity = Severity::Note,
            .message = tr("Members combine %1 fields that look like filters, but a sorted set has only one "
                          "sort order.")
                           .arg(filters.size()),
            .remedy =
                tr("Keep the fields in the records, and query them with Redis Search. For a single filter, "
                   "keep a set for each value."),
            .evidence = {{tr("Member"), previewText(key.sample->first().name)}}};
        for (const QString& values : filters.mid(0, 5)) {
            finding.evidence.append({tr("Field"), values});
        }
        return finding;
    }
    return {};
}

} // namespace scoreline::health
