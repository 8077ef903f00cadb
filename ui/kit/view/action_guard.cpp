#include "ui/kit/view/action_guard.h"

#include "ui/kit/view/rules_dialog.h"

#include <QAction>
#include <QEvent>

namespace scoreline::inline kit {
namespace {

constexpr std::chrono::seconds questionInterval(30);
constexpr const char* notReadyProperty = "isNotReady";
constexpr const char* refusalProperty = "refusal";
constexpr const char* ownTipProperty = "ownToolTip";

void enableIfFit(QWidget* control)
{
    control->setEnabled(!control->property(notReadyProperty).toBool() &&
                        control->property(refusalProperty).toString().isEmpty());
}

void setRefusal(QWidget* control, const QString& reason)
{
    const QString before = control->property(refusalProperty).toString();
    if (before == reason) {
        return;
    }
    if (before.isEmpty()) {
        control->setProperty(ownTipProperty, control->toolTip());
    }
    control->setProperty(refusalProperty, reason);
    control->setToolTip(reason.isEmpty() ? control->property(ownTipProperty).toString()
                                         : plainToolTip(reason));
    control->setAccessibleDescription(reason);
    enableIfFit(control);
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
    m_nextQuestion.setSingleShot(true);
    m_nextQuestion.callOnTimeout(this, &ActionGuard::ask);
    const auto askSoon = [this] { m_nextQuestion.start(0); };
    connect(&m_permissions, &Permissions::changed, this, &ActionGuard::apply);
    connect(&m_permissions, &Permissions::forgotten, this, askSoon);
    connect(&context.session.client, &Client::policyChanged, this, askSoon);
    connect(&context.key, &OpenKey::changed, this, &ActionGuard::follow);
    follow();
    connect(m_again, &QPushButton::clicked, &m_permissions, &Permissions::forget);
    connect(m_rules, &QPushButton::clicked, this,
            [this, &client = context.session.client] { showLeastRules(&m_view, client, Use::Operate); });
}

void ActionGuard::assign(const QString& names, const QList<Deed>& deeds)
{
    const QStringList each = names.split(u' ');
    for (const QString& name : each) {
        m_deeds.insert(name, deeds);
    }
    apply();
}

void ActionGuard::aimAt(const std::optional<QByteArray>& key)
{
    m_aim = key;
    follow();
}

void ActionGuard::follow()
{
    const QByteArray name = m_aim.value_or(m_openKey.name().value_or(QByteArray()));
    if (std::exchange(m_key, name) != name) {
        apply();
        m_nextQuestion.start(0);
    }
}

bool ActionGuard::eventFilter(QObject* watched, QEvent* event)
{
    if (watched == &m_view && event->type() == QEvent::Show) {
        m_nextQuestion.start(0);
    }
    // A button has come, gone or been renamed.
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
        m_nextQuestion.start(questionInterval);
    }
}

void ActionGuard::apply()
{
    QList<Deed> inSight;
    const QList<QPushButton*> controls =
        m_view.findChildren<QPushButton*>() + m_view.inspector().findChildren<QPushButton*>();
    for (QPushButton* control : controls) {
        const QList<Deed> deeds = m_deeds.value(control->objectName());
        const Result<Done> verdict = checkActions(m_permissions, deeds, m_key);
        setRefusal(control, verdict ? QString() : verdict.error().message());
        if (!verdict && control->isVisible()) {
            inSight += deeds;
        }
    }
    const Result<Done> verdict = checkActions(m_permissions, inSight, m_key);
    if (!verdict) {
        m_reason->setText(tr("Some actions are off. %1").arg(verdict.error().message()));
        m_rules->setVisible(verdict.error().isForbidden());
        m_again->setVisible(verdict.error().isForbidden());
    }
    setVisible(!verdict);
}

void setReady(QWidget* control, bool isReady)
{
    control->setProperty(notReadyProperty, !isReady);
    enableIfFit(control);
}

void guardEntry(QAction* entry, const Result<Done>& verdict)
{
    if (!verdict) {
        entry->setEnabled(false);
        entry->setToolTip(plainToolTip(verdict.error().message()));
    }
}

} // namespace scoreline::inline kit
