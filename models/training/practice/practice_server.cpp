#include "models/training/practice/practice_server.h"

#include "models/base/store/locations.h"

namespace scoreline::training {

PracticeServer::PracticeServer()
    : m_process(QStringList{"appendonly yes", "appendfsync everysec", "save 300 100",
                            "notify-keyspace-events KEx"} +
                    m_users.settings(),
                dataPath("practice"))
{
}

} // namespace scoreline::training
