#pragma once

#include "models/base/error.h"

// The function call that an RQ job stores in its field `data`.

namespace scoreline::queues {

struct RqCall {
    /// `app.tasks.send`
    QByteArray function;
    /// `{"args": […], "kwargs": {…}}`. When it is given, a plain list means `args`.
    QByteArray arguments;
    /// The queue uses RQ's JSON serializer, and not pickle.
    bool isJson = false;
};

struct StoredRqCall {
    QByteArray data;
    /// `app.tasks.send(7, to='ann')`
    QByteArray description;
};

Result<StoredRqCall> storeRqCall(const RqCall& call);
/// Fails if the call has values that JSON cannot hold, because a copy would change them.
Result<RqCall> readRqCall(const QByteArray& data);
bool isJsonRqCall(const QByteArray& data);

/// As Python's zlib.compress().
QByteArray zlibCompressed(const QByteArray& bytes);

} // namespace scoreline::queues
