#pragma once

#include "models/base/values/score_codec.h"
#include "models/keys/patterns/record_mapping.h"

namespace scoreline::inline keys {

enum class Role { Window, Queue, Expiry, Index };

QList<Role> allRoles();
/// The name in options, files and JSON: window, queue, expiry, index.
QString roleName(Role role);
/// The display name: "Job queue".
QString roleText(Role role);
Result<Role> parseRole(const QString& name);

/// What a score stands for.
enum class Meaning { Due, LeaseDeadline, Finished, Purge, Request, Delivered, Expiry, Recorded, Priority };

QList<Meaning> allMeanings();
/// The name in files and JSON: due, lease-deadline.
QString meaningName(Meaning meaning);
/// "when it falls due"
QString meaningText(Meaning meaning);
/// "Due"
QString meaningHeading(Meaning meaning);
Result<Meaning> parseMeaning(const QString& name);
std::optional<Meaning> usualMeaningOf(Role role);

/// How a rate limiter decides.
enum class Algorithm { SlidingLog, FixedWindow, SlidingCounter, TokenBucket, Gcra };

QList<Algorithm> allAlgorithms();
/// The name in options, files and JSON: sliding-log, fixed-window, sliding-counter, token-bucket, gcra.
QString algorithmName(Algorithm algorithm);
/// "fixed window"
QString algorithmText(Algorithm algorithm);
Result<Algorithm> parseAlgorithm(const QString& name);
/// True if it saves up unused requests, to a maximum that may differ from its limit.
bool hasBurst(Algorithm algorithm);

/// The library that owns a key, and how to recognise it. Key names here may contain `$1` and `$2`.
struct Library {
    bool operator==(const Library&) const = default;

    QString name;
    /// If there are any, one of them must exist.
    QList<QByteArray> ifKeys;
    /// The type that the existing key must have, if that matters.
    std::optional<QByteArray> ifType;
    /// If set, the key must have members, and half of the sampled ones must match this regular expression.
    std::optional<QString> ifMember;
    /// If set, a sampled member's record must exist, and be a hash with this field unless that is empty.
    std::optional<QByteArray> ifRecord;
    /// The library's other sets, which are drawn beside this one.
    QList<QByteArray> lanes;
    /// The key must have no members.
    bool ifEmpty = false;
    /// The key is only in the library's namespace, and its purpose is unknown.
    bool isNamespaceOnly = false;
};

/// What is known about the keys that match a glob. Redis stores none of it.
struct Pattern {
    /// Copies from `other` each setting that is unset here.
    void fillFrom(const Pattern& other);

    bool operator==(const Pattern&) const = default;

    QByteArray key = "*";
    std::optional<Role> role;
    std::optional<Unit> unit;
    std::optional<qint64> limit;
    std::optional<Span> window;
    std::optional<qint64> burst;
    std::optional<Algorithm> algorithm;
    /// The fields of a token bucket's hash.
    std::optional<QByteArray> tokensField;
    std::optional<QByteArray> timeField;
    /// True if a bucket gets a whole window's tokens at once.
    std::optional<bool> refillsInSteps;
    std::optional<RecordMapping> records;
    std::optional<qint64> maxMembers;
    std::optional<Meaning> meaning;
    /// True disables the safety stop on writes to a library's key.
    std::optional<bool> allowsWrites;
    /// A pattern with a library applies only where its evidence is found.
    std::optional<Library> library;
    /// If set, the pattern applies only on the server with this address.
    std::optional<QString> server;
    /// Identifies the server that was at that address. Empty if unknown.
    QString serverFingerprint;
};

} // namespace scoreline::inline keys
