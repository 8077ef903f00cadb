#pragma once

#include "models/keys/session/session.h"

namespace scoreline::inline keys {

inline constexpr qint64 maxPageRows = 10'000;

struct PageRequest {
    QByteArray key;
    ScoreRange range;
    /// How many members of the range to skip, in the requested order.
    qint64 offset = 0;
    /// In place of the offset: the rank of the first row, as far as the range allows.
    std::optional<qint64> startRank;
    qint64 count = 100;
    bool reversed = false;
    /// For a page of jobs: also read their errors and the starts of their payloads.
    bool withContent = false;

    bool operator==(const PageRequest&) const = default;
};

struct MemberRow {
    /// From 0 at the lowest score of the whole set, whichever way the page runs.
    qint64 rank = 0;
    Member member;
};

struct MemberPage {
    qint64 members = 0;
    qint64 inRange = 0;
    /// Members below the range, which is the rank of the range's lowest member.
    qint64 below = 0;
    qint64 offset = 0;
    QList<MemberRow> rows;
    /// The members are so large that fewer were read than were asked for.
    bool isCut = false;
};

/// Reads by rank, so that a page costs the same anywhere in a set of any size. A page of large members is
/// read in pieces, and ends early once it has passed maxBytesPerRead.
Task<MemberPage> readPage(Session& session, PageRequest request);

/// nullopt if the member is not in the set.
Task<std::optional<MemberRow>> findMember(Session& session, QByteArray key, QByteArray member);

} // namespace scoreline::inline keys
