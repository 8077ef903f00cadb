#pragma once

#include "models/traces/commands/command_rules.h"

namespace scoreline::traces {

/// `+1700000000.123456 [0 10.0.0.1:5000] "zadd" "key" "1" "a"`
struct MonitorLine {
    /// The line comes without its CRLF. nullopt if it has another form.
    static std::optional<MonitorLine> parse(QByteArrayView line);

    [[nodiscard]] bool isFromScript() const { return address == "lua"; }

    Instant time;
    int database = 0;
    /// Points into the line.
    QByteArrayView address;
    /// The command's name is in capitals.
    Words words;
};

} // namespace scoreline::traces
