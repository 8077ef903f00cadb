#include "models/workspace/workspace.h"

#include "models/limiters/subjects/quota_reading.h"
#include "models/queues/discovery/queue_of_key.h"
#include "models/training/practice/shop_data_generator.h"
#include "models/workspace/connection_source.h"

namespace scoreline::workspace {

Workspace::Workspace(Session& opened, const ConnectionSource& from)
    : session(opened), source(from), catalog(session),
      key(session, std::bind_front(queues::lookUpQueue, std::ref(session)),
          std::bind_front(limiters::lookUpLimiter, std::ref(session))),
      openedKeys(session, catalog, key),
      history(session, source.historyPath(),
              source.shop() != nullptr
                  ? QList<history::Watch>{{QByteArray(training::shop::prefix) + '*', true}}
                  : QList<history::Watch>()),
      journal(source.storePath(UndoJournal::defaultPath()), session.client.endpoint().address()),
      migrations(source.storePath(indexes::MigrationStore::defaultPath()),
                 session.client.endpoint().address()),
      answers(source.storePath(health::AnswerStore::defaultPath()), session.client.endpoint().address()),
      overview(session, catalog, history, reconciliations)
{
    const auto follow = [this] {
        if (key.name() && (key.facts() || key.problem())) {
            source.playback->followKey(*key.name(), key.facts() && queues::describedQueueOf(*key.facts()));
        }
    };
    QObject::connect(&key, &OpenKey::changed, &key, follow);
    QObject::connect(source.playback.get(), &traces::Playback::replayChanged, &key, follow);
}

} // namespace scoreline::workspace
