#include "models/keys/facts/record_reader.h"
#include "models/server/redis/wire_format.h"
#include "tests/support/checks.h"

#include <QTcpServer>
#include <QTcpSocket>

namespace scoreline {
namespace {

QByteArray bulkString(const QByteArray& bytes)
{
    return '$' + QByteArray::number(bytes.size()) + "\r\n" + bytes + "\r\n";
}

/// Holds one document, and answers as RedisJSON's reference says. No packaged server has that module.
struct JsonServer {
    JsonServer()
    {
        listener.listen(QHostAddress::LocalHost);
        QObject::connect(&listener, &QTcpServer::newConnection, [this] {
            QTcpSocket* client = listener.nextPendingConnection();
            QObject::connect(client, &QTcpSocket::readyRead, [this, client] {
                for (const Reply& command : must(reader.feed(client->readAll()))) {
                    heard.append(command.at(0).bytes);
                    client->write(answers.value(command.at(0).bytes, "-ERR unknown command\r\n"));
                }
            });
        });
    }

    [[nodiscard]] Record read() const
    {
        TestSession session({.endpoint = {.port = listener.serverPort()}});
        return must(readRecord(*session, {"order:1", std::nullopt}));
    }

    QHash<QByteArray, QByteArray> answers{{"HELLO", "*2\r\n" + bulkString("server") + bulkString("redis")},
                                          {"TYPE", "+ReJSON-RL\r\n"},
                                          {"MEMORY", ":120\r\n"},
                                          {"JSON.GET", bulkString("{\"paid\":true}")}};
    Names heard;
    ReplyReader reader;
    QTcpServer listener;
};

} // namespace

class JsonRecordTest : public QObject {
    Q_OBJECT

private slots:
    void aDocumentIsReadWhole()
    {
        const Record record = JsonServer().read();
        QCOMPARE(record.summary.text(), "JSON document, 120 B");
        QCOMPARE(record.value, QByteArray("{\"paid\":true}"));
        QVERIFY(!record.isCut);
    }

    void aLargeDocumentIsNotRead()
    {
        JsonServer server;
        server.answers["MEMORY"] = ":50000000\r\n";
        QVERIFY(server.read().isCut);
        QVERIFY(!server.heard.contains("JSON.GET"));
    }

    void aDocumentOfUnknownSizeIsNotRead()
    {
        JsonServer server;
        server.answers["MEMORY"] =
            "-NOPERM this user has no permissions to run the 'memory|usage' command\r\n";
        const Record record = server.read();
        VERIFY_CONTAINS(record.summary.unknownReason, "+memory|usage");
        QVERIFY(!record.isCut && !server.heard.contains("JSON.GET"));
    }

    void aDeniedDocumentStillExists()
    {
        JsonServer server;
        server.answers["JSON.GET"] = "-NOPERM this user has no permissions to run the 'JSON.GET' command\r\n";
        const Record record = server.read();
        QCOMPARE(record.summary.presence, Presence::Present);
        VERIFY_CONTAINS(record.summary.unknownReason, "+json.get");
    }

    void aDocumentThatGoesMeanwhileIsMissing()
    {
        JsonServer server;
        server.answers["JSON.GET"] = "$-1\r\n";
        QCOMPARE(server.read().summary.presence, Presence::Missing);
    }
};

SCORELINE_TEST(JsonRecordTest);

} // namespace scoreline

#include "json_record_test.moc"
