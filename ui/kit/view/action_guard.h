#pragma once

#include "models/keys/session/acl_actions.h"
#include "models/keys/session/session.h"
#include "ui/kit/view/key_view.h"

#include <QTimer>

namespace scoreline::inline kit {

/// Disables a view's buttons whose action is known to be refused, and says why. It finds them by object name,
/// also in the inspector. While the view is in sight, it keeps asking the server.
class ActionGuard : public QFrame {
    Q_OBJECT

public:
    /// The guard is itself the line that gives the reason, hidden while there is none. Put it in a layout.
    ActionGuard(KeyView& view, const ViewContext& context);

    /// `names` has spaces between the buttons' names. A later call for a name replaces the earlier.
    void assign(const QString& names, const QList<Deed>& deeds);

    /// For actions that write to another key than the open one. Nothing stands for the open key.
    void aimAt(const std::optional<QByteArray>& key);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void follow();
    void ask();
    void apply();

    KeyView& m_view;
    Permissions& m_permissions;
    const OpenKey& m_openKey;
    std::optional<QByteArray> m_aim;
    QByteArray m_key;
    QHash<QString, QList<Deed>> m_deeds;
    QLabel* m_reason;
    QPushButton* m_rules;
    QPushButton* m_again;
    QTimer m_nextQuestion;
    TaskSlot m_asking;
};

/// In place of setEnabled() on a guarded button: it is enabled while it is both ready and allowed.
void setReady(QWidget* control, bool isReady);
/// Disables a menu entry that is refused, with the reason as its tool tip.
void guardEntry(QAction* entry, const Result<Done>& verdict);

} // namespace scoreline::inline kit
