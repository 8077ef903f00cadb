#pragma once

#include "models/keys/patterns/pattern_store.h"
#include "models/traces/faults/trace_finding.h"

#include <deque>
#include <map>

namespace scoreline::traces {

/// A detector forgets what it has seen once it holds this many entries.
inline constexpr qsizetype maxRemembered = 200'000;

/// What a key's name and patterns say about it.
struct KeyHints {
    Pattern pattern;
    /// The declared one, or else a guess.
    std::optional<Role> role;
};

/// Collects what the detectors find, and tells them about keys.
class Findings {
public:
    Findings(const Trace& trace, const PatternStore& patterns) : m_trace(trace), m_patterns(patterns) {}

    [[nodiscard]] const Trace& trace() const { return m_trace; }
    const KeyHints& hintsOf(int key);
    void add(Fault fault, int key, Occurrence occurrence, qint64 count = 1);
    /// By fault, and the most frequent first.
    [[nodiscard]] QList<TraceFinding> all() const;

private:
    const Trace& m_trace;
    const PatternStore& m_patterns;
    std::map<int, std::shared_ptr<const KeyHints>> m_hints;
    std::map<std::pair<Fault, int>, TraceFinding> m_findings;
    qsizetype m_occurrencesKept = 0;
};

/// Looks for one fault, in one pass over the steps that the server did not refuse.
class Detector {
public:
    explicit Detector(Findings& findings) : m_findings(findings) {}
    Q_DISABLE_COPY_MOVE(Detector)
    virtual ~Detector() = default;

    virtual void take(const Step& step) = 0;
    virtual void finish() {}

protected:
    [[nodiscard]] Findings& findings() const { return m_findings; }

    /// A client and a key.
    static std::pair<int, int> pairOf(const Step& step) { return {step.client, step.key}; }

private:
    Findings& m_findings;
};

std::unique_ptr<Detector> limiterRaceDetector(Findings& findings);
/// Finds double claims and unread range deletes, which both depend on who has read which member.
std::unique_ptr<Detector> jobRaceDetector(Findings& findings);
std::unique_ptr<Detector> clockDetector(Findings& findings);
std::unique_ptr<Detector> unpairedWriteDetector(Findings& findings);

} // namespace scoreline::traces
