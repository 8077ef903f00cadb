#include "models/health/doctor/finding.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QMap>

#include <algorithm>
#include <array>

namespace scoreline::health {
namespace {

constexpr qsizetype maxUngroupedFindings = 3;

struct CheckTexts {
    const char* id;
    const char* title;
    const char* passedTitle;
    const char* description;
};

constexpr std::array<CheckTexts, 17> checks{{
    {"no-ttl", QT_TRANSLATE_NOOP("scoreline", "Rate-limit key never expires"),
     QT_TRANSLATE_NOOP("scoreline", "Rate-limit keys expire"),
     QT_TRANSLATE_NOOP("scoreline",
                       "A rate-limit key with no TTL, which stays in memory after its last request.")},
    {"ttl-shorter-than-window", QT_TRANSLATE_NOOP("scoreline", "TTL shorter than the window"),
     QT_TRANSLATE_NOOP("scoreline", "No TTL is too short"),
     QT_TRANSLATE_NOOP("scoreline", "A rate-limit key that expires too soon, which resets its limit early.")},
    {"never-pruned", QT_TRANSLATE_NOOP("scoreline", "Old requests not pruned"),
     QT_TRANSLATE_NOOP("scoreline", "Old requests are pruned"),
     QT_TRANSLATE_NOOP("scoreline",
                       "A rate-limit key that still holds requests from long before its window.")},
    {"member-is-score", QT_TRANSLATE_NOOP("scoreline", "Timestamps used as members"),
     QT_TRANSLATE_NOOP("scoreline", "Requests have unique members"),
     QT_TRANSLATE_NOOP("scoreline", "A rate-limit key that uses timestamps as members.")},
    {"mixed-units", QT_TRANSLATE_NOOP("scoreline", "Mixed time units"),
     QT_TRANSLATE_NOOP("scoreline", "Scores use one unit"),
     QT_TRANSLATE_NOOP("scoreline", "Timestamps in different units within one set.")},
    {"precision-lost", QT_TRANSLATE_NOOP("scoreline", "Scores lose precision"),
     QT_TRANSLATE_NOOP("scoreline", "Scores are exact"),
     QT_TRANSLATE_NOOP("scoreline", "Scores so large that Redis rounds them.")},
    {"overdue", QT_TRANSLATE_NOOP("scoreline", "Overdue members"),
     QT_TRANSLATE_NOOP("scoreline", "Nothing is overdue"),
     QT_TRANSLATE_NOOP("scoreline",
                       "Jobs that no worker picks up, and expired members that are not removed.")},
    {"lease-expired", QT_TRANSLATE_NOOP("scoreline", "Expired leases"),
     QT_TRANSLATE_NOOP("scoreline", "Leases are current"),
     QT_TRANSLATE_NOOP("scoreline", "Jobs whose lease or lock has expired.")},
    {"orphans", QT_TRANSLATE_NOOP("scoreline", "Members without a record"),
     QT_TRANSLATE_NOOP("scoreline", "Members have records"),
     QT_TRANSLATE_NOOP("scoreline", "Members whose record is gone.")},
    {"growing", QT_TRANSLATE_NOOP("scoreline", "Steady growth"),
     QT_TRANSLATE_NOOP("scoreline", "Sets are not growing"),
     QT_TRANSLATE_NOOP("scoreline", "A set that has grown steadily in the last day's samples.")},
    {"over-plan", QT_TRANSLATE_NOOP("scoreline", "Over the capacity plan"),
     QT_TRANSLATE_NOOP("scoreline", "Sets are within their plan"),
     QT_TRANSLATE_NOOP("scoreline", "A set that exceeds its capacity plan.")},
    {"hot-key", QT_TRANSLATE_NOOP("scoreline", "Hot key"), QT_TRANSLATE_NOOP("scoreline", "No hot key"),
     QT_TRANSLATE_NOOP("scoreline", "One key with more inserts or members than one node should handle.")},
    {"hot-slot", QT_TRANSLATE_NOOP("scoreline", "Hot slot"), QT_TRANSLATE_NOOP("scoreline", "No hot slot"),
     QT_TRANSLATE_NOOP("scoreline", "One hash tag that puts most keys into one slot.")},
    {"clock-skew", QT_TRANSLATE_NOOP("scoreline", "Clock skew"),
     QT_TRANSLATE_NOOP("scoreline", "Clocks agree"),
     QT_TRANSLATE_NOOP("scoreline", "A writer's clock, or this machine's, that differs from the server's.")},
    {"evictable", QT_TRANSLATE_NOOP("scoreline", "May be evicted"),
     QT_TRANSLATE_NOOP("scoreline", "Keys are safe from eviction"),
     QT_TRANSLATE_NOOP("scoreline", "A queue or an expiration index that the server may evict.")},
    {"no-persistence", QT_TRANSLATE_NOOP("scoreline", "No persistence"),
     QT_TRANSLATE_NOOP("scoreline", "Persistence is on"),
     QT_TRANSLATE_NOOP("scoreline", "A queue or an expiration index that a restart would lose.")},
    {"composite-members", QT_TRANSLATE_NOOP("scoreline", "Composite members"),
     QT_TRANSLATE_NOOP("scoreline", "No data packed into members"),
     QT_TRANSLATE_NOOP("scoreline",
                       "Members that combine several filter fields, which Redis Search handles better.")},
}};

QString textOfCheck(const QString& id, const char* CheckTexts::*text)
{
    const auto found = std::ranges::find(checks, id, &CheckTexts::id);
    return found != checks.end() ? tr(found->*text) : QString();
}

/// These errors name their key, so comparing their text would give one row per key.
bool isSameReason(const Error& one, const Error& other)
{
    const bool namesAKey = one.kind == ErrorKind::KeyDenied || one.kind == ErrorKind::OutOfScope ||
                           one.kind == ErrorKind::WrongType || one.kind == ErrorKind::ServerRefused;
    return one.kind == other.kind && (namesAKey || one.cause == other.cause);
}

} // namespace

QString severityName(Severity severity)
{
    return QStringList{"note", "warning", "critical"}.at(static_cast<int>(severity));
}

Result<Severity> parseSeverity(const QString& name)
{
    for (const Severity severity : {Severity::Note, Severity::Warning, Severity::Critical}) {
        if (severityName(severity) == name) {
            return severity;
        }
    }
    return fail(ErrorKind::BadInput, tr("\"%1\" is not a severity.").arg(previewText(name.toUtf8())),
                tr("Use note, warning or critical."));
}

QStringList findingIds()
{
    return mappedTo<QStringList>(checks, &CheckTexts::id);
}

QString findingTitle(const QString& id)
{
    return id == everyCheck ? tr("Every check") : textOfCheck(id, &CheckTexts::title);
}

QString findingLabel(const QString& id)
{
    return id == everyCheck ? findingTitle(id) : tr("%1 (%2)").arg(findingTitle(id), id);
}

QString passedCheckTitle(const QString& id)
{
    return textOfCheck(id, &CheckTexts::passedTitle);
}

QString checkDescription(const QString& id)
{
    return textOfCheck(id, &CheckTexts::description);
}

void Diagnosis::add(const QString& id, const QByteArray& key, const Verdict& verdict)
{
    if (verdict) {
        if (*verdict) {
            Finding& finding = findings.emplaceBack(**verdict);
            finding.id = id;
            finding.key = key;
        }
        return;
    }
    for (Unchecked& known : unchecked) {
        if (known.id == id && isSameReason(known.reason, verdict.error())) {
            ++known.keyCount;
            return;
        }
    }
    const auto afterDenials = std::find_if(unchecked.cbegin(), unchecked.cend(),
                                           [](const Unchecked& known) { return !known.reason.isDenied(); });
    unchecked.insert(verdict.error().isDenied() ? afterDenials : unchecked.cend(),
                     {.id = id, .key = key, .reason = verdict.error()});
}

QString Sampled::text() const
{
    const QString form = id == "lease-expired" ? tr("No problems in a sample of %1 of %2 active jobs.")
                                               : tr("No problems in a sample of %1 of %2 members.");
    return form.arg(countText(checked), countText(total)) + u' ' +
           (id == "orphans" ? tr("Use Reconcile to check them all.") : tr("The rest were not checked."));
}

void Diagnosis::addSample(const Sampled& sample)
{
    const auto known = std::ranges::find(sampled, sample.id, &Sampled::id);
    if (known == sampled.end()) {
        sampled.append(sample);
        return;
    }
    known->keyCount += sample.keyCount;
    known->checked += sample.checked;
    known->total += sample.total;
}

QList<FindingGroup> Diagnosis::groups() const
{
    const QStringList ids = findingIds();
    QMap<std::pair<int, qsizetype>, FindingGroup> alike;
    for (const Finding& finding : findings) {
        alike[{-static_cast<int>(finding.severity), ids.indexOf(finding.id)}].append(finding);
    }
    QList<FindingGroup> all;
    for (FindingGroup& group : alike) {
        std::stable_sort(group.begin(), group.end(),
                         [](const Finding& a, const Finding& b) { return a.key < b.key; });
        if (group.size() > maxUngroupedFindings) {
            all.append(group);
            continue;
        }
        for (const Finding& finding : std::as_const(group)) {
            all.append(FindingGroup{finding});
        }
    }
    return all;
}

QString Diagnosis::headline() const
{
    if (keysChecked == 0) {
        return unchecked.isEmpty() ? tr("There is no sorted set to check.") : tr("No key could be checked.");
    }
    const QString keys = countText(keysChecked, tr("%1 key"), tr("%1 keys"));
    if (findings.isEmpty()) {
        return tr("No problems found in %1.").arg(keys);
    }
    return tr("%1 in %2.").arg(countText(groups().size(), tr("%1 finding"), tr("%1 findings")), keys);
}

QString Diagnosis::caveat() const
{
    QStringList sentences;
    if (isTruncated) {
        sentences.append(
            tr("The check stopped at its key limit: there are at least %1 keys.").arg(countText(keysFound)));
    }
    const auto denied =
        std::ranges::count_if(unchecked, [](const Unchecked& check) { return check.reason.isDenied(); });
    if (denied > 0) {
        sentences.append(countText(denied, tr("%1 check could not run for lack of permission."),
                                   tr("%1 checks could not run for lack of permission.")));
    }
    if (tooLarge > 0) {
        sentences.append(countText(tooLarge, tr("%1 key is too large to sample."),
                                   tr("%1 keys are too large to sample.")));
    }
    if (!sampled.isEmpty()) {
        sentences.append(sampledChecksText(sampled.size()));
    }
    return sentences.join(u' ');
}

QString sampledChecksText(qint64 count)
{
    return countText(count, tr("%1 check covered only a sample."), tr("%1 checks covered only a sample."));
}

QString keysText(const QByteArray& first, qint64 count)
{
    return count == 1 ? previewText(first)
                      : tr("%1 keys such as %2").arg(countText(count), previewText(first));
}

} // namespace scoreline::health
