#pragma once

#include "models/keys/facts/key_facts.h"
#include "models/training/labs/lab_words.h"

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
        AnyCommands, ///< Left for the server's ACL to refuse.
    };

    QString name;
    Kind kind = Kind::Text;
    /// Nothing if the parameter must be given.
    std::optional<QByteArray> fallback;
    /// Of a count, or of a length in seconds.
    qint64 most = 0;
    QStringList choices;
};

/// One action as it runs. Its parameters were checked when the file was read.
struct LabCall {
    [[nodiscard]] Session& session() const;
    /// With `${…}` filled in.
    [[nodiscard]] Result<QByteArray> text(const char* name, LabTurn turn = {}) const;
    [[nodiscard]] qint64 count(const char* name) const { return action.values[name].toLongLong(); }
    [[nodiscard]] bool flag(const char* name) const { return !action.values[name].isEmpty(); }
    [[nodiscard]] std::chrono::milliseconds length(const char* name) const;
    /// Filled in, and checked again.
    [[nodiscard]] Result<QList<Command>> commands(const char* name, LabTurn turn = {}) const;
    [[nodiscard]] Task<KeyFacts> facts(const char* name = "key") const;

    /// Adds a line to what the student sees of the step's work.
    void say(const QString& line) const;
    void give(const char* result, const QByteArray& value) const;
    void give(const char* result, qint64 value) const { give(result, QByteArray::number(value)); }

    LabRun& run;
    const LabAction& action;
};

/// Something that a lab file can ask for by name.
struct LabOperation {
    QString name;
    /// What it does, for the student. `%name%` stands for a parameter, and `%how%` for `together`.
    QString description;
    QList<LabParameter> parameters;
    /// What it gives to an action that has `as`.
    Words results;
    Task<Done> (*perform)(LabCall) = nullptr;
    bool needsOwnServer = false;
    /// It says each command itself, with the reply.
    bool echoes = false;
};

/// The first sends commands, and is meant where an action names none.
const QList<LabOperation>& labOperations();
QList<LabOperation> trafficOperations();
QList<LabOperation> queueOperations();
QList<LabOperation> indexOperations();
QList<LabOperation> serverOperations();

/// True if the action is only commands that a student could type.
bool isTypable(const LabAction& action);
/// A line for each command, and a line that starts with `#` for anything else.
QStringList describeAction(const LabAction& action);

} // namespace scoreline::training
