#pragma once

#include "models/base/store/json_store.h"
#include "models/health/report/key_report.h"

namespace scoreline::health {

inline constexpr qsizetype maxAnswerLength = 10'000;

/// By server and key.
using AllAnswers = QMap<std::pair<QString, QByteArray>, Answers>;

/// One server's checklist answers, in the file that the GUI and the command line share.
class AnswerStore {
public:
    AnswerStore(QString path, QString server);

    static QString defaultPath();

    Task<Answers> read(QByteArray key);
    /// Changes only the concerns that are named. An empty answer is removed.
    Task<Done> write(QByteArray key, Answers changes);

private:
    JsonStore<AllAnswers> m_store;
    QString m_server;
};

} // namespace scoreline::health
