#include "models/base/values/number_text.h"
#include "models/indexes/retention/sweep.h"

namespace scoreline::indexes {

QString SweepReport::summary() const
{
    const QString records =
        archived > 0 ? countText(recordsDeleted, tr("%1 record archived and deleted"),
                                 tr("%1 records archived and deleted"))
                     : countText(recordsDeleted, tr("%1 record deleted"), tr("%1 records deleted"));
    QStringList sentences{
        tr("%1 of %2 removed from the index, %3.").arg(countText(removed), countText(selected), records)};
    const auto addSentence = [&](qint64 count, const QString& sentence, const QString& addition = {}) {
        if (count > 0) {
            sentences.append(sentence.arg(countText(count)) + addition);
        }
    };
    addSentence(skipped - changed - tooLarge - unsupported - putBack - raced,
                tr("%1 skipped: score changed, already removed, or not fitting the mapping."));
    addSentence(changed, archives ? tr("%1 kept, because the record changed after it was archived.")
                                  : tr("%1 kept, because the record changed during the sweep."));
    addSentence(tooLarge, archives
                              ? tr("%1 kept, because the record is too large to archive.")
                              : tr("%1 kept, because the record is in another slot and too large to copy."));
    addSentence(unsupported,
                archives ? tr("%1 kept, because an archive cannot hold the record's type")
                         : tr("%1 kept, because the record is in another slot and its type cannot be copied"),
                " (" + unsupportedType + ").");
    addSentence(putBack, tr("%1 restored, because the expiry changed while the record was being deleted."));
    addSentence(raced, tr("%1 still in the index with a missing or incomplete record: the expiry changed "
                          "during the deletion, and the record could not be restored."));
    addSentence(unknown, tr("%1 still in the index, because this user has no permission for the record."),
                u' ' + unknownReason);
    return sentences.join(u' ').trimmed();
}

void SweepReport::add(const SweepReport& later)
{
    for (const auto count :
         {&SweepReport::selected, &SweepReport::removed, &SweepReport::recordsDeleted, &SweepReport::archived,
          &SweepReport::skipped, &SweepReport::changed, &SweepReport::tooLarge, &SweepReport::unsupported,
          &SweepReport::putBack, &SweepReport::raced, &SweepReport::unknown}) {
        this->*count += later.*count;
    }
    archives = archives || later.archives;
    crossedSlots = crossedSlots || later.crossedSlots;
    ending = later.ending;
    unsupportedType = later.unsupportedType.isEmpty() ? unsupportedType : later.unsupportedType;
    unknownReason = later.unknownReason.isEmpty() ? unknownReason : later.unknownReason;
}

} // namespace scoreline::indexes
