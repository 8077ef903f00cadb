#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/keys/patterns/queue_layout.h"
#include "models/keys/patterns/record_mapping.h"
#include "models/server/redis/endpoint.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/redis_url.h"
#include "tests/support/checks.h"

namespace scoreline {

class NamesTest : public QObject {
    Q_OBJECT

private slots:
    void bytesAreShownSafely()
    {
        QCOMPARE(displayText(QByteArray("a\xfe\0b", 4)), R"(a\xfe\x00b)");
        QCOMPARE(displayText("café ☕"), "café ☕");
        QCOMPARE(displayText("\x1b[2J\n"), R"(\x1b[2J\x0a)");
        QCOMPARE(displayText(QByteArray::fromHex("e280ae")), R"(\xe2\x80\xae)");
        QCOMPARE(displayText(R"(\x41)"), R"(\\x41)");
        QCOMPARE(unescapeBytes(R"(\x41\\x41\q\x4)"), R"(A\x41\q\x4)");
    }

    void longValuesAreCutBetweenCharacters()
    {
        QCOMPARE(previewText(QByteArray(qsizetype{5} * 1024 * 1024, 'x'), 4), "xxxx… (5.0 MiB)");
        QCOMPARE(previewText("abcé", 4), "abc… (5 B)");
    }

    void argumentsAreQuotedForRedisCli()
    {
        QCOMPARE(quotedArgument("job:1"), "job:1");
        QCOMPARE(quotedArgument(""), "\"\"");
        QCOMPARE(quotedArgument("a \"b\""), "\"a \\\"b\\\"\"");
    }

    void globsMatchAsInRedis()
    {
        QVERIFY(globMatches("shop:*", "shop:"));
        QVERIFY(globMatches("*:a*b", "x:a:abb"));
        QVERIFY(globMatches("h[a-c]?", "hb\xff"));
        QVERIFY(globMatches(R"(a\*)", "a*"));
        QVERIFY(!globMatches(R"(a\*)", "ab"));
        QVERIFY(!globMatches("h[^e]llo", "hello"));
        QVERIFY(!globMatches("shop:*", "Shop:1"));
        QVERIFY(!globMatches(QByteArray("a*").repeated(40) + 'b', QByteArray(2000, 'a')));
    }

    void slotsFollowTheClusterSpecification()
    {
        QCOMPARE(slotOf("123456789"), 0x31C3);
        QCOMPARE(slotOf("foo"), 12182);
        QCOMPARE(slotOf("a{foo}b{bar}"), 12182);
        QVERIFY(slotOf("a{}{foo}") != 12182);
    }

    void companionsKeepThePrefix()
    {
        QCOMPARE(companionKey("shop:mail", "leases"), "shop:mail:leases:{shop:mail}");
        QCOMPARE(companionKey("{shop}:mail", "leases"), "{shop}:mail:leases");
        QCOMPARE(ownerQueue("shop:mail:done:{shop:mail}"), "shop:mail");
        QVERIFY(!ownerQueue("{shop}:mail:done"));
        QVERIFY(!ownerQueue("shop:mail"));
    }

    void membersLeadToRecords()
    {
        const RecordMapping orders = must(RecordMapping::make("order:*", "shop:primary:*"));
        QCOMPARE(orders.recordOf("order:9001").value().key, "shop:primary:9001");
        QVERIFY(!orders.recordOf("invoice:9001"));
        QVERIFY(!must(RecordMapping::make("ab*ba", "*")).recordOf("aba"));
        QCOMPARE(must(RecordMapping::make("*", "f:*", "all")).recordOf("7").value().text(),
                 "field f:7 of all");
        QCOMPARE(errorOf(RecordMapping::make("*", "shop:*:*")).kind, ErrorKind::BadInput);
    }

    void urlsAreRead_data()
    {
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("address");
        QTest::addColumn<QString>("user");
        QTest::addColumn<QString>("password");
        QTest::newRow("typed") << "redis://app:a/b:c@d#e%f g@db.example:6380/2"
                               << "db.example:6380/2"
                               << "app"
                               << "a/b:c@d#e%f g";
        QTest::newRow("encoded") << "redis://app:a%2Fb%3Ac%40d%23e%25f%20g@db.example"
                                 << "db.example:6379"
                                 << "app"
                                 << "a/b:c@d#e%f g";
        QTest::newRow("password alone") << "redis://secret@db.example/"
                                        << "db.example:6379"
                                        << ""
                                        << "secret";
        QTest::newRow("pasted IPv6") << " valkey://[::1]:7000\n"
                                     << "[::1]:7000"
                                     << ""
                                     << "";
    }

    void urlsAreRead()
    {
        QFETCH(QString, url);
        const Login login = must(parseRedisUrl(url));
        QTEST(login.endpoint.address(), "address");
        QTEST(login.endpoint.user, "user");
        QTEST(QString::fromUtf8(login.password), "password");
    }

    void badUrlsAreRefusedWithoutThePassword()
    {
        for (const char* url : {"http://u:hunter2@db.example", "redis://u:hunter2@db.example:70000",
                                "redis://u:hunter2@db.example/x", "unix://u:hunter2@db.example",
                                "redis://u:hunter2", "u:hunter2@db.example"}) {
            const Error error = errorOf(parseRedisUrl(url));
            QCOMPARE(error.kind, ErrorKind::BadInput);
            QVERIFY2(!error.message().contains("hunter2"), url);
        }
    }
};

SCORELINE_TEST(NamesTest);

} // namespace scoreline

#include "names_test.moc"
