#include "ui/shell/workspace/problem_notifier.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/workspace/connection_source.h"

#include <QApplication>
#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QWidget>

namespace scoreline::shell {

using namespace health;

namespace {

/// More problems than this at once share one notification.
constexpr qsizetype maxSeparateNotifications = 3;
constexpr int defaultExpiry = -1;

} // namespace

ProblemNotifier::ProblemNotifier(workspace::Workspace& workspace, QWidget* parent)
    : QObject(parent), m_workspace(workspace)
{
    connect(&workspace.overview, &Overview::problemsAppeared, this, &ProblemNotifier::report);
    connect(&workspace.overview, &Overview::changed, this, &ProblemNotifier::followSetting);
    connect(&workspace.session.client, &Client::stateChanged, this, &ProblemNotifier::followConnection);
}

/// Finds out at once if nothing can show a notification.
void ProblemNotifier::followSetting()
{
    if (!std::exchange(m_isOn, m_workspace.overview.isNotifying()) && m_isOn) {
        call("GetCapabilities", {}, [](const QVariantList&) {});
    }
}

void ProblemNotifier::followConnection()
{
    const Client& client = m_workspace.session.client;
    if (client.state() == Client::State::Connected) {
        m_isDisconnected = false;
    } else if (client.failure() && !std::exchange(m_isDisconnected, true) && m_isOn) {
        notify(tr("Connection lost"), client.failure()->cause);
    }
}

void ProblemNotifier::report(const QList<Finding>& problems)
{
    const auto summaryOf = [this](const Finding& problem) {
        const Subject* subject = m_workspace.overview.subject(problem.subject);
        return tr("%1: %2").arg(subject != nullptr ? subject->title : tr("Server"),
                                findingTitle(problem.kind()));
    };
    if (problems.size() > maxSeparateNotifications) {
        const QStringList worst = mapped(problems.first(maxSeparateNotifications), summaryOf);
        notify(tr("%1 new problems").arg(countText(problems.size())), worst.join(u'\n') + "\n…");
        return;
    }
    for (const Finding& problem : problems) {
        notify(summaryOf(problem), problem.message);
    }
}

void ProblemNotifier::notify(const QString& summary, const QString& body)
{
    QApplication::alert(qobject_cast<QWidget*>(parent())->window());
    const QString title =
        tr("%1 – %2").arg(summary, previewText(m_workspace.source.profile.name.toUtf8(), 60));
    call("GetCapabilities", {}, [this, title, body](const QVariantList& reply) {
        const bool readsMarkup = reply.value(0).toStringList().contains("body-markup");
        call("Notify",
             {"Scoreline", 0U, "scoreline", title, readsMarkup ? body.toHtmlEscaped() : body, QStringList(),
              QVariantMap(), defaultExpiry},
             [](const QVariantList&) {});
    });
}

void ProblemNotifier::call(const QString& method, const QVariantList& arguments,
                           const std::function<void(const QVariantList&)>& onReply)
{
    const QString service = "org.freedesktop.Notifications";
    QDBusMessage message =
        QDBusMessage::createMethodCall(service, "/org/freedesktop/Notifications", service, method);
    message.setArguments(arguments);
    const QDBusConnection bus = QDBusConnection::sessionBus();
    const auto report = [this](const QString& reason) {
        emit failed(fail(ErrorKind::Unreachable, tr("The desktop cannot show notifications: %1").arg(reason),
                         tr("A new problem only highlights the window in the task bar."))
                        .value());
    };
    if (!bus.isConnected()) {
        report(tr("there is no session bus."));
        return;
    }
    auto* watcher = new QDBusPendingCallWatcher(bus.asyncCall(message), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [watcher, onReply, report] {
        watcher->deleteLater();
        watcher->isError() ? report(watcher->error().message()) : onReply(watcher->reply().arguments());
    });
}

} // namespace scoreline::shell
