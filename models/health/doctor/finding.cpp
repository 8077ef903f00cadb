#include "models/health/doctor/finding.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/queues/descriptions/queue_names.h"

#include <QMap>

#include <algorithm>

namespace scoreline::health {
namespace {

constexpr qsizetype maxUngroupedFindings = 3;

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
    return tr("No problems in a sample of %1 of %2 members.").arg(countText(checked), countText(total)) +
           u' ' +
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
    QMap<std::tuple<int, qsizetype, qsizetype>, FindingGroup> alike;
    for (const Finding& finding : findings) {
        alike[{-static_cast<int>(finding.severity), ids.indexOf(finding.kind()), ids.indexOf(finding.id)}]
            .append(finding);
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
    if (keysChecked == 0 && queuesChecked == 0) {
        return unchecked.isEmpty() ? tr("There is no sorted set or queue to check.")
                                   : tr("No key could be checked.");
    }
    QString keys = countText(keysChecked, tr("%1 key"), tr("%1 keys"));
    if (queuesChecked > 0) {
        const QString queues = countText(queuesChecked, tr("%1 queue"), tr("%1 queues"));
        keys = keysChecked > 0 ? tr("%1 and %2").arg(keys, queues) : queues;
    }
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

bool Finding::isAboutWholeQueue() const
{
    return queue && queue->library != ownLibrary && id != "overdue" && key == queues::keyOf(*queue);
}

QString placeText(const FindingGroup& group)
{
    const Finding& first = group.first();
    if (!first.isAboutWholeQueue()) {
        return keysText(first.key, group.size());
    }
    const QString name = queues::qualifiedNameOf(*first.queue);
    return group.size() == 1 ? name : tr("%1 queues such as %2").arg(countText(group.size()), name);
}

QString keysText(const QByteArray& first, qint64 count)
{
    return count == 1 ? previewText(first)
                      : tr("%1 keys such as %2").arg(countText(count), previewText(first));
}

} // namespace scoreline::health
