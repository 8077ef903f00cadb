#pragma once

#include "models/health/overview/database_reading.h"
#include "models/history/sample_store.h"
#include "models/keys/patterns/pattern_file.h"
#include "tests/support/checks.h"

#include <QJsonDocument>

namespace scoreline {

using namespace history;
using namespace health;

/// A real server on which to create problems, and a read-only session that diagnoses them.
class DoctorKit {
protected:
    void startOver()
    {
        m_server.run("CONFIG", "SET", "save", "");
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "SET", "save", "86400 1000000000");
        m_server.run("CONFIG", "SET", "maxmemory", 0);
        m_store.emplace(inMemory, "test");
        m_plans.clear();
        logIn("~* +@all");
    }

    static qint64 ago(Duration age)
    {
        return std::chrono::floor<std::chrono::milliseconds>((localNow() - age).time_since_epoch()).count();
    }

    void describe(const QByteArray& json)
    {
        const Pattern pattern = must(patternFromJson(QJsonDocument::fromJson(json).object()));
        must((*m_session)->patterns.choose(pattern.key, [&](Pattern& chosen) { chosen = pattern; }));
    }

    void request(const QByteArray& key, Duration age, qint64 ttl = 60'000)
    {
        m_server.run("ZADD", key, ago(age), "req-" + QByteArray::number(age.count()));
        m_server.run("PEXPIRE", key, ttl);
    }

    void fill(const QByteArray& key, qint64 count, qint64 score)
    {
        m_server.run("EVAL", "for i = 1, ARGV[1] do redis.call('ZADD', KEYS[1], ARGV[2], 'm' .. i) end", 1,
                     key, count, score);
    }

    void record(const QByteArray& key, const std::function<qint64(int)>& membersAt)
    {
        const Instant now = localNow();
        for (int minute = 0; minute < 30; ++minute) {
            must(m_store->append(key, {.time = now - std::chrono::minutes(30 - minute),
                                       .members = membersAt(minute),
                                       .interval = std::chrono::minutes(1)}));
        }
        fill(key, membersAt(29), ago(-std::chrono::hours(1)));
    }

    /// The findings, each as "id key".
    QStringList found(qint64 maxKeys = 1000)
    {
        m_last = must(readDatabaseStatus(**m_session, "*", maxKeys, {&*m_store, m_plans})).diagnosis;
        QStringList lines;
        for (const Finding& finding : std::as_const(m_last.findings)) {
            lines.append(finding.id + u' ' + finding.key);
        }
        return lines;
    }

    /// The fixtures were dumped with no worker running, so their waiting jobs have none.
    QStringList foundInFixture()
    {
        QStringList lines = found();
        lines.removeIf([](const QString& line) { return line.startsWith("no-worker "); });
        return lines;
    }

    [[nodiscard]] QString uncheckedReason(const QString& id) const
    {
        QString reasons;
        for (const Unchecked& check : m_last.unchecked) {
            reasons += check.id == id ? check.reason.message() : QString();
        }
        return reasons;
    }

    [[nodiscard]] QString message() const { return m_last.findings.value(0).message; }

    void logIn(const QString& rules)
    {
        m_session.emplace(m_server.addUser("app", rules), Policy{.readOnly = true});
        describe(R"({"key": "rate:*", "role": "window", "unit": "ms", "limit": 5, "window": "60s"})");
    }

    TestServer m_server;
    std::optional<TestSession> m_session;
    std::optional<SampleStore> m_store;
    QList<GlobPlan> m_plans;
    Diagnosis m_last;
};

} // namespace scoreline
