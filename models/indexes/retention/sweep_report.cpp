#include "models/base/values/number_text.h"
#include "models/indexes/retention/sweep.h"

namespace scoreline::indexes {

QString SweepReport::summary() const
{
    const QString records =
        archived > 0 ? countText(recordsDeleted, tr("%1 record archived and deleted"),
                                 tr("%1 records archived and deleted"))
                     : countText(recordsDeleted, tr("%1 record deleted"), tr("%1 records deleted"));
    //: Keep %1 before the other numbers: the capacity plan reads it from the history.
    QStringList sentences{
        tr("%1 of %2 unlisted, %3.").arg(countText(unlisted), countText(selected), records)};
    const auto tell = [&](qint64 count, const QString& sentence, const QString& addition = {}) {
        if (count > 0) {
            sentences.append(sentence.arg(countText(count)) + addition);
        }
    };
    tell(skipped - changed - tooLarge - unsupported - putBack - raced,
         tr("%1 skipped: moved, already removed, or not fitting the mapping."));
    tell(changed, archives ? tr("%1 kept, because the record changed after it was archived.")
                           : tr("%1 kept, because the record changed during the sweep."));
    tell(tooLarge, archives ? tr("%1 kept, because the record is too large to archive.")
                            : tr("%1 kept, because the record is in another slot and too large to copy."));
    tell(unsupported,
         archives ? tr("%1 kept, because an archive cannot hold the record's type")
                  : tr("%1 kept, because the record is in another slot and its type cannot be copied"),
         " (" + unsupportedType + ").");
    tell(putBack, tr("%1 put back, because the expiry moved as the record was deleted."));
    tell(raced, tr("%1 still listed without the whole record: the expiry moved as it was deleted, and it "
                   "could not be put back."));
    tell(unknown, tr("%1 still listed, because this user may not touch the record."), u' ' + obstacle);
    return sentences.join(u' ').trimmed();
}

void SweepReport::add(const SweepReport& later)
{
    for (const auto count :
         {&SweepReport::selected, &SweepReport::unlisted, &SweepReport::recordsDeleted,
          &SweepReport::archived, &SweepReport::skipped, &SweepReport::changed, &SweepReport::tooLarge,
          &SweepReport::unsupported, &SweepReport::putBack, &SweepReport::raced, &SweepReport::unknown}) {
        this->*count += later.*count;
    }
    archives = archives || later.archives;
    crossedSlots = crossedSlots || later.crossedSlots;
    ending = later.ending;
}

} // namespace scoreline::indexes
