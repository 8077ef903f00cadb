#pragma once

#include "models/health/overview/database_reading.h"
#include "tests/support/checks.h"

#include <QDateTime>

#include <list>

namespace scoreline {

using namespace health;

/// A real server on which to rebuild the state that a library leaves, and a diagnosis with no key named.
class IncidentKit {
protected:
    void startOver()
    {
        m_workers.clear();
        m_server.run("FLUSHALL");
        m_server.run("CONFIG", "SET", "maxmemory", 0);
        m_now = QDateTime::currentMSecsSinceEpoch();
        m_session.emplace(m_server.addUser("app", "~* +@all"), Policy{.readOnly = true});
    }

    [[nodiscard]] qint64 ago(std::chrono::milliseconds age) const { return m_now - age.count(); }

    /// BullMQ's and Bull's workers show only as named connections and a short-lived key.
    void connectBullWorker(const QByteArray& prefix, const QByteArray& queue)
    {
        m_server.run("SET", prefix + ':' + queue + ":stalled-check", m_now, "EX", 600);
        must(m_workers.emplace_back(m_server.adminLogin())
                 ->client.call(Command("CLIENT", "SETNAME", prefix + ':' + queue.toBase64())));
    }

    /// `queue` includes the prefix.
    void addBullMqJob(const QByteArray& queue, const QByteArray& id, qint64 addedAt,
                      const QByteArray& options = "{}")
    {
        m_server.run("HSET", queue + ":meta", "opts.maxLenEvents", 10'000);
        m_server.run("INCR", queue + ":id");
        m_server.run("HSET", queue + ':' + id, "name", "work", "data", "{}", "opts", options, "timestamp",
                     addedAt, "delay", 0, "priority", 0);
    }

    void addWaitingBullMqJobs(const QByteArray& queue, int count, qint64 addedAt)
    {
        for (int id = 1; id <= count; ++id) {
            addBullMqJob(queue, QByteArray::number(id), addedAt);
            m_server.run("LPUSH", queue + ":wait", id);
        }
    }

    void startSidekiqProcess(const QByteArray& queue)
    {
        const QByteArray name = "app7:311:0a1b2c3d4e5f";
        m_server.run("SADD", "processes", name);
        m_server.run("HSET", name, "busy", 0, "quiet", "false", "beat", m_now / 1000, "info",
                     R"({"hostname":"app7","pid":311,"concurrency":5,"queues":[")" + queue +
                         R"("],"identity":")" + name + "\"}");
        m_server.run("EXPIRE", name, 60);
    }

    static QByteArray sidekiqJob(const QByteArray& queue, int number, qint64 enqueuedAt)
    {
        const QByteArray time = QByteArray::number(enqueuedAt / 1000) + ".25";
        return R"({"class":"Export","args":[],"retry":true,"queue":")" + queue + R"(","jid":")" +
               QByteArray::number(number).rightJustified(24, 'c') + R"(","created_at":)" + time +
               R"(,"enqueued_at":)" + time + '}';
    }

    DatabaseStatus status() { return must(readDatabaseStatus(**m_session, "*", maxOverviewKeys, {})); }

    /// Every finding on a subject, notes included, as "subject kind: message remedy" lines.
    QString diagnosis()
    {
        const DatabaseStatus read = status();
        QStringList lines;
        for (const Subject& subject : read.subjects) {
            for (const Finding& finding : subject.findings) {
                lines << QStringLiteral("%1 %2: %3 %4")
                             .arg(subject.title, finding.kind(), finding.message, finding.remedy);
            }
        }
        return lines.join(u'\n');
    }

    TestServer m_server;
    std::optional<TestSession> m_session;
    std::list<TestSession> m_workers;
    qint64 m_now = 0;
};

} // namespace scoreline
