#pragma once

#include "models/keys/catalog/open_key.h"
#include "models/keys/session/acl_actions.h"
#include "ui/kit/widgets/controls.h"

#include <QFrame>

namespace scoreline::inline kit {

class View;

/// Disables a view's buttons whose action is known to be denied, and says why. While the view is visible, it
/// rechecks the permissions periodically.
class ActionGuard : public QFrame {
    Q_OBJECT

public:
    /// The guard is also the widget that shows the reason, hidden while there is none. Put it in a layout.
    explicit ActionGuard(View& view);

    /// A later call for a button replaces the earlier one.
    void protect(const QList<QPushButton*>& buttons, const QList<AclAction>& aclActions);
    /// The inspector's buttons come and go, so they are given by the names in its Details.
    void protectInInspector(const QStringList& names, AclAction aclAction);

    /// For actions that write to a key other than the open one. nullopt means the open key.
    void setTargetKey(const std::optional<QByteArray>& key);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void ask();
    void apply();

    View& m_view;
    Permissions& m_permissions;
    const OpenKey& m_openKey;
    std::optional<QByteArray> m_targetKey;
    QByteArray m_key;
    QHash<QPushButton*, QList<AclAction>> m_buttons;
    QHash<QString, QList<AclAction>> m_inspectorButtons;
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
