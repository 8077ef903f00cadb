#include "models/base/decoding/content_text.h"
#include "models/base/decoding/decoding.h"
#include "models/base/values/bytes.h"
#include "models/queues/actions/rq_call.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QRandomGenerator>

#include <span>

namespace scoreline {

using queues::zlibCompressed;

class DecodingTest : public QObject {
    Q_OBJECT

private slots:
    void realEncodersAreRead_data()
    {
        QTest::addColumn<QString>("formats");
        QTest::addColumn<QString>("json");
        QTest::addColumn<QByteArray>("stored");
        for (const QByteArray& line :
             contentOf(sourcePath("tests/fixtures/encoded_values.tsv")).trimmed().split('\n')) {
            const QByteArrayList columns = line.split('\t');
            QTest::newRow(columns[0].constData())
                << QString(columns[1]) << QString(columns[2]) << QByteArray::fromHex(columns[3]);
        }
    }

    void realEncodersAreRead()
    {
        QFETCH(QString, formats);
        QFETCH(QString, json);
        QFETCH(QByteArray, stored);
        const Decoded decoded = decode(stored);
        QCOMPARE(QString(decoded.content), json);
        QCOMPARE(decoded.formatText(), formats);
        QVERIFY(mayBeEncoded(stored) || formats == "PHP");
        for (qsizetype size = 0; size < stored.size(); ++size) {
            QVERIFY2(decode(stored.first(size)).content != decoded.content || formats.contains("base64"),
                     "A part passed for the whole.");
        }
    }

    void ordinaryTextIsLeftAlone()
    {
        for (const QByteArray& text :
             Names{"", "4711", "hello world", "SendWelcomeEmail", "OrderConfirmation", "abcd",
                   "/var/log/Application", "550e8400-e29b-41d4-a716-446655440000",
                   "01ARZ3NDEKTSV4RRFFQ69G5FAV", "a:b;", "(see the log)\nend.", "{broken",
                   "{\"n\":9007199254740993,\"f\":0.10,\"id\":\"V1StGXR8_Z5jdHi6B-myT\"}"}) {
            QVERIFY2(!decode(text).wasEncoded(), text.constData());
            QCOMPARE(decode(text).content, text);
        }
    }

    void randomBytesAreShownAsHex()
    {
        QRandomGenerator random(1);
        int mistaken = 0;
        for (int round = 0; round < 2000; ++round) {
            std::array<quint32, 8> words{};
            random.generate(words.begin(), words.end());
            const QByteArray bytes = QByteArrayView(std::as_bytes(std::span(words))).toByteArray();
            mistaken += static_cast<int>(decode(bytes).wasEncoded()) +
                        static_cast<int>(decode(bytes.toBase64()).wasEncoded());
        }
        QVERIFY2(mistaken < 20, QByteArray::number(mistaken).constData());
        VERIFY_CONTAINS(contentText("\xff\x01\xfe").text, "ff 01 fe");
    }

    void aBombIsRefused_data()
    {
        QTest::addColumn<QByteArray>("bomb");
        QTest::addColumn<QString>("cause");
        QByteArray wrapped = "text";
        QByteArray doubling = "\x80\x04]\x94";
        for (int level = 0; level < 120; ++level) {
            wrapped = zlibCompressed(wrapped);
            doubling += QByteArray("h") + static_cast<char>(level) + "\x86\x94";
        }
        QTest::newRow("zeros") << zlibCompressed(zlibCompressed(QByteArray(20'000'000, 0)))
                               << "It expands to more than 8";
        QTest::newRow("wrapped") << wrapped << "levels deep";
        QTest::newRow("doubling pickle")
            << QByteArray(doubling.first(4 + 4 * 60) + '.') << "It expands to more than 8";
        QTest::newRow("JSON") << QByteArray(100'000, '[') << "100 levels";
        QTest::newRow("MessagePack") << QByteArray(100'000, '\x91') << "100 levels";
        QTest::newRow("PHP") << QByteArray(QByteArray("a:1:{i:0;").repeated(10'000) + '}') << "100 levels";
    }

    void aBombIsRefused()
    {
        QFETCH(QByteArray, bomb);
        QFETCH(QString, cause);
        VERIFY_CONTAINS(decode(bomb).refusal, cause);
        QVERIFY(decode(bomb).content == bomb);
    }

    void aClaimedLengthReservesNothing()
    {
        for (const QByteArray& claim :
             Names{QByteArray::fromHex("ddffffffff01"), QByteArray::fromHex("9b7fffffffffffffff01"),
                   QByteArray::fromHex("80048effffffffffffff7f2e"), "a:9999999999999:{}",
                   QByteArray::fromHex("ffffffff0f0001")}) {
            QCOMPARE(decode(claim).content, claim);
        }
    }
};

SCORELINE_TEST(DecodingTest);

} // namespace scoreline

#include "decoding_test.moc"
