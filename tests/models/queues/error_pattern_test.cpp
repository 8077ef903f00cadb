#include "models/queues/common/error_pattern.h"
#include "models/queues/details/stack_trace.h"
#include "tests/support/checks.h"

namespace scoreline {

using namespace queues;

class ErrorPatternTest : public QObject {
    Q_OBJECT

private slots:
    void onlyWhatVariesIsMasked_data()
    {
        QTest::addColumn<QString>("one");
        QTest::addColumn<QString>("other");
        QTest::addColumn<QString>("masked");
        const auto row = [](const char* one, const char* other, const char* masked) {
            QTest::newRow(masked) << one << other << masked;
        };
        row("Customer 4711 not found", "Customer 12 not found", "Customer <number> not found");
        row("connect ECONNREFUSED 10.0.3.7:587", "connect ECONNREFUSED 10.0.3.12:587",
            "connect ECONNREFUSED <address>");
        row("550 mailbox ann@example.com unavailable", "550 mailbox bo.b+1@example.org unavailable",
            "550 mailbox <email> unavailable");
        row("no order 550e8400-e29b-41d4-a716-446655440000 after 3 tries",
            "no order f47ac10b-58cc-4372-a567-0e02b2c3d479 after 3 tries", "no order <id> after 3 tries");
        row("GET https://api.example.com/v1/users/1 timed out",
            "GET https://api.example.com/v1/users/22?x=1 timed out", "GET <url> timed out");
        row("expired at 2026-12-20T09:00:00Z", "expired at 2026-12-21T10:30:11Z", "expired at <time>");
        row("No such charge: ch_3MtwBwLkdIwHu7ix", "No such charge: ch_1Nq2Zx2eZvKYlo2C",
            "No such charge: <id>");
        row("订单123不存在", "订单4711不存在", "订单<number>不存在");
        row("boom\n    at a (x.js:1)", "boom\n    at b (y.js:2)", "boom");
    }

    void onlyWhatVariesIsMasked()
    {
        QFETCH(QString, one);
        QFETCH(QString, other);
        QFETCH(QString, masked);
        ErrorPattern pattern(one.toUtf8());
        QCOMPARE(ErrorPattern(other.toUtf8()).key(), pattern.key());
        pattern.merge(ErrorPattern(other.toUtf8()));
        QCOMPARE(pattern.text(), masked.toUtf8());
        QCOMPARE(ErrorPattern(pattern.text()).key(), pattern.key());
    }

    void otherCausesStayApart()
    {
        for (const auto& [one, other] :
             {std::pair("Request failed with status code 503", "Request failed with status code 404"),
              std::pair("HTTP 500", "HTTP 429"), std::pair("HTTP/1.1 401", "HTTP/1.1 503"),
              std::pair("Server responded with 404", "Server responded with 503"),
              std::pair("订单123不存在", "连接数据库超时30秒"),
              std::pair("Aws::S3::Errors::NoSuchKey", "Aws::S3::Errors::AccessDenied"),
              std::pair("ORA-00001: failed", "ORA-12541: failed"),
              std::pair("SQLSTATE[23000]", "SQLSTATE[40001]"), std::pair("[Errno 28]", "[Errno 13]"),
              std::pair("[\n  {\n    code: too_small", "[\n  {\n    code: invalid_type"),
              std::pair("connect ETIMEDOUT 10.0.0.1:25", "connect ECONNREFUSED 10.0.0.1:25"),
              std::pair("KeyError: 'email'", "KeyError: 'name'")}) {
            QVERIFY2(ErrorPattern(one).key() != ErrorPattern(other).key(), one);
        }
    }

    void framesInLibrariesAreFolded()
    {
        const QString folded = foldedStackTrace("Error: boom\n    at send (/app/mail.js:12:9)\n"
                                                "    at a (/app/node_modules/bullmq/worker.js:1:1)\n"
                                                "    at b (/app/node_modules/bullmq/worker.js:2:1)\n"
                                                "    at c (node:internal/process/task_queues:95:5)");
        VERIFY_CONTAINS(folded, "mail.js:12:9");
        VERIFY_CONTAINS(folded, "3 frames");
        QVERIFY(!folded.contains("worker.js"));
    }
};

SCORELINE_TEST(ErrorPatternTest);

} // namespace scoreline

#include "error_pattern_test.moc"
