#include "models/keys/edits/change.h"

#include "models/base/values/number_text.h"

namespace scoreline::inline keys {
namespace {

/// `forms` are for the added, the updated, the removed and the skipped.
QString sentence(const ChangeCounts& counts, const QStringList& forms)
{
    const QList<qint64> numbers{counts.added, counts.updated, counts.removed, counts.skipped};
    QStringList parts;
    for (qsizetype index = 0; index < numbers.size(); ++index) {
        if (numbers[index] > 0) {
            parts.append(forms[index].arg(countText(numbers[index])));
        }
    }
    return parts.isEmpty() ? tr("No changes to members.") : parts.join(", ") + u'.';
}

} // namespace

void ChangeCounts::count(const MemberEdit& edit)
{
    if (edit.before == edit.after) {
        ++skipped;
    } else if (!edit.before) {
        ++added;
    } else {
        ++(edit.after ? updated : removed);
    }
}

QString ChangeCounts::text() const
{
    return sentence(*this, {tr("%1 added"), tr("%1 updated"), tr("%1 removed"),
                            tr("%1 skipped (already up to date, or changed meanwhile)")});
}

QString ChangeCounts::plannedText() const
{
    return sentence(*this, {tr("%1 to add"), tr("%1 to update"), tr("%1 to remove"),
                            tr("%1 to skip (already up to date, or changed meanwhile)")});
}

QString ChangeReport::text() const
{
    if (isAboutExpiry) {
        return counts.updated > 0 ? tr("Done.") : tr("The TTL stays as it is.");
    }
    return isFinal ? counts.text() + u' ' + tr("It cannot be undone.") : counts.text();
}

} // namespace scoreline::inline keys
