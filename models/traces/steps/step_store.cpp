#include "models/traces/steps/step_store.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qint64 stepsPerBlock = 256;
constexpr qsizetype maxWordsKept = 24;
constexpr qsizetype maxWordLength = 1024;
constexpr qsizetype maxFoundKept = 3;

template <typename Stream>
void transfer(Stream& stream, Step& step)
{
    stream.numbers(step.number, step.group, step.kind, step.time, step.client, step.key, step.atomic,
                   step.operation, step.isPartial, step.isWrite, step.isKnown, step.hasUnlistedChanges,
                   step.waits, step.isAssumed);
    stream.bytes(step.script);
    stream.bytes(step.failure);
    stream.optional(step.text, [&](auto& text) { stream.bytes(text); });
    for (std::optional<qint64>* number : {&step.count, &step.ttl, &step.sizeBefore, &step.size}) {
        stream.optional(*number, [&](auto& value) { stream.numbers(value); });
    }
    stream.list(step.words, [&](auto& word) { stream.bytes(word); });
    stream.list(step.changes, [&](auto& change) {
        stream.numbers(change.kind, change.score);
        stream.bytes(change.member);
    });
    stream.list(step.found, [&](auto& member) {
        stream.numbers(member.score);
        stream.bytes(member.name);
    });
}

void shorten(Step& step)
{
    const auto isLong = [](const QByteArray& word) { return word.size() > maxWordLength; };
    if (step.words.size() > maxWordsKept || std::ranges::any_of(std::as_const(step.words), isLong)) {
        step.words = mapped(step.words.mid(0, maxWordsKept),
                            [](const QByteArray& word) { return word.left(maxWordLength); });
        step.isPartial = true;
    }
    step.found = step.found.mid(0, maxFoundKept);
}

StepRow::Look lookOf(const Step& step)
{
    using Look = StepRow::Look;
    if (!step.isWrite) {
        return step.operation == Operation::Count ? Look::Count : Look::Read;
    }
    if (step.operation == Operation::SetScores ||
        step.size.value_or(0) > step.sizeBefore.value_or(step.size.value_or(0))) {
        return Look::Add;
    }
    const bool hasShrunk = step.size && step.sizeBefore && *step.size < *step.sizeBefore;
    return hasShrunk || std::ranges::any_of(step.changes, &MemberChange::isRemoval) ? Look::Remove
                                                                                    : Look::OtherWrite;
}

qint32 rowSizeOf(std::optional<qint64> size)
{
    return size && std::in_range<qint32>(*size) ? static_cast<qint32>(*size) : StepRow::unknownSize;
}

Failure rowFileFailure(const QFile& file)
{
    return fail(ErrorKind::Storage, tr("A temporary file cannot be used: %1.").arg(file.errorString()),
                tr("Make room for temporary files, or name another folder in TMPDIR."));
}

} // namespace

Result<Done> StepStore::add(Step step)
{
    Q_ASSERT(step.number == m_size);
    quint32 hash =
        step.changes.isEmpty() ? StepRow::noMember : StepRow::hashOf(step.changes.constFirst().member);
    hash = step.changes.size() > 1 || step.hasUnlistedChanges ? StepRow::anyMember : hash;
    m_newRows.push_back({step.time, step.client, step.key, rowSizeOf(step.sizeBefore), rowSizeOf(step.size),
                         hash, lookOf(step), std::exchange(m_lastGroup, step.group) != step.group});
    shorten(step);
    transfer(m_newSteps, step);
    return ++m_size % stepsPerBlock == 0 ? writeBlock() : Done{};
}

Result<Done> StepStore::writeBlock()
{
    const std::span<const std::byte> rows = std::as_bytes(std::span(m_newRows));
    const auto* bytes = static_cast<const char*>(static_cast<const void*>(rows.data()));
    if ((!m_rowFile.isOpen() && !m_rowFile.open()) ||
        m_rowFile.write(bytes, std::ssize(rows)) != std::ssize(rows)) {
        return rowFileFailure(m_rowFile);
    }
    m_newRows.clear();
    return m_blocks.append(m_newSteps.take());
}

Result<Done> StepStore::finish()
{
    const Result<Done> written = m_newRows.empty() ? Done{} : writeBlock();
    if (!written || m_size == 0) {
        return written;
    }
    const void* start = m_rowFile.flush() ? m_rowFile.map(0, m_rowFile.size()) : nullptr;
    if (start == nullptr) {
        return rowFileFailure(m_rowFile);
    }
    m_rows = {static_cast<const StepRow*>(start), static_cast<std::size_t>(m_size)};
    return Done{};
}

Step StepStore::at(qint64 number) const
{
    const QMutexLocker locked(&m_mutex);
    const qint64 block = number / stepsPerBlock;
    if (!m_cache.contains(block)) {
        const QByteArray bytes = m_blocks.at(block).value_or(QByteArray());
        auto steps = std::make_unique<QList<Step>>();
        for (BinaryReader reader(bytes); !reader.isAtEnd();) {
            transfer(reader, steps->emplaceBack());
        }
        m_cache.insert(block, steps.release());
    }
    return m_cache[block]->value(number % stepsPerBlock, Step{.number = number});
}

qint64 StepStore::countUpTo(Instant time) const
{
    return std::ranges::upper_bound(m_rows, time, {}, &StepRow::time) - m_rows.begin();
}

} // namespace scoreline::traces
