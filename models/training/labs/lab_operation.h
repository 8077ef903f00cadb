#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/training/labs/lab_values.h"

namespace scoreline::training {

class LabRun;

struct LabParameter {
    enum class Kind {
        Key,
        Text,
        Flag,
        Choice,
        Count,
        Length,
        Commands,
        AnyCommands, ///< Not checked by the client. The server's ACL decides.
    };

    QString name;
    Kind kind = Kind::Text;
    /// The default value. nullopt if the parameter is required.
    std::optional<QByteArray> defaultValue;
    /// The upper limit of a count, or of a length in seconds.
    qint64 maximum = 0;
    QStringList choices;
};

/// One running action. Its parameters were validated when the file was read.
struct LabCall {
    [[nodiscard]] Session& session() const;
    /// With `${…}` expanded.
    [[nodiscard]] Result<QByteArray> text(const char* name, LabIteration iteration = {}) const;
    [[nodiscard]] qint64 count(const char* name) const { return action.values[name].toLongLong(); }
    [[nodiscard]] bool flag(const char* name) const { return !action.values[name].isEmpty(); }
    [[nodiscard]] std::chrono::milliseconds length(const char* name) const;
    /// Expanded, then validated again.
    [[nodiscard]] Result<QList<Command>> commands(const char* name, LabIteration iteration = {}) const;
    [[nodiscard]] Task<KeyFacts> facts(const char* name = "key") const;

    /// Adds a line to the step's output.
    void addOutput(const QString& line) const;
    void saveResult(const char* result, const QByteArray& value) const;
    void saveResult(const char* result, qint64 value) const { saveResult(result, QByteArray::number(value)); }

    LabRun& run;
    const LabAction& action;
};

/// An operation that a lab file can name in "op".
struct LabOperation {
    QString name;
    /// Shown to the student. `%name%` stands for a parameter, and `%how%` for `together`.
    QString description;
    QList<LabParameter> parameters;
    /// The names of the results that it saves when the action has `as`.
    ByteStrings results;
    Task<Done> (*perform)(LabCall) = nullptr;
    bool needsOwnServer = false;
    /// Whether it prints each command and reply itself.
    bool echoes = false;
};

/// The first is `send`, the default for an action without "op".
const QList<LabOperation>& labOperations();
QList<LabOperation> trafficOperations();
QList<LabOperation> queueOperations();
QList<LabOperation> indexOperations();
QList<LabOperation> serverOperations();
QList<LabOperation> programOperations();

/// True if the action consists only of commands that a student could type.
bool isPlainCommands(const LabAction& action);
/// The keys of its scene, its commands and its checks.
ByteStrings keysNamedIn(const LabStep& step);
/// A line for each command, and a line that starts with `#` for anything else.
QStringList describeAction(const LabAction& action);

} // namespace scoreline::training
