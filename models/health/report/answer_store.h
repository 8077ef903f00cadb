#pragma once

#include "models/health/report/key_report.h"

#include <QThreadPool>

namespace scoreline::health {

inline constexpr qsizetype longestAnswer = 10'000;

/// One server's answers in the file that the window and the command line share. It works in order on a
/// thread of its own, and never writes over a file that it cannot read.
class AnswerStore {
public:
    AnswerStore(QString path, QString server);

    static QString defaultPath();

    Task<Answers> read(const QByteArray& key);
    /// Changes only the concerns that are named. An empty answer is removed.
    Task<Done> write(const QByteArray& key, const Answers& changes);

private:
    QString m_path;
    QString m_server;
    /// Finishes the work that was handed in when it is destroyed.
    QThreadPool m_thread;
};

} // namespace scoreline::health
