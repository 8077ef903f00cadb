#include "models/edits/change.h"

#include "models/core/number_text.h"

namespace scoreline {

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
    QStringList parts;
    const auto mention = [&](qint64 number, const QString& form) {
        if (number > 0) {
            parts.append(form.arg(countText(number)));
        }
    };
    mention(added, tr("%1 added"));
    mention(updated, tr("%1 updated"));
    mention(removed, tr("%1 removed"));
    mention(skipped, tr("%1 skipped as already so or changed meanwhile"));
    return parts.isEmpty() ? tr("No member changes.") : parts.join(", ") + u'.';
}

} // namespace scoreline
