#pragma once

#include "models/health/report/key_report.h"

#include <QThreadPool>

namespace scoreline::health {

inline constexpr qsizetype maxAnswerLength = 10'000;

/// One server's checklist answers, in the file that the GUI and the command line share. Operations run in
/// order on their own thread. A file that cannot be read is never overwritten.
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
    /// Its destructor finishes the queued work.
    QThreadPool m_thread;
};

} // namespace scoreline::health
