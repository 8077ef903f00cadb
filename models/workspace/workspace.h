#pragma once

#include "models/health/overview/overview.h"
#include "models/health/report/answer_store.h"
#include "models/history/key_history.h"
#include "models/indexes/migration/migration_store.h"
#include "models/indexes/reconcile/reconciled.h"
#include "models/keys/catalog/opened_keys.h"
#include "models/keys/edits/undo_journal.h"

namespace scoreline::workspace {

struct ConnectionSource;

/// Everything that the views and panels of one session share.
struct Workspace {
    /// Both must outlive it.
    Workspace(Session& opened, const ConnectionSource& from);

    Session& session;
    const ConnectionSource& source;
    KeyCatalog catalog;
    OpenKey key;
    OpenedKeys openedKeys;
    history::KeyHistory history;
    UndoJournal journal;
    indexes::MigrationStore migrations;
    indexes::Reconciliations reconciliations;
    health::AnswerStore answers;
    health::Overview overview;
};

} // namespace scoreline::workspace
