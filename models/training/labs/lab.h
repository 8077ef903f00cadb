#pragma once

#include "models/base/values/score.h"
#include "models/keys/patterns/pattern.h"
#include "models/training/labs/lab_answers.h"

#include <QHash>
#include <QMap>

namespace scoreline::training {

// A parsed lab file. Key names already include the prefix; `${…}` is expanded when a step runs.

using ByteStrings = QList<QByteArray>;

struct LabOperation;

struct LabAction {
    const LabOperation* operation = nullptr;
    QHash<QString, QByteArray> values;
    QHash<QString, QList<ByteStrings>> commands;
    /// The name under which later steps find its results.
    QByteArray savedAs;
};

/// The source of the value that a check tests: a read command, or else saved results.
struct LabProbe {
    [[nodiscard]] bool isEmpty() const { return read.isEmpty() && value.isEmpty(); }

    ByteStrings read;
    QByteArray value;
};

struct LabCheck {
    [[nodiscard]] bool dependsOnTime() const
    {
        return (probe.read + ByteStrings{probe.value, atLeast.value_or(""), atMost.value_or("")})
            .join()
            .contains("${time");
    }
    LabProbe probe;
    /// Describes the tested value. If empty, the read command is shown instead.
    QString about;
    std::optional<QByteArray> is;
    std::optional<QByteArray> contains;
    std::optional<QByteArray> atLeast;
    std::optional<QByteArray> atMost;
    /// Shown when the check fails.
    QString advice;
    /// Shown in place of what was found and expected.
    QString message;
    bool ignoresCase = false;
};

/// A usual mistake. It is recognised when its command was sent, and all of its signs hold.
struct LabMistake {
    /// A glob for a command in the console. Empty means any or none.
    QByteArray sent;
    QList<LabCheck> signs;
    QString explanation;
    /// Whether the keys are then put back.
    bool restarts = false;
};

struct LabQuestion {
    QString text;
    /// If empty, the student types the answer.
    QStringList choices;
    /// The author's answer. If there is a probe, its result is the correct answer instead.
    QString answer;
    LabProbe probe;
    /// A wrong prediction is pointed out, and does not fail the step.
    bool isPrediction = false;
    WordOrder order = WordOrder::Matters;
    /// Why each of these answers is wrong.
    QMap<QString, QString> wrongAnswers;
};

struct LabScript {
    QString start;
    QString solution;
};

/// The student writes a program in any language. A lab only ever shows its solution, and never runs it.
struct LabProgram {
    QString fileName;
    QString solution;
};

/// What the window shows during a step. It applies until a later step changes it.
struct LabScene {
    /// A score range, or a duration before and after now.
    using Range = std::variant<ScoreRange, Duration>;

    QByteArray key;
    QString view;
    /// nullopt lets the view choose.
    std::optional<Range> range;
    /// Sets the manual clock when the step begins. nullopt leaves the clock unchanged.
    std::optional<double> now;
    bool releasesClock = false;
    /// Whether the expiry events panel is subscribed. nullopt leaves it unchanged.
    std::optional<bool> listensForExpiry;
};

struct LabStep {
    [[nodiscard]] bool testsOwnCode() const { return script || program; }
    /// True if the task is to read something, so that a reply in the console answers the question.
    [[nodiscard]] bool takesReplyAsAnswer() const
    {
        return isForStudent && !actions.isEmpty() && question && question->choices.isEmpty() &&
               !question->isPrediction;
    }

    QString title;
    QStringList paragraphs;
    QStringList hints;
    /// Shown once the step has passed.
    QString lesson;
    LabScene scene;
    std::optional<LabQuestion> question;
    std::optional<LabScript> script;
    std::optional<LabProgram> program;
    /// Performed when the step begins.
    QList<LabAction> setup;
    QList<LabAction> actions;
    /// If true, the actions are the solution to the student's task. Otherwise the lab performs them.
    bool isForStudent = false;
    QList<LabCheck> checks;
    QList<LabMistake> mistakes;
};

enum class LabServerKind { Any, Own, Cluster };

inline constexpr const char* builtInLabFolder = ":/resources/labs/";

struct Lab {
    [[nodiscard]] bool isBuiltIn() const { return path.startsWith(builtInLabFolder); }
    /// Distinguishes a lab file from a built-in lab of the same name.
    [[nodiscard]] QString id() const { return isBuiltIn() ? name : "file:" + name; }

    QString name;
    QString title;
    QString summary;
    QByteArray prefix;
    /// Globs under the prefix. The lab may touch only these keys, and removes all of them.
    QList<QByteArray> keys;
    LabServerKind server = LabServerKind::Any;
    QList<Pattern> patterns;
    QList<LabStep> steps;
    QString path;
};

} // namespace scoreline::training
