#pragma once

#include "models/server/redis/policy.h"
#include "models/traces/file/recording_info.h"

namespace scoreline::traces {

/// Decides what a recording keeps of a command. Nothing about other keys passes.
class CommandFilter {
public:
    struct Kept {
        Words words;
        Words keys;
        /// As in Event.
        bool isPartial = false;
    };

    explicit CommandFilter(const RecordingHeader& header);

    /// `keys` are the command's. DEL and the like give one part for each key.
    [[nodiscard]] QList<Kept> keep(Words words, Words keys) const;
    /// True if the key's contents are read, when it has this type.
    [[nodiscard]] bool readsContents(const QByteArray& key) const;
    [[nodiscard]] bool hasValues() const { return m_hasValues; }
    /// Without values, a member that holds more than an id is replaced by a digest.
    [[nodiscard]] QByteArray member(const QByteArray& name) const;

private:
    [[nodiscard]] bool follows(const QByteArray& key) const;
    [[nodiscard]] bool keepsArguments(const Words& words, const Words& keys) const;

    KeyChoice m_choice;
    Policy m_scope;
    bool m_hasValues;
    /// Never stored, so that a digest cannot be matched against guesses.
    QByteArray m_salt;
};

} // namespace scoreline::traces
