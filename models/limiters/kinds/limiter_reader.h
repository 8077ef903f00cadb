#pragma once

#include "models/limiters/kinds/layout_recognition.h"
#include "models/limiters/kinds/quota.h"

#include <map>

namespace scoreline::limiters {

/// One key, and what it turned out to be.
struct KeyReading {
    QByteArray key;
    /// As TYPE names it. Empty if the key does not exist, or could not be read.
    QByteArray type;
    /// Of this very key, which may be that of an earlier window.
    bool neverExpires = false;
    /// nullopt unless the key is a limiter's. A plain sorted set has none.
    std::optional<LimiterAddress> address;
    KnownRule rule;
    /// The subject's, or why the key could not be read.
    Result<Quota> quota;
};

/// Recognises the keys of limiters that use no plain sorted set, and reads their subjects' quotas. It only
/// reads. It remembers the patterns, so it must not outlive a change to them.
class LimiterReader {
public:
    explicit LimiterReader(Session& session);

    /// For strings of the `expectedType`, one round trip, and a second if their subjects have other keys.
    Task<QList<KeyReading>> read(QList<QByteArray> keys, QByteArray expectedType = {});

    const Declaration& declarationOf(const QByteArray& key);

private:
    Task<QList<KeyReading>> completeReadings(QList<KeyReading> readings, QList<qsizetype> places);

    Session* m_session;
    QList<QByteArray> m_globs;
    /// By which of the globs match.
    std::map<std::string, Declaration> m_declarations;
};

/// What the keys say comes first. A declared limit does not apply if it was declared for another window.
KnownRule ruleOf(const LimiterLayout& layout, const KnownRule& declared);

/// The quota of a subject whose layout is known. A log lists at most `maxRequests`.
Task<Quota> readStoredQuota(Session& session, LimiterAddress address, KnownRule rule, qint64 maxRequests = 0);

} // namespace scoreline::limiters
