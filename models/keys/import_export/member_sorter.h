#pragma once

#include "models/base/error.h"
#include "models/server/redis/reply.h"

#include <memory>
#include <vector>

namespace scoreline::inline keys {

/// Puts any number of members in a sorted set's order, in bounded memory: what does not fit goes to temporary
/// files. spill() and next() wait for the disk, so use them through runInBackground().
class MemberSorter {
public:
    explicit MemberSorter(qint64 maxBytesInMemory = qint64{32} * 1024 * 1024);
    Q_DISABLE_COPY_MOVE(MemberSorter)
    ~MemberSorter();

    void add(const QList<Member>& members);
    [[nodiscard]] bool isFull() const { return m_bytes >= m_maxBytes; }
    Result<Done> spill();

    /// The lowest remaining members, about 1 MiB of them. Empty at the end. Do not call add() afterwards.
    Result<QList<Member>> next();

private:
    struct Run;

    qint64 m_maxBytes;
    qint64 m_bytes = 0;
    std::vector<Member> m_members;
    bool m_isSorted = false;
    /// Each is sorted.
    std::vector<std::unique_ptr<Run>> m_runs;
};

} // namespace scoreline::inline keys
