#pragma once

#include "models/base/values/score_codec.h"
#include "models/server/redis/client.h"

namespace scoreline::inline server {

/// Provides the current time, from the server's clock, the local clock or a manual setting.
class Clock : public QObject {
    Q_OBJECT

public:
    enum class Source {
        Server,
        Local,  ///< The server's TIME is denied, or has not been read yet.
        Manual, ///< Or standing at a moment of a recording.
    };

    explicit Clock(Client& client);

    /// Reads the server's TIME. After a denial, the clock uses local time and stops asking.
    Task<Done> synchronize();

    /// Freezes the clock at this moment. `now-5m` is resolved against the running clock.
    Result<Done> setManually(const Moment& moment);
    void release();
    /// For a second connection to the same server.
    void copyFrom(const Clock& other);

    [[nodiscard]] Source source() const;
    [[nodiscard]] bool isTimeDenied() const { return m_timeDenied; }
    [[nodiscard]] bool isSetByUser() const { return m_manualTime.has_value(); }
    /// In the syntax of parseMoment(). Empty unless the clock is set manually.
    [[nodiscard]] QString manualTimeText() const;
    /// The same for display, in the display zone.
    [[nodiscard]] QString manualTimeDisplayText() const;
    /// The server's time, a recording's, or else local time. A manual setting does not change it.
    [[nodiscard]] Instant runningTime() const;
    /// The same in whole Unix milliseconds.
    [[nodiscard]] qint64 runningMilliseconds() const { return unixMilliseconds(runningTime()); }
    /// How far the server's clock is ahead of this machine's.
    [[nodiscard]] std::optional<Duration> serverOffset() const { return m_serverOffset; }

    /// The current time as a score. For plain numbers, it needs a clock set manually to a number.
    [[nodiscard]] Result<double> now(ScoreCodec codec) const;
    [[nodiscard]] Result<double> scoreOf(const Moment& moment, ScoreCodec codec) const;
    /// The scores from one moment to another, both included. A missing end is unbounded.
    [[nodiscard]] Result<ScoreRange> rangeOf(std::optional<Moment> from, std::optional<Moment> to,
                                             ScoreCodec codec) const;
    /// A script's "now" argument: empty if the script can call TIME itself.
    [[nodiscard]] Result<QByteArray> nowForScript(ScoreCodec codec) const;

signals:
    /// The source or the manual setting changed.
    void changed();

private:
    Client& m_client;
    std::optional<Duration> m_serverOffset;
    /// An Instant or a RawScore.
    std::optional<Moment> m_manualTime;
    bool m_timeDenied = false;
};

} // namespace scoreline::inline server
