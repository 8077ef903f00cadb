#include "ui/shell/workspace/console_link.h"

#include "ui/kit/view/key_view.h"
#include "ui/shell/workspace/workspace_widget.h"

namespace scoreline::shell {

using namespace panels;

ConsoleLink::ConsoleLink(WorkspaceWidget& workspace, ViewContext& context)
    : QObject(&workspace.console()), m_workspace(workspace), m_context(context)
{
    ConsolePanel& panel = workspace.console();
    m_pause.setSingleShot(true);
    m_pause.setInterval(120ms);
    m_pause.callOnTimeout(this, &ConsoleLink::preview);
    connect(&panel, &ConsolePanel::wrote, &workspace, &WorkspaceWidget::refresh);
    connect(&panel, &ConsolePanel::keyWanted, this, &ConsoleLink::openKey);
    connect(&panel, &ConsolePanel::rangeTyped, this, [this](const std::optional<RangeQuery>& query) {
        m_query = query;
        m_reading.cancel();
        query ? m_pause.start() : show(std::nullopt);
    });
    // Another key may be open, or this one may have changed.
    connect(&context.key, &OpenKey::changed, this, [this] {
        if (m_query && !m_pause.isActive() && !m_reading.isBusy()) {
            m_pause.start();
        }
    });
}

void ConsoleLink::openKey(const QByteArray& key)
{
    // A lab chooses its own views.
    if (m_context.source.isGuided) {
        return;
    }
    if (m_context.key.name() != key || m_workspace.viewName() == overviewName) {
        m_workspace.chooseViewAutomatically();
    }
    // Also if it is open already, so that the picture fits the new members.
    m_workspace.openKey(key);
}

void ConsoleLink::preview()
{
    const std::optional<KeyFacts>& facts = m_context.key.facts();
    if (!m_query || !facts || facts->key != m_query->key || facts->isTooLargeToSample ||
        !m_workspace.console().isVisible()) {
        show(std::nullopt);
        return;
    }
    m_reading.start(
        previewRange(m_context.session, *m_query),
        [this](const Result<RangePreview>& read) { show(valueOf(read)); }, Origin::Routine);
}

void ConsoleLink::show(const std::optional<RangePreview>& preview)
{
    if (m_canvas) {
        m_canvas->setTypedRange(std::nullopt);
    }
    const View* view = m_workspace.currentView();
    const std::optional<KeyFacts>& facts = m_context.key.facts();
    m_canvas = qobject_cast<const KeyView*>(view) != nullptr ? view->timeline() : nullptr;
    if (m_canvas && facts && m_canvas->scene().codec == facts->codec) {
        m_canvas->setTypedRange(preview);
    }
}

} // namespace scoreline::shell
