#pragma once

#include "models/base/async/batch_size.h"
#include "models/base/store/spool.h"
#include "models/keys/edits/change.h"

namespace scoreline::inline keys {

/// How many edits are read from the disk, or looked up on the server, at once.
inline constexpr qsizetype editsReadAtOnce = 1000;

/// Takes up to `maximum` edits off the front, and no more than fit into a batch by their bytes.
QList<MemberEdit> takeEdits(QList<MemberEdit>& edits, qsizetype maximum);

/// Any number of edits in bounded memory. Copies share their content.
class EditBatches {
public:
    EditBatches();

    /// The number of batches.
    [[nodiscard]] qsizetype size() const;

    /// These two block. An empty batch is left out.
    Result<Done> append(const QList<MemberEdit>& batch);
    [[nodiscard]] Result<QList<MemberEdit>> at(qsizetype number) const;

    /// The same on another thread.
    Task<Done> store(const QList<MemberEdit>& batch);
    [[nodiscard]] Task<QList<MemberEdit>> load(qsizetype number) const;

private:
    std::shared_ptr<Spool> m_spool;
};

} // namespace scoreline::inline keys
