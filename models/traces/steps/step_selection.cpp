#include "models/traces/steps/step_selection.h"

#include <algorithm>

namespace scoreline::traces {

StepSelection StepSelection::ofKey(const Trace& trace, std::optional<int> key)
{
    if (!key || trace.keys[*key].stepCount == trace.steps.size()) {
        return StepSelection(trace.steps.size());
    }
    QList<qint32> numbers;
    numbers.reserve(trace.keys[*key].stepCount);
    for (qint32 number = 0; number < trace.steps.size(); ++number) {
        if (trace.steps.row(number).key == key) {
            numbers.append(number);
        }
    }
    return StepSelection(numbers);
}

qint64 StepSelection::countBefore(qint64 position) const
{
    return m_numbers.isEmpty() ? std::min(position, m_size)
                               : std::ranges::lower_bound(m_numbers, position) - m_numbers.begin();
}

} // namespace scoreline::traces
