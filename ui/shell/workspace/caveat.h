#pragma once

#include "models/keys/catalog/open_key.h"
#include "ui/kit/widgets/banner.h"

namespace scoreline::shell {

/// Says what makes the picture misleading: its age, or a hand-set clock that is meant for another key.
class Caveat : public Banner {
    Q_OBJECT

public:
    Caveat(Session& session, const OpenKey& key);

    /// Shows or hides it, after a change to the key or the connection.
    void review();

signals:
    void retryWanted();
    void editConnectionWanted();

private:
    Session& m_session;
    const OpenKey& m_key;
    QTimer m_ageTimer;
};

} // namespace scoreline::shell
