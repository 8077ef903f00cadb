#pragma once

#include "ui/shell/palette/palette_entries.h"

#include <QMenuBar>
#include <QPointer>

class QBoxLayout;

namespace scoreline::shell {

class ConnectionMenus;
class WorkspaceWidget;

/// The window's menus, which also define its shortcuts and supply the palette's commands.
class MenuBar : public QMenuBar {
    Q_OBJECT

public:
    explicit MenuBar(ConnectionMenus& connection);

    /// Entries that need a workspace are disabled while there is none.
    void setWorkspace(WorkspaceWidget* workspace);
    /// The views come first, so that the palette lists them before anything is typed.
    [[nodiscard]] QList<PaletteEntry> paletteEntriesAround(const QList<PaletteEntry>& ofTheView) const;

    /// The unused space at the end of the bar.
    [[nodiscard]] QBoxLayout& spareRoom() const { return *m_spareRoom; }

signals:
    void paletteWanted();
    void recordingFileWanted();
    void labsWanted();

private:
    void addFileMenu();
    void addEditMenu();
    void addViewMenu();
    void addGoMenu();
    void addServerMenu();
    void addHelpMenu();
    void addPaletteHint();
    QAction* addForWorkspace(QMenu* menu, const QString& label, const QKeySequence& keys,
                             const std::function<void(WorkspaceWidget&)>& run);

    ConnectionMenus& m_connection;
    QPointer<WorkspaceWidget> m_workspace;
    QList<QAction*> m_needWorkspace;
    QMenu* m_go = nullptr;
    QList<QMenu*> m_readOnlyMenus;
    QBoxLayout* m_spareRoom = nullptr;
};

} // namespace scoreline::shell
