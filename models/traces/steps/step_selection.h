#pragma once

#include "models/traces/steps/trace.h"

namespace scoreline::traces {

/// Some of a trace's steps, in order. It is cheap to copy, also to another thread.
class StepSelection {
public:
    StepSelection() = default;
    explicit StepSelection(qint64 all) : m_size(all) {}
    explicit StepSelection(const QList<qint32>& numbers) : m_size(numbers.size()), m_numbers(numbers) {}

    /// All steps if there is no key.
    static StepSelection ofKey(const Trace& trace, std::optional<int> key);

    [[nodiscard]] qint64 size() const { return m_size; }
    [[nodiscard]] qint64 numberAt(qint64 index) const
    {
        return m_numbers.isEmpty() ? index : m_numbers[index];
    }
    /// How many of them have happened at this position.
    [[nodiscard]] qint64 countBefore(qint64 position) const;

private:
    qint64 m_size = 0;
    QList<qint32> m_numbers;
};

} // namespace scoreline::traces
