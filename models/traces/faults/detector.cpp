#include "models/traces/faults/detector.h"

#include "models/keys/patterns/recognition.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr qsizetype maxOccurrencesOfOne = 500;
/// Beyond this, a finding keeps only its first.
constexpr qsizetype maxOccurrences = 50'000;

} // namespace

const KeyHints& Findings::hintsOf(int key)
{
    if (std::ssize(m_hints) > maxRemembered / 10 && !m_hints.contains(key)) {
        m_hints.clear();
    }
    std::shared_ptr<const KeyHints>& hints = m_hints[key];
    if (!hints) {
        const QByteArray& name = m_trace.keys[key].name;
        const Pattern pattern = m_patterns.lookUp(name);
        const std::optional<Role> declared = pattern.limit ? Role::Window : pattern.role;
        hints = std::make_shared<KeyHints>(KeyHints{pattern, declared ? declared : guessRole(name)});
    }
    return *hints;
}

void Findings::add(Fault fault, int key, Occurrence occurrence, qint64 count)
{
    TraceFinding& finding = m_findings[{fault, key}];
    if (finding.count == 0) {
        finding = {.fault = fault,
                   .key = key,
                   .limit = fault == Fault::LimiterRace ? hintsOf(key).pattern.limit : std::nullopt};
    }
    finding.count += count;
    const bool hasRoom =
        finding.occurrences.size() < maxOccurrencesOfOne && m_occurrencesKept < maxOccurrences;
    if (hasRoom || finding.occurrences.isEmpty()) {
        std::ranges::sort(occurrence.steps);
        finding.occurrences.append(std::move(occurrence));
        ++m_occurrencesKept;
    }
}

QList<TraceFinding> Findings::all() const
{
    std::multimap<std::pair<Fault, qint64>, TraceFinding> ordered;
    for (const auto& [place, finding] : m_findings) {
        // These two rest on the replay's replies.
        const bool needsReplies =
            finding.fault == Fault::DoubleClaim || finding.fault == Fault::UnreadRangeDelete;
        // Two names can end alike by chance, but hardly twice.
        const bool mayBeChance = finding.fault == Fault::UnpairedWrite && finding.count == 1 &&
                                 !m_patterns.lookUp(m_trace.keys[finding.key].name).records;
        if (!mayBeChance && (!needsReplies || !m_trace.keys[finding.key].differs)) {
            ordered.emplace(std::pair(finding.fault, -finding.count), finding);
        }
    }
    return mapped(ordered, [](const auto& entry) { return entry.second; });
}

} // namespace scoreline::traces
