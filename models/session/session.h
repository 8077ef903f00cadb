#pragma once

#include "models/patterns/pattern_book.h"
#include "models/redis/client.h"
#include "models/redis/clock.h"

namespace scoreline {

/// One server as one user sees it. Every lens and operation takes a session, which must outlive its task.
struct Session {
    Session(Login login, Policy policy, PatternBook& book)
        : client(std::move(login), std::move(policy)), clock(client),
          patterns(book, client.endpoint().address())
    {
    }

    /// A second connection as the same user. It follows this one's policy and clock, and writes to its log.
    [[nodiscard]] std::unique_ptr<Session> openAnother();

    Client client;
    Clock clock;
    PatternBook patterns;
};

} // namespace scoreline
