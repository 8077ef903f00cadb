#pragma once

#include "models/keys/expiry_events/expiry_feed.h"
#include "models/keys/facts/safety.h"
#include "models/limiters/testing/test_report.h"
#include "models/server/programs/program.h"
#include "models/training/labs/lab_values.h"

#include <set>

class QLockFile;

namespace scoreline::training {

class LabServer;
struct LabKeyReservation;

/// An existing server that a lab may run on.
struct LabHost {
    Login login;
    Policy policy;
    /// The server exits with this program, so no keys can be left behind on it.
    bool isDisposable = false;
};

/// The student's own code, for a step that tests it.
struct StudentWork {
    QString script;
    std::optional<Program> program;
};

/// One lab on one server. Its session can reach only the lab's keys.
class LabRun : public QObject {
    Q_OBJECT

public:
    explicit LabRun(Lab lab);
    Q_DISABLE_COPY_MOVE(LabRun)
    ~LabRun() override;

    /// Starts a server if the lab needs its own, or if there is no host. On a host, existing keys that match
    /// the lab's are a safety stop, even after a crash. With `force` they are removed.
    Task<Done> begin(std::optional<LabHost> host, Force force);
    /// Removes the lab's keys, if begin() reserved them.
    Task<Done> end();

    /// Removes the lab's keys, and replays the steps before this one, except for the tests of a program.
    Task<Done> rewindTo(qsizetype step);
    /// Sets the step's clock, and performs its setup.
    Task<Done> prepare(qsizetype step);
    Task<Done> perform(qsizetype step, StudentWork work);

    [[nodiscard]] const Lab& lab() const { return m_lab; }
    /// Valid only after begin().
    [[nodiscard]] Session& session() const { return *m_session; }
    [[nodiscard]] const std::shared_ptr<PatternStore>& patterns() const { return m_patterns; }
    /// nullptr when the lab runs on a host.
    [[nodiscard]] LabServer* ownServer() const { return m_server.get(); }
    /// True while the lab has keys on a server that outlives it.
    [[nodiscard]] bool hasKeyReservation() const { return m_reservationLock != nullptr; }
    [[nodiscard]] const LabValues& values() const { return m_values; }
    [[nodiscard]] Result<Command> commandFrom(const ByteStrings& words, LabIteration iteration = {}) const;
    /// Adds the keys written through this log to `${written}`.
    void trackWritesIn(CommandLog& log);

    // For the operations.
    void save(const QByteArray& name, const QByteArray& value) { m_values[name] = value; }
    /// Reserves `count` numbers that this run has not used, and returns the first.
    qint64 takeNumbers(qint64 count) { return std::exchange(m_nextNumber, m_nextNumber + count); }

    /// With the login to the lab's own server in REDIS_URL.
    [[nodiscard]] Result<Program> studentProgram() const;
    ExpiryFeed& feed();
    /// Those whose events the feed has received.
    ByteStrings expiredKeys();
    Task<Done> restartServer();

signals:
    /// A command, its reply, or what an operation did. It may have several lines.
    void outputAdded(const QString& text);
    void limiterTested(const scoreline::limiters::TestReport& report, bool hasEnded);

private:
    Task<Done> reserveKeys(bool isDisposable, Force force);
    Task<Done> performAll(QList<LabAction> actions);
    Task<Done> removeKeys();
    [[nodiscard]] LabKeyReservation reservation() const;
    void applyPatterns();

    Lab m_lab;
    std::shared_ptr<PatternStore> m_patterns;
    std::unique_ptr<LabServer> m_server;
    std::unique_ptr<Session> m_session;
    std::unique_ptr<ExpiryFeed> m_feed;
    std::unique_ptr<QLockFile> m_reservationLock;
    bool m_hasKeys = false;
    LabValues m_values;
    std::optional<Program> m_program;
    std::set<QByteArray> m_written;
    qint64 m_nextNumber = 1;
};

} // namespace scoreline::training
