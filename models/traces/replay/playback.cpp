#include "models/traces/replay/playback.h"

#include "models/base/async/background.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr std::chrono::milliseconds timePerStep = 500ms;
constexpr std::chrono::milliseconds timePerFrame = 50ms;
constexpr qint64 stepsSearchedForSet = 10'000;

} // namespace

Playback::Playback()
{
    m_ticker.setInterval(timePerStep);
    m_ticker.callOnTimeout(this, &Playback::tick);
}

void Playback::setReplay(std::shared_ptr<Replay> replay)
{
    m_ticker.stop();
    m_search.cancel();
    const std::shared_ptr<Replay> old = std::exchange(m_replay, std::move(replay));
    if (old) {
        old->disconnect(this);
    }
    m_key.reset();
    m_member.reset();
    m_life.reset();
    m_steps = StepSelection(m_replay->trace().steps.size());
    m_followedKey.reset();
    m_occurrence.reset();
    connect(m_replay.get(), &Replay::playheadMoved, this, &Playback::moved);
    connect(m_replay.get(), &Replay::serverMoved, this, &Playback::keysChanged);
    connect(m_replay.get(), &Replay::failed, this, &Playback::failed);
    emit replayChanged();
}

void Playback::select(std::optional<int> key, const std::optional<QByteArray>& member)
{
    if (key == m_key && member == m_member) {
        return;
    }
    if (finding() != nullptr && (member || key.value_or(finding()->key) != finding()->key)) {
        m_occurrence.reset();
        emit occurrenceChanged();
    }
    m_key = key;
    m_member = member;
    m_life.reset();
    m_search.cancel();
    m_steps = member ? StepSelection() : StepSelection::ofKey(m_replay->trace(), key);
    if (member) {
        const std::function<Result<MemberLife>()> search =
            [trace = m_replay->sharedTrace(), key, name = *member] { return memberLife(*trace, key, name); };
        m_search.start(runInBackground(search), [this](const Result<MemberLife>& life) {
            m_life = *life;
            m_steps = StepSelection(life->steps);
            emit selectionChanged();
        });
    }
    emit selectionChanged();
}

std::optional<int> Playback::keyInFocus() const
{
    if (finding() != nullptr) {
        return finding()->key;
    }
    if (m_key || m_steps.size() == 0) {
        return m_key;
    }
    // Among a queue's keys, the latest sorted set says more than one job's hash.
    const Trace& trace = m_replay->trace();
    const qint64 last = std::max<qint64>(stepsDone() - 1, 0);
    for (qint64 index = last; index >= std::max<qint64>(last - stepsSearchedForSet, 0); --index) {
        const int key = trace.steps.row(m_steps.numberAt(index)).key;
        if (trace.keys[key].type != nullptr && trace.keys[key].type->isSortedSet()) {
            return key;
        }
    }
    return trace.steps.row(m_steps.numberAt(last)).key;
}

void Playback::followKey(const QByteArray& name, bool isQueue)
{
    if (m_replay && std::exchange(m_followedKey, name) != name) {
        const std::optional<int> key = m_replay->trace().keyNamed(name);
        const bool isAlone = m_replay->trace().keys.size() == 1;
        select(key && m_replay->trace().keys[*key].stepCount > 0 && (!isQueue || isAlone) ? key
                                                                                          : std::nullopt);
    }
}

void Playback::showKey(std::optional<int> key)
{
    select(key);
    const TracedKey traced = m_replay->trace().keys.value(key.value_or(-1));
    // Other types have no views of their own.
    if (traced.type != nullptr && traced.type->isSortedSet()) {
        m_followedKey = traced.name;
        emit keyWanted(traced.name);
    }
}

const TraceFinding* Playback::finding() const
{
    return m_occurrence ? &m_replay->findings()[m_occurrence->first] : nullptr;
}

const Occurrence* Playback::occurrence() const
{
    return m_occurrence ? &finding()->occurrences[m_occurrence->second] : nullptr;
}

qsizetype Playback::firstFinding() const
{
    const QList<TraceFinding>& findings = m_replay->findings();
    const auto found = std::ranges::find(findings, m_key, &TraceFinding::key);
    return found != findings.end() ? found - findings.begin() : 0;
}

void Playback::showFinding(qsizetype finding)
{
    showOccurrence(finding, m_replay->findings()[finding].clearest());
}

void Playback::showNextOccurrence()
{
    if (!m_occurrence) {
        showFinding(firstFinding());
        return;
    }
    const QList<TraceFinding>& findings = m_replay->findings();
    auto [next, occurrence] = *m_occurrence;
    if (++occurrence == finding()->occurrences.size()) {
        occurrence = 0;
        do {
            next = (next + 1) % findings.size();
        } while (findings[next].fault != finding()->fault);
    }
    showOccurrence(next, occurrence);
}

void Playback::showOccurrence(qsizetype finding, qsizetype occurrence)
{
    const TraceFinding& shown = m_replay->findings()[finding];
    m_ticker.stop();
    showKey(shown.key);
    // Its proof has steps on two keys.
    if (shown.fault == Fault::UnpairedWrite) {
        select(std::nullopt);
    }
    m_occurrence = {finding, occurrence};
    m_replay->moveTo(shown.occurrences[occurrence].steps.last() + 1);
    emit occurrenceChanged();
}

qint64 Playback::stepsDone() const
{
    return m_replay ? m_steps.countBefore(m_replay->position()) : 0;
}

void Playback::moveTo(qint64 stepsDone)
{
    stepsDone = std::clamp<qint64>(stepsDone, 0, m_steps.size());
    m_replay->moveTo(stepsDone == 0 ? 0 : m_steps.numberAt(stepsDone - 1) + 1);
}

void Playback::setPlaying(bool isPlaying)
{
    if (isPlaying && stepsDone() == m_steps.size()) {
        moveTo(0);
    }
    isPlaying ? m_ticker.start() : m_ticker.stop();
    m_sinceTick.start();
    emit moved();
}

void Playback::setSpeed(Speed speed)
{
    m_speed = speed;
    m_ticker.setInterval(speed == Speed::Steps ? timePerStep : timePerFrame);
    emit moved();
}

void Playback::tick()
{
    const Duration passed = std::chrono::milliseconds(m_sinceTick.restart());
    if (m_speed == Speed::Steps) {
        moveTo(stepsDone() + 1);
    } else {
        m_replay->moveTo(m_replay->time() + (m_speed == Speed::RealTime ? passed : passed / 10));
    }
    if (m_speed == Speed::Steps ? stepsDone() == m_steps.size()
                                : m_replay->time() >= m_replay->trace().footer.end) {
        setPlaying(false);
    }
}

} // namespace scoreline::traces
