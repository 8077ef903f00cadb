#pragma once

#include "models/keys/session/acl_actions.h"
#include "models/keys/session/session.h"
#include "ui/kit/view/key_view.h"

#include <QTimer>

namespace scoreline::inline kit {

/// Disables a view's buttons whose action is known to be denied, and says why. It finds them by object name,
/// also in the inspector. While the view is visible, it rechecks the permissions periodically.
class ActionGuard : public QFrame {
    Q_OBJECT

public:
    /// The guard is also the widget that shows the reason, hidden while there is none. Put it in a layout.
    ActionGuard(KeyView& view, const ViewContext& context);

    /// `names` is a space-separated list of object names. A later call for a name replaces the earlier one.
    void assign(const QString& names, const QList<AclAction>& aclActions);

    /// For actions that write to a key other than the open one. nullopt means the open key.
    void setTargetKey(const std::optional<QByteArray>& key);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void ask();
    void apply();

    KeyView& m_view;
    Permissions& m_permissions;
    const OpenKey& m_openKey;
    std::optional<QByteArray> m_targetKey;
    QByteArray m_key;
    QHash<QString, QList<AclAction>> m_aclActions;
    QLabel* m_reason;
    QPushButton* m_rules;
    QPushButton* m_again;
    QTimer m_recheckTimer;
    TaskSlot m_asking;
};

/// Use instead of setEnabled() on a guarded button, which is enabled while it is both ready and allowed.
void setReady(QWidget* control, bool isReady);
/// Disables a menu entry that is denied, with the reason as its tool tip.
void guardEntry(QAction* entry, const Result<Done>& verdict);

} // namespace scoreline::inline kit
