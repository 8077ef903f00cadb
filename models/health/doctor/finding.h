#pragma once

#include "models/base/error.h"

namespace scoreline::health {

enum class Severity { Note, Warning, Critical };

/// The name in options and JSON: note, warning, critical.
QString severityName(Severity severity);
Result<Severity> parseSeverity(const QString& name);

/// Every finding's id. Users' scripts depend on them.
QStringList findingIds();
/// "Rate-limit key never expires"
QString findingTitle(const QString& id);
/// "Rate-limit key never expires (no-ttl)"
QString findingLabel(const QString& id);
/// "Rate-limit keys expire"
QString passedCheckTitle(const QString& id);
/// What the check with this id looks for, in a sentence.
QString checkDescription(const QString& id);
/// Used as the id when a key could not be read at all.
inline constexpr const char* everyCheck = "all";

struct Fact {
    QString label;
    QString text;
};

struct Finding {
    QString id;
    QByteArray key;
    Severity severity = Severity::Warning;
    QString message;
    QString remedy;
    QList<Fact> evidence;
    /// The view that shows it, by its --view name.
    QString view = QStringLiteral("timeline");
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

} // namespace scoreline::health
