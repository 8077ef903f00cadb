#include "models/workspace/workspace.h"

#include "models/training/practice/shop_data_generator.h"
#include "models/workspace/connection_source.h"

namespace scoreline::workspace {

Workspace::Workspace(Session& opened, const ConnectionSource& from)
    : session(opened), source(from), catalog(session), key(session), openedKeys(session, catalog, key),
      history(session, source.storePath(history::SampleStore::defaultPath()),
              source.shop() != nullptr
                  ? QList<history::Watch>{{QByteArray(training::shop::prefix) + '*', true}}
                  : QList<history::Watch>()),
      journal(source.storePath(UndoJournal::defaultPath()), session.client.endpoint().address()),
      migrations(source.storePath(indexes::MigrationStore::defaultPath()),
                 session.client.endpoint().address()),
      answers(source.storePath(health::AnswerStore::defaultPath()), session.client.endpoint().address()),
      checkup(session, catalog, history.store(), reconciliations)
{
}

} // namespace scoreline::workspace
