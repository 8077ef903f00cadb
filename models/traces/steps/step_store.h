#pragma once

#include "models/base/store/spool.h"
#include "models/traces/steps/binary_stream.h"
#include "models/traces/steps/step.h"

#include <QCache>
#include <QTemporaryFile>

#include <span>

namespace scoreline::traces {

/// What is needed to draw a step or pass over it, in a fixed size.
struct StepRow {
    enum class Look : quint8 { Read, Count, Add, Remove, OtherWrite };

    static constexpr qint32 unknownSize = std::numeric_limits<qint32>::min();
    /// Values of `memberHash` that no member has.
    static constexpr quint32 noMember = 0;
    static constexpr quint32 anyMember = 1;

    static quint32 hashOf(const QByteArray& member) { return static_cast<quint32>(qHash(member)) | 2U; }
    [[nodiscard]] bool mayChange(quint32 hash) const { return memberHash == hash || memberHash == anyMember; }

    Instant time;
    qint32 client = noClient;
    qint32 key = 0;
    qint32 sizeBefore = unknownSize;
    qint32 size = unknownSize;
    quint32 memberHash = noMember;
    Look look = Look::Read;
    bool startsGroup = true;
};

/// A trace's steps, in temporary files, so that memory does not grow with their number. Once it is finished,
/// any thread may read it.
class StepStore {
public:
    /// Takes the steps in the order of their numbers.
    Result<Done> add(Step step);
    Result<Done> finish();

    [[nodiscard]] qint64 size() const { return m_size; }
    [[nodiscard]] std::span<const StepRow> rows() const { return m_rows; }
    [[nodiscard]] const StepRow& row(qint64 number) const { return m_rows[static_cast<std::size_t>(number)]; }
    /// If the temporary file cannot be read, the step is empty and unknown.
    [[nodiscard]] Step at(qint64 number) const;
    /// How many steps had happened at this time.
    [[nodiscard]] qint64 countUpTo(Instant time) const;

private:
    Result<Done> writeBlock();

    static constexpr int blocksCached = 16;

    qint64 m_size = 0;
    qint64 m_lastGroup = -1;
    BinaryWriter m_newSteps;
    std::vector<StepRow> m_newRows;
    Spool m_blocks;
    QTemporaryFile m_rowFile;
    std::span<const StepRow> m_rows;
    mutable QMutex m_mutex;
    mutable QCache<qint64, QList<Step>> m_cache{blocksCached};
};

} // namespace scoreline::traces
