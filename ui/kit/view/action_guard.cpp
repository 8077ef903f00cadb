#include "ui/kit/view/action_guard.h"

#include "ui/kit/view/rules_dialog.h"
#include "ui/kit/view/view.h"

#include <QAction>
#include <QEvent>

namespace scoreline::inline kit {
namespace {

constexpr std::chrono::seconds recheckInterval(30);
constexpr const char* notReadyProperty = "isNotReady";
constexpr const char* denialProperty = "refusal";
constexpr const char* ownTipProperty = "ownToolTip";

void updateEnabled(QWidget* control)
{
    control->setEnabled(!control->property(notReadyProperty).toBool() &&
                        control->property(denialProperty).toString().isEmpty());
}

void setDenial(QWidget* control, const QString& reason)
{
    const QString before = control->property(denialProperty).toString();
    if (before == reason) {
        return;
    }
    if (before.isEmpty()) {
        control->setProperty(ownTipProperty, control->toolTip());
    }
    control->setProperty(denialProperty, reason);
    control->setToolTip(reason.isEmpty() ? control->property(ownTipProperty).toString()
                                         : plainToolTip(reason));
    control->setAccessibleDescription(reason);
    updateEnabled(control);
}

} // namespace

ActionGuard::ActionGuard(View& view)
    : QFrame(&view), m_view(view), m_permissions(view.session().permissions), m_openKey(view.context().key),
      m_reason(statusLabel("refusal")), m_rules(button("showRules", tr("ACL rules…"), "link")),
      m_again(button("askAgain", tr("Try again"), "link"))
{
    setTone(m_reason, Tone::Warning);
    setLayout(row({{m_reason, 1}, m_rules, m_again}));
    hide();

    view.installEventFilter(this);
    view.inspector().widget()->installEventFilter(this);
    m_recheckTimer.setSingleShot(true);
    m_recheckTimer.callOnTimeout(this, &ActionGuard::ask);
    const auto askSoon = [this] { m_recheckTimer.start(0); };
    connect(&m_permissions, &Permissions::changed, this, &ActionGuard::apply);
    connect(&m_permissions, &Permissions::forgotten, this, askSoon);
    connect(&view.session().client, &Client::policyChanged, this, askSoon);
    connect(&view.context().key, &OpenKey::changed, this, &ActionGuard::follow);
    follow();
    connect(m_again, &QPushButton::clicked, &m_permissions, &Permissions::forget);
    connect(m_rules, &QPushButton::clicked, this, [this, &client = view.session().client] {
        showMinimalRules(&m_view, client, AccessLevel::Operate);
    });
}

void ActionGuard::protect(const QList<QPushButton*>& buttons, const QList<AclAction>& aclActions)
{
    for (QPushButton* control : buttons) {
        if (!m_buttons.contains(control)) {
            connect(control, &QObject::destroyed, &m_recheckTimer,
                    [this, control] { m_buttons.remove(control); });
        }
        m_buttons.insert(control, aclActions);
    }
    apply();
}

void ActionGuard::protectInInspector(const QStringList& names, AclAction aclAction)
{
    for (const QString& name : names) {
        m_inspectorButtons.insert(name, {aclAction});
    }
}

void ActionGuard::setTargetKey(const std::optional<QByteArray>& key)
{
    m_targetKey = key;
    follow();
}

void ActionGuard::follow()
{
    const QByteArray name = m_targetKey.value_or(m_openKey.name().value_or(QByteArray()));
    if (std::exchange(m_key, name) != name) {
        apply();
        m_recheckTimer.start(0);
    }
}

bool ActionGuard::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == &m_view && event->type() == QEvent::Show) {
        m_recheckTimer.start(0);
    }
    // A button was added, removed or renamed.
    if (event->type() == QEvent::LayoutRequest || event->type() == QEvent::Show) {
        apply();
    }
    return false;
}

void ActionGuard::ask()
{
    if (m_view.isVisible() && !m_view.window()->isMinimized()) {
        m_asking.start(
            askAboutActions(m_permissions, m_key), [](const Result<Done>&) {}, Origin::Routine);
        m_recheckTimer.start(recheckInterval);
    }
}

void ActionGuard::apply()
{
    QList<AclAction> visibleActions;
    QHash<QPushButton*, QList<AclAction>> controls = m_buttons;
    for (QPushButton* control : m_view.inspector().buttons()) {
        controls.insert(control, m_inspectorButtons.value(control->objectName()));
    }
    for (const auto [control, aclActions] : controls.asKeyValueRange()) {
        const Result<Done> verdict = checkActions(m_permissions, aclActions, m_key);
        setDenial(control, verdict ? QString() : verdict.error().message());
        if (!verdict && control->isVisible()) {
            visibleActions += aclActions;
        }
    }
    const Result<Done> verdict = checkActions(m_permissions, visibleActions, m_key);
    if (!verdict) {
        m_reason->setText(tr("Some actions are disabled. %1").arg(verdict.error().message()));
        m_rules->setVisible(verdict.error().isDenied());
        m_again->setVisible(verdict.error().isDenied());
    }
    setVisible(!verdict);
}

void setReady(QWidget* control, bool isReady)
{
    control->setProperty(notReadyProperty, !isReady);
    updateEnabled(control);
}

void guardEntry(QAction* entry, const Result<Done>& verdict)
{
    if (!verdict) {
        entry->setEnabled(false);
        entry->setToolTip(plainToolTip(verdict.error().message()));
    }
}

} // namespace scoreline::inline kit
