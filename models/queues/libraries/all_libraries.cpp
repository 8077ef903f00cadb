#include "models/queues/libraries/all_libraries.h"

namespace scoreline::queues {

DescribedQueue describeQueue(const QueueAddress& address)
{
    static const LibraryCode defaults;
    static const QHash<QString, const LibraryCode*> all{{"bull", &bullCode()},
                                                        {"bullmq", &bullMqCode()},
                                                        {"bee-queue", &beeQueueCode()},
                                                        {"sidekiq", &sidekiqCode()},
                                                        {"rq", &rqCode()},
                                                        {"celery", &celeryCode()},
                                                        {"laravel", &laravelCode()},
                                                        {"asynq", &asynqCode()},
                                                        {"arq", &arqCode()},
                                                        {"streams", &streamsCode()},
                                                        {ownLibrary, &ownQueueCode()}};
    return {address, *all.value(address.library, &defaults)};
}

} // namespace scoreline::queues
