#pragma once

#include "models/history/key_history.h"
#include "models/keys/catalog/open_key.h"
#include "models/keys/edits/undo_journal.h"
#include "models/keys/facts/safety.h"
#include "ui/kit/widgets/details_panel.h"

#include <QPointer>

#include <list>

namespace scoreline::workspace {
class ConnectionManager;
} // namespace scoreline::workspace

namespace scoreline::inline kit {

class KeyView;
struct ViewContext;

struct ViewKind {
    [[nodiscard]] QString tabTitle() const { return group.isEmpty() ? title : group; }
    /// The value of --view.
    QString name;
    QString title;
    /// The question that the view answers. The palette searches this text too.
    QString question;
    /// The kind of key that the view is for, or nullopt if it suits every key.
    std::optional<Role> role;
    std::function<KeyView*(const ViewContext&)> make;
    /// Adjacent views with the same group share one tab of that name.
    QString group;
};

struct ViewContext {
    Session& session;
    OpenKey& key;
    history::KeyHistory& history;
    UndoJournal& journal;
    workspace::ConnectionManager& connections;
    const QList<ViewKind>& views;
};

/// Base class of the views of the open key: a summary banner, a notice, the content and an inspector. Its
/// pollers run only while it is visible.
class KeyView : public QWidget {
    Q_OBJECT

public:
    /// The inspector has no parent until the shell places it.
    explicit KeyView(ViewContext context);

    [[nodiscard]] DetailsPanel& inspector() const { return *m_inspector; }
    /// False while a pending read will change what is shown.
    [[nodiscard]] virtual bool isSettled() const;

    /// Describes the operation that closing the view now would interrupt. Empty if there is none.
    [[nodiscard]] virtual QString unfinishedWork() const { return {}; }

    virtual void stopWork() {}
    /// Offers to undo the key's last change. Empty if this view has no undo to offer.
    [[nodiscard]] virtual std::function<void()> lastUndo() { return {}; }
    /// A sentence describing the cleanup that the view offers before the window closes. Empty if there is
    /// none.
    [[nodiscard]] virtual QString cleanupOffer() const { return {}; }
    /// Runs to completion, like any write, even if the user then stays. Errors are shown in `place`.
    void acceptCleanupOffer(Banner& place, const std::function<void(bool succeeded)>& onEnd);
    /// Schedules a reread of everything, after a change to the key.
    void refresh();
    /// Shows the result of a long operation once it has ended.
    [[nodiscard]] Banner& notice() const { return *m_notice; }

signals:
    /// A long operation has made progress or ended.
    void workChanged();
    void keyWanted(const QByteArray& key);
    /// `name` is the view's name in the view registry.
    void viewWanted(const QString& name);

protected:
    /// Called for a different key, or the same key with a different unit. The pollers start afterwards.
    virtual void keyOpened() = 0;
    /// Called with newer facts about the same key.
    virtual void factsUpdated(const KeyFacts& before) = 0;
    /// Performs the cleanup that cleanupOffer() describes.
    virtual Task<Done> cleanUp();

    [[nodiscard]] const KeyFacts& facts() const { return m_facts; }
    [[nodiscard]] Session& session() const { return m_context.session; }
    [[nodiscard]] const ViewContext& context() const { return m_context; }
    [[nodiscard]] std::optional<double> now() const { return valueOf(session().clock.now(m_facts.codec)); }
    [[nodiscard]] Banner& banner() const { return *m_banner; }
    /// Starts with the banner. Add the notice where it belongs.
    [[nodiscard]] QVBoxLayout& content() const { return *m_content; }

    void addPoller(Poller& poller) { m_pollers.append(&poller); }
    /// A paused view reads only when the user navigates in it.
    void setPaused(bool paused);

    /// Shows a failed read. A lost connection is ignored here, because the shell reports it.
    void showReadProblem(const Error& error);
    /// Shows a failed write, with an action to proceed if there is one.
    void showWriteProblem(Banner& place, const Error& error, const std::function<void()>& force = {});
    [[nodiscard]] Action setClockAction();
    /// Prompts for a manual clock, when the view needs a current time and the scores are plain numbers.
    void promptForManualClock();
    /// Stores a setting for a key, and warns if it cannot be saved.
    void saveKeySetting(const QByteArray& key, const PatternStore::Change& change);
    /// Declares the open key's role, and returns the updated facts.
    KeyFacts declareRole(Role role);

    /// Adds the key's size, memory and unit.
    void describeKeyIn(Details& details) const;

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

    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void syncWithKey();
    void showLateProblem(const QByteArray& key, const Error& error);
    void askForRole(Role role, const Error& stop, Banner& place,
                    const std::function<void(const KeyFacts&)>& proceed);
    TaskSlot& newWriteSlot();

    ViewContext m_context;
    KeyFacts m_facts;
    qint64 m_openCount = 0;
    bool m_isShown = false;
    QVBoxLayout* m_content;
    Banner* m_banner;
    Banner* m_notice;
    DetailsPanel* m_inspector;
    QList<Poller*> m_pollers;
    std::list<TaskSlot> m_writes;
};

} // namespace scoreline::inline kit
