#pragma once

#include "models/keys/catalog/key_catalog.h"
#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/state_panel.h"

namespace scoreline::shell {

/// Stands in the views' place until a key has been read, and says what is in the way.
class NoViewPanel : public StatePanel {
    Q_OBJECT

public:
    NoViewPanel(Session& session, const KeyCatalog& catalog, const OpenKey& key);

    /// After a change to the connection, the key list or the key.
    void review();

signals:
    void retryWanted();
    void editConnectionWanted();

private:
    Session& m_session;
    const KeyCatalog& m_catalog;
    const OpenKey& m_key;
};

} // namespace scoreline::shell
