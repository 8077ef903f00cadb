#pragma once

#include "models/base/async/operation_runner.h"
#include "models/workspace/connection_source.h"
#include "models/workspace/workspace.h"
#include "ui/kit/widgets/details_panel.h"

#include <list>

namespace scoreline::inline kit {

class TimelineCanvas;
class View;
struct ViewContext;

// The views that have no tab.
inline constexpr const char* overviewName = "overview";
inline constexpr const char* jobSearchName = "search";
inline constexpr const char* userLimitsName = "user";

inline constexpr const char* traceName = "trace";
/// The first tabs have the shortcuts Ctrl+1 and up.
inline constexpr int tabsWithShortcut = 9;

struct ViewKind {
    [[nodiscard]] QString tabTitle() const { return group.isEmpty() ? title : group; }
    [[nodiscard]] bool hasTab() const
    {
        return name != overviewName && name != jobSearchName && name != userLimitsName;
    }

    /// The value of --view.
    QString name;
    QString title;
    /// The question that the view answers. The palette searches this text too.
    QString question;
    /// The kind of key that the view is for, or nullopt if it suits every key.
    std::optional<Role> role;
    std::function<View*(ViewContext&)> make;
    /// Adjacent views with the same group share one tab of that name.
    QString group;
    /// What must be open for it to show anything. A sorted set will do for a limiter and for a queue.
    enum class Needs { SortedSet, Limiter, Queue, AnyKey, Nothing } needs = Needs::SortedSet;
};

/// What a view is handed. It outlives the view.
struct ViewContext : workspace::Workspace {
    ViewContext(Session& opened, const workspace::ConnectionSource& from, QList<ViewKind> kinds)
        : Workspace(opened, from), views(std::move(kinds))
    {
    }

    QList<ViewKind> views;
};

/// Base class of the views: a banner, a notice, the content, an inspector, and an operation runner.
class View : public QWidget {
    Q_OBJECT

public:
    /// The inspector has no parent until the shell places it.
    explicit View(ViewContext& context);

    [[nodiscard]] ViewContext& context() const { return m_context; }
    [[nodiscard]] Session& session() const { return m_context.session; }
    [[nodiscard]] DetailsPanel& inspector() const { return *m_inspector; }
    /// Buttons for the right of the key's name. Like the inspector, it has no parent until the shell places
    /// it.
    [[nodiscard]] QWidget& headerTools() const { return *m_headerTools; }
    [[nodiscard]] bool isInspectorWide() const { return m_isInspectorWide; }
    void setInspectorWide(bool isWide);
    /// Shows the result of a write or of a long operation.
    [[nodiscard]] Banner& notice() const { return *m_notice; }
    /// Show its progress with a ProgressStrip.
    [[nodiscard]] OperationRunner& runner() { return m_runner; }
    [[nodiscard]] const OperationRunner& runner() const { return m_runner; }
    /// nullptr if the view has none.
    [[nodiscard]] TimelineCanvas* timeline() const { return m_timeline; }

    /// False while a pending read will change what is shown.
    [[nodiscard]] virtual bool isSettled() const;
    /// Starts the view's main task, when the user has asked for it in another view.
    virtual void start() {}
    /// Points at what a finding is about, after its key has been opened.
    virtual void reveal(const health::Finding& /*finding*/) {}
    /// Shows this job of the open queue.
    virtual void showJob(const QByteArray& /*id*/) {}
    /// Shows who changes this member of the open key.
    virtual void traceMember(const QByteArray& /*member*/) {}
    virtual void search(const QString& /*text*/) {}
    /// Describes the operation that closing the view now would interrupt. Empty if there is none.
    [[nodiscard]] virtual QString unfinishedWork() const { return m_runner.stateText(); }
    virtual void stopWork() { m_runner.stop(); }
    /// Offers to undo the last change. Empty if this view has no undo to offer.
    [[nodiscard]] virtual std::function<void()> lastUndo() { return {}; }
    /// Describes the cleanup that the view offers before the window closes. Empty if there is none.
    [[nodiscard]] virtual QString cleanupOffer() const { return {}; }
    /// Runs to completion, like any write, even if the user then stays. Errors are shown in `place`.
    void acceptCleanupOffer(Banner& place, const std::function<void(bool succeeded)>& onEnd);
    /// Schedules a reread of everything, after a change.
    void refresh();
    /// Also repeats the reads that the view makes only once, because something else has written.
    virtual void readAgain() { refresh(); }

    /// Wraps a table or the like. In a lab, it gives its room to the picture while the view is short.
    BoxItem secondary(const BoxItem& item, int minViewHeight = 520);

    /// False, with a notice, if the connection is read-only.
    bool mayWrite();
    /// Shows a failed write, with an action to proceed if there is one.
    void showWriteProblem(Banner& place, const Error& error, const std::function<void()>& force = {});
    /// A write in it is not cancelled by a later one.
    TaskSlot& newWriteSlot();

signals:
    /// A long operation has made progress or ended.
    void workChanged();
    /// `view` is a name in the view registry, or empty to let the shell choose.
    void keyWanted(const QByteArray& key, const QString& view = {});
    void subjectWanted(const QByteArray& id, const QString& view = {});
    void findingWanted(const scoreline::health::Finding& finding);
    void jobWanted(const scoreline::QueueAddress& queue, const QByteArray& id);
    /// Asks for a search of all queues.
    void jobSearchWanted(const QString& text);
    /// Asks for every limiter that holds this user.
    void userWanted(const QByteArray& id);
    /// Asks for the Rate window of this subject, whose key may have expired.
    void limiterWanted(const scoreline::KeyFacts& subject);
    /// Asks for the Trace view's traceMember().
    void memberTraceWanted(const QByteArray& member);
    /// Asks for all views to show the open recording, or the connection again.
    void recordingWanted(bool isWanted);
    /// The same, unless it would interrupt something.
    void recordingMade();
    void recordingFileWanted();
    void labWanted(const QString& name);
    void inspectorWidthChanged();
    void databaseWanted(int database);
    void viewWanted(const QString& name);
    /// Asks the shell to show that view and call its start().
    void startWanted(const QString& name);

protected:
    /// Performs the cleanup that cleanupOffer() describes.
    virtual Task<Done> cleanUp();

    [[nodiscard]] Banner& banner() const { return *m_banner; }
    /// Starts with the banner. Add the notice where it belongs.
    [[nodiscard]] QVBoxLayout& content() const { return *m_content; }
    void setTimeline(TimelineCanvas* canvas) { m_timeline = canvas; }

    void addPoller(Poller& poller) { m_pollers.append(&poller); }
    void setPollersActive(bool active);
    /// A paused view reads only when the user navigates in it.
    void setPaused(bool paused);
    /// Shows a failed read. A lost connection is ignored here, because the shell reports it.
    void showReadProblem(const Error& error);

private:
    ViewContext& m_context;
    QVBoxLayout* m_content;
    Banner* m_banner;
    Banner* m_notice;
    DetailsPanel* m_inspector;
    QWidget* m_headerTools = new QWidget;
    bool m_isInspectorWide = false;
    TimelineCanvas* m_timeline = nullptr;
    QList<Poller*> m_pollers;
    OperationRunner m_runner;
    std::list<TaskSlot> m_writes;
};

} // namespace scoreline::inline kit
