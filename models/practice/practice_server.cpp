#include "models/practice/practice_server.h"

#include "models/store/locations.h"

namespace scoreline {

PracticeServer::PracticeServer()
    : m_process(QStringList{"appendonly yes", "appendfsync everysec", "save 300 100",
                            "notify-keyspace-events KEx"} +
                    m_users.settings(),
                dataPath("practice"))
{
}

} // namespace scoreline
