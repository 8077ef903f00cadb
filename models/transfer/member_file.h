#pragma once

#include "models/core/score_codec.h"
#include "models/redis/reply.h"

#include <QStringList>

#include <stop_token>

namespace scoreline {

inline constexpr qint64 maxMemberFileBytes = 256LL * 1024 * 1024;

struct MemberFile {
    /// In file order, no name twice.
    QList<Member> members;
    /// What was concluded, such as "Times without a zone were read as local time."
    QStringList notes;
};

/// Reads CSV, TSV or JSON Lines, told apart by content. Blocking and thread-safe.
/// `codec` turns a `time` into a score. Whatever is malformed or ambiguous refuses the whole file.
Result<MemberFile> readMemberFile(const QString& path, ScoreCodec codec, const std::stop_token& stop = {});

} // namespace scoreline
