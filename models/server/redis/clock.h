#pragma once

#include "models/base/values/score_codec.h"
#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// Knows what "now" is, and whose clock says so.
class Clock : public QObject {
    Q_OBJECT

public:
    enum class Source {
        Server,
        Local, ///< The server's TIME is denied, or has not been read yet.
        Hand,
    };

    explicit Clock(Client& client) : m_client(client) {}

    /// Reads the server's TIME. A denial is no error: the clock falls back to local time and stops asking.
    Task<Done> synchronize();

    /// Stops the clock at this moment. `now-5m` is fixed against the running clock.
    Result<Done> setByHand(const Moment& moment);
    void release();
    /// For a second connection to the same server.
    void copyFrom(const Clock& other);

    [[nodiscard]] Source source() const;
    [[nodiscard]] bool isTimeDenied() const { return m_timeDenied; }
    /// As parseMoment() reads it. Empty unless the clock is set by hand.
    [[nodiscard]] QString handSettingText() const;
    /// The same for people to read, in the display zone.
    [[nodiscard]] QString shownHandSetting() const;
    /// The server's time, or else local time. A hand setting does not change it.
    [[nodiscard]] Instant runningTime() const { return localNow() + m_serverLead.value_or(Duration()); }
    /// How far the server's clock is ahead of this machine's.
    [[nodiscard]] std::optional<Duration> serverLead() const { return m_serverLead; }

    /// Now as a score. Plain numbers have a now only when a bare number was set by hand.
    [[nodiscard]] Result<double> now(ScoreCodec codec) const;
    [[nodiscard]] Result<double> scoreOf(const Moment& moment, ScoreCodec codec) const;
    /// The scores from one moment to another, both included. An end that is left out is open.
    [[nodiscard]] Result<ScoreRange> rangeOf(std::optional<Moment> from, std::optional<Moment> to,
                                             ScoreCodec codec) const;
    /// A script's "now" argument: empty where the script can ask TIME itself.
    [[nodiscard]] Result<QByteArray> nowForScript(ScoreCodec codec) const;

signals:
    /// The source or the hand setting changed.
    void changed();

private:
    Client& m_client;
    std::optional<Duration> m_serverLead;
    /// An Instant or a RawScore.
    std::optional<Moment> m_hand;
    bool m_timeDenied = false;
};

} // namespace scoreline::inline server
