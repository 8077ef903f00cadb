#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/edits/edit_batches.h"

#include <stop_token>

namespace scoreline::inline keys {

struct MemberFile {
    /// The encoding, followed by the notes.
    [[nodiscard]] QStringList previewNotes() const;

    /// In file order, no name twice. Each has its score in `after`.
    EditBatches members;
    /// Assumptions made, such as "Times without a zone were read as local time."
    QStringList notes;
    /// "UTF-8", "Windows-1252"
    QString encoding;
};

/// Reads CSV, TSV or JSON Lines, told apart by content, in bounded memory. Blocking and thread-safe.
/// `codec` turns a `time` into a score. Anything malformed or ambiguous rejects the whole file.
Result<MemberFile> readMemberFile(const QString& path, ScoreCodec codec, const std::stop_token& stop = {});

} // namespace scoreline::inline keys
