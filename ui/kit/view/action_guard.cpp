#include "ui/kit/view/action_guard.h"

#include "ui/kit/view/rules_dialog.h"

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

ActionGuard::ActionGuard(KeyView& view, const ViewContext& context)
    : QFrame(&view), m_view(view), m_permissions(context.session.permissions), m_openKey(context.key),
      m_reason(paragraphLabel({})), m_rules(button("showRules", tr("Rules…"), "link")),
      m_again(button("askAgain", tr("Try again"), "link"))
{
    m_reason->setObjectName("refusal");
    setTone(m_reason, Tone::Warning);
    QHBoxLayout* layout = row({m_reason, m_rules, m_again});
    layout->setStretch(0, 1);
    setLayout(layout);
    hide();

    view.installEventFilter(this);
    view.inspector().widget()->installEventFilter(this);
    m_recheckTimer.setSingleShot(true);
    m_recheckTimer.callOnTimeout(this, &ActionGuard::ask);
    const auto askSoon = [this] { m_recheckTimer.start(0); };
    connect(&m_permissions, &Permissions::changed, this, &ActionGuard::apply);
    connect(&m_permissions, &Permissions::forgotten, this, askSoon);
    connect(&context.session.client, &Client::policyChanged, this, askSoon);
    connect(&context.key, &OpenKey::changed, this, &ActionGuard::follow);
    follow();
    connect(m_again, &QPushButton::clicked, &m_permissions, &Permissions::forget);
    connect(m_rules, &QPushButton::clicked, this, [this, &client = context.session.client] {
        showMinimalRules(&m_view, client, AccessLevel::Operate);
    });
}

void ActionGuard::assign(const QString& names, const QList<AclAction>& aclActions)
{
    const QStringList each = names.split(u' ');
    for (const QString& name : each) {
        m_aclActions.insert(name, aclActions);
    }
    apply();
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
    const QList<QPushButton*> controls =
        m_view.findChildren<QPushButton*>() + m_view.inspector().findChildren<QPushButton*>();
    for (QPushButton* control : controls) {
        const QList<AclAction> aclActions = m_aclActions.value(control->objectName());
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
