#pragma once

#include "models/base/error.h"
#include "models/base/severity.h"
#include "models/keys/patterns/queue_address.h"

namespace scoreline::health {

struct Finding;

/// The name in options and JSON: note, warning, critical.
QString severityName(Severity severity);
Result<Severity> parseSeverity(const QString& name);

/// Every finding's id. Users' scripts depend on them.
QStringList findingIds();
/// "Rate-limit key never expires"
QString findingTitle(const QString& id);
/// "Rate-limit key never expires (no-ttl)"
QString findingLabel(const QString& id);
/// The same with the title of its cause: "No worker (overdue)".
QString findingLabel(const Finding& finding);
/// "Rate-limit keys expire"
QString passedCheckTitle(const QString& id);
/// What the check with this id looks for, in a sentence.
QString checkDescription(const QString& id);
/// Used as the id when a key could not be read at all.
inline constexpr const char* everyCheck = "all";

struct Finding {
    /// The id of its cause, if it has one, and otherwise its own.
    [[nodiscard]] const QString& kind() const { return cause.isEmpty() ? id : cause; }

    /// True if its key only stands for a library's queue, and need not exist.
    [[nodiscard]] bool isAboutWholeQueue() const;

    QString id;
    QByteArray key;
    Severity severity = Severity::Warning;
    QString message;
    QString remedy;
    QList<Fact> evidence;
    /// The view that shows it, by its --view name.
    QString view = QStringLiteral("timeline");

    /// The id of the subject that it is about. Empty for the server as a whole.
    QByteArray subject;
    // Only for a queue.
    /// The finding that explains it. Jobs that are `overdue` can have any cause.
    QString cause;
    /// The two parts of the message: what is wrong, and why.
    QString headline;
    QString explanation;
    std::optional<QueueAddress> queue;
    std::optional<QByteArray> jobId;
    std::optional<qsizetype> lane;
};

/// A check's result: a finding, `nullopt` if it found no problem, or the error that prevented it.
using Verdict = Result<std::optional<Finding>>;

/// A check that could not run, and why.
struct Unchecked {
    QString id;
    /// The first of the keys.
    QByteArray key;
    qint64 keyCount = 1;
    Error reason;
};

/// A check that found no problem but examined only a sample of the members.
struct Sampled {
    /// "No problems in a sample of 48 of 5,000 members."
    [[nodiscard]] QString text() const;

    QString id;
    /// The first of the keys.
    QByteArray key;
    qint64 keyCount = 1;
    /// Summed over all these keys.
    qint64 checked = 0;
    qint64 total = 0;
};

/// One finding, or the same one on many keys.
using FindingGroup = QList<Finding>;

struct Diagnosis {
    void add(const QString& id, const QByteArray& key, const Verdict& verdict);
    void addSample(const Sampled& sample);
    /// The most severe first. More than three findings of one id and severity become one group.
    [[nodiscard]] QList<FindingGroup> groups() const;
    /// "3 findings in 212 keys."
    [[nodiscard]] QString headline() const;
    /// What was not checked, because of a limit or otherwise. Empty if the check was complete.
    [[nodiscard]] QString caveat() const;

    QList<Finding> findings;
    QList<Unchecked> unchecked;
    QList<Sampled> sampled;
    /// Checks that were skipped because they apply to no key.
    QStringList notApplicable;
    qint64 keysChecked = 0;
    qint64 queuesChecked = 0;
    /// Exceeds `keysChecked` if the key limit was reached or some keys could not be read.
    qint64 keysFound = 0;
    bool isTruncated = false;
    /// Keys whose members are too large to sample. They are among the unchecked.
    qint64 tooLarge = 0;
};

/// "2 checks covered only a sample."
QString sampledChecksText(qint64 count);
/// "shop:expiry", or "1,204 keys such as shop:limit:7"
QString keysText(const QByteArray& first, qint64 count);
/// The same, except that it names the queue if the findings are about a library's queue as a whole.
QString placeText(const FindingGroup& group);

} // namespace scoreline::health
