#pragma once

#include "models/keys/patterns/pattern_store.h"
#include "models/keys/session/member_sizes.h"

namespace scoreline::inline keys {

/// The name of the connection that takes the history's samples. A trace leaves its reads out.
inline constexpr const char* samplerClientName = "scoreline-history";

/// One server as one user sees it. Every reader and operation takes a session, which must outlive its task.
struct Session : ServerSession {
    Session(Login login, Policy policy, PatternStore& book)
        : ServerSession(std::move(login), std::move(policy)), sizes(*this),
          patterns(book, client.endpoint().address())
    {
    }

    /// A second connection as the same user. It shares this one's policy, clock, read budget and log.
    [[nodiscard]] std::unique_ptr<Session> openAnother(const QByteArray& clientName = Login().clientName);

    MemberSizes sizes;
    PatternStore patterns;
};

} // namespace scoreline::inline keys
