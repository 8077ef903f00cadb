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
    /// As --view takes it.
    QString name;
    QString title;
    /// What it answers. The palette finds the view by these words too.
    QString question;
    /// The kind of key that the view is for. Nothing if it suits every key.
    std::optional<Role> role;
    std::function<KeyView*(const ViewContext&)> make;
    /// Neighbours with the same group share one tab of that name.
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

/// One tab for the open key: an answer in a sentence, a place for news, its own content, and an inspector.
/// Its pollers run only while it is in sight.
class KeyView : public QWidget {
    Q_OBJECT

public:
    /// The inspector has no parent until the shell places it.
    explicit KeyView(ViewContext context);

    [[nodiscard]] DetailsPanel& inspector() const { return *m_inspector; }
    /// False while a read is under way that will change the picture.
    [[nodiscard]] virtual bool isSettled() const;

    /// What closing the view now would cut short. Empty if nothing.
    [[nodiscard]] virtual QString unfinishedWork() const { return {}; }

    virtual void stopWork() {}
    /// Offers to take back the key's last change. Empty if this view has none to offer.
    [[nodiscard]] virtual std::function<void()> lastUndo() { return {}; }
    /// What the view offers to put right before the window closes, in a sentence. Empty if nothing.
    [[nodiscard]] virtual QString partingOffer() const { return {}; }
    /// Runs to the end, like any write, also if the user then stays. A problem is shown in `place`.
    void acceptPartingOffer(Banner& place, const std::function<void(bool succeeded)>& onEnd);
    /// Reads everything again soon, after a change to the key.
    void refresh();
    /// Once long work has ended, this holds its result.
    [[nodiscard]] Banner& notice() const { return *m_notice; }

signals:
    /// Long work has advanced or ended.
    void workChanged();
    void keyWanted(const QByteArray& key);
    /// By its name in the view registry.
    void viewWanted(const QString& name);

protected:
    /// Another key, or the same key in another unit. The pollers start afterwards.
    virtual void keyOpened() = 0;
    /// Newer facts about the same key.
    virtual void factsUpdated(const KeyFacts& before) = 0;
    /// Does what partingOffer() says.
    virtual Task<Done> part();

    [[nodiscard]] const KeyFacts& facts() const { return m_facts; }
    [[nodiscard]] Session& session() const { return m_context.session; }
    [[nodiscard]] const ViewContext& context() const { return m_context; }
    [[nodiscard]] std::optional<double> now() const { return valueOf(session().clock.now(m_facts.codec)); }
    [[nodiscard]] Banner& banner() const { return *m_banner; }
    /// Starts with the banner. Add the notice where it belongs.
    [[nodiscard]] QVBoxLayout& content() const { return *m_content; }

    void addPoller(Poller& poller) { m_pollers.append(&poller); }
    /// A paused view reads only when the user moves it.
    void setPaused(bool paused);

    /// A read that failed. A lost connection leaves the picture alone, because the shell reports it.
    void showReadProblem(const Error& error);
    /// A write that failed, with the way on if there is one.
    void showWriteProblem(Banner& place, const Error& error, const std::function<void()>& force = {});
    [[nodiscard]] Action setNowAction();
    /// The answer for a plain key whose view needs a now.
    void askForNow();
    /// Stores a choice for a key, and reports if it cannot be saved.
    void remember(const QByteArray& key, const PatternBook::Change& change);
    /// Describes the open key as having this role. Gives its facts as they will be from now on.
    KeyFacts declareRole(Role role);

    /// Adds the key's size, memory and unit.
    void describeKeyIn(Details& details) const;

    /// Runs a write to the end, even if the user moves on to another key. `start` takes KeyFacts and Force,
    /// and makes a Task<T>; `onDone` takes the T. Problems and safety stops are shown in `place`.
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
    void follow();
    void showLateProblem(const QByteArray& key, const Error& error);
    void askForRole(Role role, const Error& stop, Banner& place,
                    const std::function<void(const KeyFacts&)>& proceed);
    TaskSlot& newWriteSlot();

    ViewContext m_context;
    KeyFacts m_facts;
    qint64 m_openCount = 0;
    bool m_inSight = false;
    QVBoxLayout* m_content;
    Banner* m_banner;
    Banner* m_notice;
    DetailsPanel* m_inspector;
    QList<Poller*> m_pollers;
    std::list<TaskSlot> m_writes;
};

} // namespace scoreline::inline kit
