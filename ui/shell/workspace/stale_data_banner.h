#pragma once

#include "models/health/overview/overview.h"
#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/banner.h"

namespace scoreline::shell {

/// Warns when the view is misleading: its data is stale, or the manual clock was set for another key.
class StaleDataBanner : public Banner {
    Q_OBJECT

public:
    StaleDataBanner(Session& session, const OpenKey& key, const health::Overview& overview);

    /// Shows or hides the banner. Call it after the view, the key or the connection changes. If the view is
    /// not about the open key, it is about the overview's data.
    void setAboutKey(bool isAboutKey);

signals:
    void retryWanted();
    void editConnectionWanted();

private:
    void updateState();
    [[nodiscard]] std::optional<Duration> ageOfData() const;

    Session& m_session;
    const OpenKey& m_key;
    const health::Overview& m_overview;
    bool m_isAboutKey = true;
    QTimer m_ageTimer;
};

} // namespace scoreline::shell
