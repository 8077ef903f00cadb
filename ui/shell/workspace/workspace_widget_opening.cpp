// The part of workspace_widget.h that opens a key, and chooses its view.

#include "models/queues/descriptions/queue_names.h"
#include "models/queues/discovery/queue_of_key.h"
#include "ui/shell/workspace/view_tabs.h"
#include "ui/shell/workspace/workspace_widget.h"

namespace scoreline::shell {

using namespace views;

namespace {

/// nullopt for a queue that is found from its key.
std::optional<KeyFacts> knownFactsOf(const std::optional<QueueAddress>& queue)
{
    const bool isDescribed =
        queue && !queues::descriptionOf(queue->library).states.isEmpty() && queue->library != ownLibrary;
    return isDescribed ? std::optional(queues::factsOfQueue(*queue)) : std::nullopt;
}

} // namespace

void WorkspaceWidget::openKey(const QByteArray& key, const QString& viewName)
{
    open(key, {.mayChangeTab = viewName.isEmpty()});
    showView(viewName);
}

void WorkspaceWidget::openSubject(const QByteArray& id, const QString& viewName)
{
    if (const health::Subject* subject = m_context.overview.subject(id)) {
        open(subject->key, {.mayChangeTab = viewName.isEmpty()},
             subject->keys.isStoredLimiter() ? subject->keys.example : knownFactsOf(subject->queue));
        showView(viewName);
    }
}

void WorkspaceWidget::openJob(const QueueAddress& queue, const QByteArray& id)
{
    open(queues::keyOf(queue), {.jobId = id}, knownFactsOf(queue));
    showView("jobs");
}

void WorkspaceWidget::openLimiter(const KeyFacts& subject)
{
    open(subject.key, {}, subject.limiter ? std::optional(subject) : std::nullopt);
    showView("window");
}

void WorkspaceWidget::openFinding(const health::Finding& finding)
{
    open(finding.key, {.finding = finding}, knownFactsOf(finding.queue));
    showView(finding.view);
}

void WorkspaceWidget::open(const QByteArray& key, const Opening& opening,
                           const std::optional<KeyFacts>& known)
{
    // The facts of a queue's list may arrive at once, so the overview is left first.
    if (opening.mayChangeTab && m_hidesKey) {
        showView(m_context.views.first().name);
        chooseViewAutomatically();
    }
    m_opening = opening;
    m_hidesKey = m_isWithoutTab;
    m_context.history.stop();
    m_context.key.open(key, known);
    m_keyPanel->markOpen(key);
}

void WorkspaceWidget::openTypedKey(const QByteArray& key, const QString& viewName)
{
    open(key, {.mayChangeTab = viewName.isEmpty(), .passesFocus = true});
    showView(viewName);
}

void WorkspaceWidget::reload()
{
    m_context.catalog.rescan();
    if (m_context.key.name()) {
        m_opening = Opening();
        m_context.history.stop();
        m_context.key.reopen();
    }
}

void WorkspaceWidget::openFirstKey(const QString& viewName)
{
    showView(viewName);
    connect(&m_context.catalog, &KeyCatalog::keysChanged, this, [this] {
        if (!m_context.key.name() && !m_context.catalog.entries().isEmpty()) {
            open(m_context.catalog.entries().firstKey(), {});
        }
    });
}

void WorkspaceWidget::keyChanged()
{
    const std::optional<KeyFacts>& facts = m_context.key.facts();
    if (facts && facts->members > 0 && facts->isSortedSet) {
        m_context.catalog.add(facts->key);
    }
    const std::optional<Opening> opening = facts ? std::exchange(m_opening, std::nullopt) : std::nullopt;
    if (opening) {
        if (facts->isSortedSet && !m_context.source.followsPlayhead) {
            m_context.history.watch(facts->key);
        }
        QMetaObject::invokeMethod(this, &WorkspaceWidget::keyShown, Qt::QueuedConnection);
        const std::optional<QString> suited =
            viewThatSuits(m_context.session, *facts, currentKind(), m_viewWasChosen);
        // The window starts on the Timeline, which cannot show a limiter that is no sorted set.
        const bool mustLeave = facts->limiter && !facts->isSortedSet && !m_viewWasChosen;
        if ((opening->mayChangeTab || mustLeave) && suited) {
            showView(*suited);
            chooseViewAutomatically();
        }
    }
    if (facts) {
        m_tabs->setSuitedViews(viewsSuitedTo(m_context.views, m_context.session, *facts));
    }
    showState();
    if (!opening || currentView() == nullptr) {
        return;
    }
    if (opening->finding) {
        currentView()->reveal(*opening->finding);
    }
    if (opening->jobId) {
        currentView()->showJob(*opening->jobId);
    }
    // Focus the view so that a job id can be typed right after its queue's name, unless another key name is
    // being typed.
    const auto* typing = qobject_cast<QLineEdit*>(focusWidget());
    if (opening->passesFocus && currentView()->focusProxy() != nullptr &&
        (typing == nullptr || typing->text().isEmpty())) {
        currentView()->setFocus();
    }
}

} // namespace scoreline::shell
