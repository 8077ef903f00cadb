#pragma once

#include "models/workspace/workspace.h"

namespace scoreline::shell {

/// While "Notify me" is on, raises a desktop notification for each new problem and for a lost connection.
class ProblemNotifier : public QObject {
    Q_OBJECT

public:
    ProblemNotifier(workspace::Workspace& workspace, QWidget* parent);

signals:
    void failed(const scoreline::Error& error);

private:
    void followSetting();
    void followConnection();
    void report(const QList<health::Finding>& problems);
    void notify(const QString& summary, const QString& body);
    /// Calls the desktop's notification service without waiting. `onReply` takes the reply's values.
    void call(const QString& method, const QVariantList& arguments,
              const std::function<void(const QVariantList&)>& onReply);

    workspace::Workspace& m_workspace;
    bool m_isOn = false;
    bool m_isDisconnected = false;
};

} // namespace scoreline::shell
