#pragma once

#include "ui/kit/timeline/timeline_canvas.h"
#include "ui/kit/view/view.h"

#include <QPointer>

namespace scoreline::shell {

class WorkspaceWidget;

/// Makes the picture follow the console: it shows what a typed range would touch, and opens a paste's key.
class ConsoleLink : public QObject {
public:
    /// Becomes a child of the workspace's console.
    ConsoleLink(WorkspaceWidget& workspace, ViewContext& context);

private:
    void openKey(const QByteArray& key);
    void preview();
    void show(const std::optional<RangePreview>& preview);

    WorkspaceWidget& m_workspace;
    ViewContext& m_context;
    std::optional<RangeQuery> m_query;
    /// The one that shows a preview.
    QPointer<TimelineCanvas> m_canvas;
    QTimer m_pause;
    TaskSlot m_reading;
};

} // namespace scoreline::shell
