#pragma once

#include "models/base/values/score.h"
#include "models/keys/patterns/pattern.h"

#include <QHash>
#include <QStringList>

namespace scoreline::training {

// A lab as its file describes it. Key names are whole here; `${…}` is filled in when a step runs.

using Words = QList<QByteArray>;

struct LabOperation;

struct LabAction {
    const LabOperation* operation = nullptr;
    QHash<QString, QByteArray> values;
    QHash<QString, QList<Words>> commands;
    /// The name under which later steps find its results.
    QByteArray savedAs;
};

/// Where a check gets what it judges: from a read of the server, or else from saved results.
struct LabProbe {
    [[nodiscard]] bool isEmpty() const { return read.isEmpty() && value.isEmpty(); }

    Words read;
    QByteArray value;
};

struct LabCheck {
    LabProbe probe;
    /// What is being looked at, in words. Without it, the read is named.
    QString about;
    std::optional<QByteArray> is;
    std::optional<QByteArray> contains;
    std::optional<QByteArray> atLeast;
    std::optional<QByteArray> atMost;
    /// Said when the check fails.
    QString advice;
};

struct LabQuestion {
    QString text;
    /// With none, the answer is typed.
    QStringList choices;
    /// The author's. Where there is a probe, the server has the last word.
    QString answer;
    LabProbe probe;
    /// A wrong prediction is pointed out, and does not fail the step.
    bool isPrediction = false;
};

struct LabScript {
    QString start;
    QString solution;
};

/// What the window shows during a step. It holds until a later step says otherwise.
struct LabScene {
    /// Scores, or so long before and after now.
    using Range = std::variant<ScoreRange, Duration>;

    QByteArray key;
    QString view;
    /// Nothing leaves it to the view.
    std::optional<Range> range;
    /// Set by hand as the step begins. Nothing leaves the clock as it is.
    std::optional<double> now;
    bool releasesClock = false;
    /// Whether the panel of expiry events listens. Nothing leaves it alone.
    std::optional<bool> listens;
};

struct LabStep {
    QString title;
    QStringList paragraphs;
    QStringList hints;
    /// Said once the step has passed.
    QString lesson;
    LabScene scene;
    std::optional<LabQuestion> question;
    std::optional<LabScript> script;
    QList<LabAction> actions;
    QList<LabCheck> checks;
};

enum class LabServerKind { Any, Own, Cluster };

struct Lab {
    /// Tells an instructor's lab from a built-in one of the same name.
    [[nodiscard]] QString id() const { return isBuiltIn ? name : "file:" + name; }

    QString name;
    QString title;
    QString summary;
    QByteArray prefix;
    /// Globs under the prefix: all that the lab may touch, and all that it removes.
    QList<QByteArray> keys;
    LabServerKind server = LabServerKind::Any;
    QList<Pattern> patterns;
    QList<LabStep> steps;
    bool isBuiltIn = false;
};

} // namespace scoreline::training
