#pragma once

#include "models/keys/facts/safety.h"
#include "models/training/labs/lab_words.h"

#include <set>

class QLockFile;

namespace scoreline::inline keys {
class ExpiryFeed;
} // namespace scoreline::inline keys

namespace scoreline::training {

class LabServer;
struct LabLoan;

/// A server that a lab may borrow.
struct LabHost {
    Login login;
    Policy policy;
    /// It ends with this program, so that nothing can be left behind on it.
    bool isDisposable = false;
};

/// One lab on one server. Its session can reach only the lab's keys.
class LabRun : public QObject {
    Q_OBJECT

public:
    explicit LabRun(Lab lab);
    Q_DISABLE_COPY_MOVE(LabRun)
    ~LabRun() override;

    /// Starts a server if the lab needs its own, or if there is no host. On a host, keys of the lab that
    /// exist already are a safety stop, unless a run that crashed has left them; otherwise they are removed.
    Task<Done> begin(std::optional<LabHost> host, Force force);
    /// Removes the lab's keys, if begin() has taken them.
    Task<Done> end();

    /// Removes the lab's keys, and does the steps before this one again.
    Task<Done> rewindTo(qsizetype step);
    /// Sets the clock as the step says.
    void enter(qsizetype step);
    /// `script` is the student's, where the step has one.
    Task<Done> perform(qsizetype step, QString script);

    [[nodiscard]] const Lab& lab() const { return m_lab; }
    /// Only after begin().
    [[nodiscard]] Session& session() const { return *m_session; }
    [[nodiscard]] const std::shared_ptr<PatternBook>& patterns() const { return m_patterns; }
    /// Null on a host.
    [[nodiscard]] LabServer* ownServer() const { return m_server.get(); }
    /// True while the lab has keys on a server that outlives it.
    [[nodiscard]] bool hasLoan() const { return m_loanLock != nullptr; }
    [[nodiscard]] const LabValues& values() const { return m_values; }
    [[nodiscard]] Result<Command> commandFrom(const Words& words, LabTurn turn = {}) const;
    /// Counts the writes in this log among the lab's.
    void noteWritesIn(CommandLog& log);

    // For the operations.
    void save(const QByteArray& name, const QByteArray& value) { m_values[name] = value; }
    /// The first of `count` numbers that this run has not used.
    qint64 takeNumbers(qint64 count) { return std::exchange(m_nextNumber, m_nextNumber + count); }

    ExpiryFeed& feed();
    Task<Done> restartServer();

signals:
    /// A command, its reply, or what an operation did. It may have several lines.
    void said(const QString& text);

private:
    Task<Done> borrowKeys(bool isDisposable, Force force);
    Task<Done> removeKeys();
    [[nodiscard]] LabLoan loan() const;
    void describeKeys();

    Lab m_lab;
    std::shared_ptr<PatternBook> m_patterns;
    std::unique_ptr<LabServer> m_server;
    std::unique_ptr<Session> m_session;
    std::unique_ptr<ExpiryFeed> m_feed;
    std::unique_ptr<QLockFile> m_loanLock;
    bool m_hasKeys = false;
    LabValues m_values;
    std::set<QByteArray> m_written;
    qint64 m_nextNumber = 1;
};

} // namespace scoreline::training
