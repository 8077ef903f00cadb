#pragma once

#include "models/base/async/waiting.h"
#include "models/keys/session/session.h"
#include "models/server/programs/server_process.h"

namespace scoreline {

/// The ACL rules of an ordinary application user: no TIME, no INFO.
inline constexpr const char* typicalAppRules = "+@read +@write +@connection +@scripting -@dangerous";

/// The value of a step that must succeed. A failure aborts the test program with the error's message.
template <typename T>
T must(Result<T> result)
{
    if (!result) {
        qFatal("%s", qPrintable(result.error().message()));
    }
    return *std::move(result);
}

template <typename T>
T must(Task<T> task)
{
    return must(runToEnd(std::move(task)));
}

/// The kind of error that the task fails with, or nullopt if it succeeds.
template <typename T>
std::optional<ErrorKind> errorKindOf(Task<T> task)
{
    const Result<T> result = runToEnd(std::move(task));
    return result ? std::nullopt : std::optional(result.error().kind);
}

/// A real server with the default user off, and an administrator's connection to arrange and check things.
class TestServer {
public:
    explicit TestServer(const QStringList& settings = {});

    template <typename... Arguments>
    Reply run(const char* name, const Arguments&... arguments)
    {
        return must(m_admin->call(Command(name, arguments...)));
    }

    /// Creates or resets the user. `rules` are ACL rules, such as "~shop:* +@read".
    Login addUser(const QString& name, const QString& rules,
                  const QByteArray& password = "secret-of-the-user");
    /// Sends the commands in a file of tests/fixtures.
    void loadFixture(const QString& name);
    /// All the members of a small sorted set, in order.
    QList<QByteArray> members(const QByteArray& key);

    [[nodiscard]] Login adminLogin() const;
    [[nodiscard]] Client& admin() { return *m_admin; }
    [[nodiscard]] ServerProcess& process() { return m_process; }

private:
    QTemporaryDir m_folder;
    ServerProcess m_process;
    std::unique_ptr<Client> m_admin;
};

/// Suspends the server while this object exists: its sockets stay open, but it never replies.
class Freeze {
public:
    explicit Freeze(TestServer& server);
    Q_DISABLE_COPY_MOVE(Freeze)
    ~Freeze();

private:
    qint64 m_processId;
};

/// A connected session whose remembered patterns live in a temporary folder.
class TestSession {
public:
    explicit TestSession(const Login& login, const Policy& policy = {.readOnly = false});

    Session& operator*() { return m_session; }
    Session* operator->() { return &m_session; }

private:
    QTemporaryDir m_folder;
    PatternStore m_patterns;
    Session m_session;
};

} // namespace scoreline
