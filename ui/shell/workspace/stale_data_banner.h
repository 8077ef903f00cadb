#pragma once

#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/banner.h"

namespace scoreline::shell {

/// Warns when the view is misleading: its data is stale, or the manual clock was set for another key.
class StaleDataBanner : public Banner {
    Q_OBJECT

public:
    StaleDataBanner(Session& session, const OpenKey& key);

    /// Shows or hides the banner. Call it after the key or the connection changes.
    void updateState();

signals:
    void retryWanted();
    void editConnectionWanted();

private:
    Session& m_session;
    const OpenKey& m_key;
    QTimer m_ageTimer;
};

} // namespace scoreline::shell
