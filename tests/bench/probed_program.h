#pragma once

#include "models/server/redis/endpoint.h"

#include <QHash>
#include <QProcess>
#include <QTemporaryDir>

#include <optional>

namespace scoreline {

/// A built program with a window, in a process and with settings of its own. It is watched and worked through
/// the plugin in programs/probe.cpp. This program's event loop runs during every wait.
class ProbedProgram {
public:
    explicit ProbedProgram(const QString& name, const QStringList& arguments = {});
    /// `scoreline` on this server, with writes allowed, once it shows the key.
    ProbedProgram(const Login& login, const QByteArray& key, const QString& view);
    Q_DISABLE_COPY_MOVE(ProbedProgram)
    ~ProbedProgram();

    /// From the start of the process to its first frame.
    double millisecondsToFirstPaint() { return millisecondsUntil("painted"); }
    /// To the first frame that has a timeline in it.
    double millisecondsToFirstPicture() { return millisecondsUntil("pictured"); }

    /// Nothing if the widget that the order names is hidden or disabled.
    std::optional<QString> attempt(const QString& order);
    /// Waits until the order can be carried out.
    QString order(const QString& order);
    /// By the name that --view takes.
    void showView(const QString& name);
    void openKey(const QByteArray& key);

    /// Of all its threads.
    [[nodiscard]] double cpuMilliseconds() const;
    /// Resident, without the mapped files, which the system takes back when it likes.
    [[nodiscard]] double ownMb() const;
    [[nodiscard]] double openFiles() const;

private:
    void start(const QString& name, const QStringList& arguments);
    QString awaitLine(const QString& firstWord);
    double millisecondsUntil(const QString& news);

    QTemporaryDir m_home;
    QProcess m_process;
    std::chrono::steady_clock::time_point m_startedAt;
    /// Lines that nobody has waited for yet, by their first word.
    QHash<QString, QString> m_lines;
};

} // namespace scoreline
