#pragma once

#include "models/keys/catalog/key_catalog.h"
#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/state_panel.h"

namespace scoreline::shell {

/// Shown in place of the views until a key has been read, with the reason why none has.
class NoViewPanel : public StatePanel {
    Q_OBJECT

public:
    NoViewPanel(Session& session, const KeyCatalog& catalog, const OpenKey& key);

    /// Call it after the connection, the key list or the key changes.
    void updateState();

signals:
    void viewWanted(const QString& name);
    void descriptionWanted();
    void retryWanted();
    void editConnectionWanted();

private:
    Session& m_session;
    const KeyCatalog& m_catalog;
    const OpenKey& m_key;
};

} // namespace scoreline::shell
