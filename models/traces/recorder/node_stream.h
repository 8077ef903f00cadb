#pragma once

#include "models/traces/recorder/capture.h"
#include "models/traces/recorder/monitor_line.h"

#include <deque>

namespace scoreline::traces {

// What follows the marker in a PING.
inline constexpr const char* startMark = "start";
/// From here on, a key that is not in the capture did not exist.
inline constexpr const char* scannedMark = "scanned";
/// The time is up, and only the end state is still to be read.
inline constexpr const char* endingMark = "ending";
inline constexpr const char* endMark = "end";

/// Turns the MONITOR lines of one node into events: it filters them, groups them, and tells whose they are.
class NodeStream {
public:
    NodeStream(Capture& capture, int node) : m_capture(capture), m_node(node) {}

    /// Takes the names, and who is blocked, from a reply of CLIENT LIST.
    void takeClientList(const QByteArray& list);
    /// Names the recorded clients that have no name yet, from a later reply of CLIENT LIST.
    void takeMissingNames(const QByteArray& list);
    /// Returns a reason to stop, if there is one.
    std::optional<Ending> take(const QByteArray& bytes);
    /// Writes the events that wait for no reply.
    void flush();
    /// Writes all events, without the replies that have not come.
    void finish();

    [[nodiscard]] bool isEnding() const { return m_isEnding; }
    [[nodiscard]] bool hasEnded() const { return m_hasEnded; }
    [[nodiscard]] bool isScanned() const { return m_isScanned; }

private:
    struct Sender {
        /// Set once one of its commands is stored.
        std::optional<int> id;
        QByteArray name;
        bool isInTransaction = false;
        /// The blocking pop that CLIENT LIST showed, and when the client first sent something after it.
        QByteArray blockedIn;
        std::optional<Instant> firstSeen;
    };

    struct Held {
        Event event;
        std::shared_ptr<OwnRead> read;
    };

    void takeLine(MonitorLine line);
    void beginCommand(const MonitorLine& line);
    void endWaits(const MonitorLine& line);
    bool takeOwn(const MonitorLine& line);
    void takeWithoutKeys(const MonitorLine& line);
    void takeWithUnknownKeys(const MonitorLine& line);
    void store(CommandFilter::Kept kept);
    void noteKeys(const CommandFilter::Kept& kept);
    void noteWait(const Words& words, Sender& sender);
    void hold(Event event, const std::shared_ptr<OwnRead>& read = nullptr);
    [[nodiscard]] bool isBehind(qsizetype newBytes);

    Capture& m_capture;
    int m_node;
    QByteArray m_unfinishedLine;
    std::deque<Held> m_held;
    QHash<QByteArray, Sender> m_senders;
    /// By address: when each blocked client's timeout ends.
    QHash<QByteArray, Instant> m_blocked;
    Instant m_nextTimeout = Instant::max();
    QByteArray m_ownAddress;

    // The latest line that no script sent, and the group that it is in.
    QByteArray m_address;
    QByteArray m_script;
    bool m_isInTransaction = false;
    bool m_isSampler = false;
    bool m_groupHasEvents = false;
    Instant m_time;

    /// The least that this machine's clock was ahead of a line's time.
    Duration m_leastDelay = Duration::max();
    qint64 m_lateBytes = 0;
    bool m_isScanned = false;
    bool m_isEnding = false;
    bool m_hasEnded = false;
};

} // namespace scoreline::traces
