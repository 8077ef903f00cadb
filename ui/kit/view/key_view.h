#pragma once

#include "models/keys/facts/safety.h"
#include "ui/kit/timeline/density_lane.h"
#include "ui/kit/view/action_guard.h"
#include "ui/kit/view/view.h"

#include <QPointer>

namespace scoreline::inline kit {

/// Base class of the views of the open key. Its pollers run only while it is visible.
class KeyView : public View {
    Q_OBJECT

public:
    explicit KeyView(ViewContext& context);

    [[nodiscard]] const KeyFacts& facts() const { return m_facts; }
    /// Created on first use. Add it to the content.
    ActionGuard& guard();

    /// Runs a write to completion, even if the user switches to another key. `start` takes KeyFacts and
    /// Force, and returns a Task<T>; `onDone` takes the T. Errors and safety stops are shown in `place`.
    template <typename Start, typename OnDone>
    void write(Role role, Banner& place, Start start, OnDone onDone)
    {
        const QPointer<Banner> wanted(&place);
        const auto run = [=, this](const KeyFacts& target, Force force, const auto& again) -> void {
            newWriteSlot().start(start(target, force), [=, this](const auto& result) {
                refresh();
                Banner& shown = wanted ? *wanted : notice();
                if (result) {
                    onDone(*result);
                } else if (target.key != m_facts.key) {
                    showLateProblem(target.key, result.error());
                } else if (result.error().kind == ErrorKind::SafetyStop && needsDeclaring(role, target)) {
                    askForRole(role, result.error(), shown,
                               [=](const KeyFacts& known) { again(known, Force::No, again); });
                } else {
                    showWriteProblem(shown, result.error(), [=] { again(target, Force::Yes, again); });
                }
            });
        };
        run(m_facts, Force::No, run);
    }

protected:
    /// Called for a different key, or the same key with a different unit. The pollers start afterwards.
    virtual void keyOpened() = 0;
    /// Called with newer facts about the same key.
    virtual void factsUpdated(const KeyFacts& before) = 0;

    [[nodiscard]] std::optional<double> now() const { return valueOf(session().clock.now(m_facts.codec)); }
    [[nodiscard]] Action setClockAction();
    /// Prompts for a manual clock, when the view needs a current time and the scores are plain numbers.
    void promptForManualClock();
    /// Stores a setting for a key, and warns if it cannot be saved.
    void saveKeySetting(const QByteArray& key, const PatternStore::Change& change);
    /// Declares the open key's role, and returns the updated facts.
    KeyFacts declareRole(Role role);
    /// Adds the key's size, memory and unit.
    void describeKeyIn(Details& details) const;
    /// Keeps a lane filled with the open key's members.
    Poller densityPoller(std::chrono::seconds every, TimelineCanvas& canvas, DensityLane& lane);

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void syncWithKey();
    void showLateProblem(const QByteArray& key, const Error& error);
    void askForRole(Role role, const Error& stop, Banner& place,
                    const std::function<void(const KeyFacts&)>& proceed);

    KeyFacts m_facts;
    qint64 m_openCount = 0;
    qint64 m_noticeOpenCount = 0;
    bool m_isShown = false;
    ActionGuard* m_guard = nullptr;
};

} // namespace scoreline::inline kit
