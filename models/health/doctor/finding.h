#pragma once

#include "models/base/error.h"

#include <QList>

namespace scoreline::health {

enum class Severity { Note, Warning, Critical };

/// The name in options and JSON: note, warning, critical.
QString severityName(Severity severity);
Result<Severity> parseSeverity(const QString& name);

/// Every finding's id. Users' scripts depend on them.
QStringList findingIds();
/// What the check with this id looks for, in a sentence.
QString soughtBy(const QString& id);
/// Stands for the id where a key could not be read at all.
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
    /// The view that shows it, as --view takes it.
    QString view = QStringLiteral("timeline");
};

/// What one check says: a finding, nothing, or why it could not tell.
using Verdict = Result<std::optional<Finding>>;

/// One check that could not be made, for one reason.
struct Unchecked {
    QString id;
    /// The first of the keys.
    QByteArray key;
    qint64 keyCount = 1;
    Error reason;
};

/// One check that found nothing, but looked at only a part of its keys' members.
struct Sampled {
    /// "Nothing in a sample of 48 of 5,000 members."
    [[nodiscard]] QString text() const;

    QString id;
    /// The first of the keys.
    QByteArray key;
    qint64 keyCount = 1;
    /// Over all these keys.
    qint64 looked = 0;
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
    /// What was left out, by a cap or otherwise. Empty if nothing.
    [[nodiscard]] QString caveat() const;

    QList<Finding> findings;
    QList<Unchecked> unchecked;
    QList<Sampled> sampled;
    /// The checks that were left out, because there is no key for which they matter.
    QStringList needless;
    qint64 keysChecked = 0;
    /// More than were checked, if a cap cut the check short or some could not be read.
    qint64 keysFound = 0;
    bool isCut = false;
    /// Keys whose members are too large to sample. They are among the unchecked.
    qint64 tooLarge = 0;
};

/// "2 checks saw only a sample."
QString sampledChecksText(qint64 count);
/// "shop:expiry", or "1,204 keys such as shop:limit:7"
QString keysText(const QByteArray& first, qint64 count);

} // namespace scoreline::health
