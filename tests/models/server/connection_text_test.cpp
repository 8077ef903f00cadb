#include "models/server/connection_import/connection_file.h"
#include "models/server/profiles/endpoint_text.h"
#include "models/server/redis/redis_url.h"
#include "tests/support/checks.h"

namespace scoreline {
namespace {

/// The options that say the same, and then the secrets.
QString described(const Endpoint& endpoint, const Secrets& secrets)
{
    QStringList words = optionsFor(endpoint);
    for (const QByteArray& secret : secrets) {
        words.append(u'<' + QString::fromUtf8(secret) + u'>');
    }
    return words.join(u' ');
}

QList<ImportedConnection> connectionsIn(const QByteArray& file)
{
    return must(parseConnectionFile(file, "shop", "/srv/shop")).candidates;
}

QString imported(const QByteArray& file)
{
    QStringList lines;
    for (const ImportedConnection& each : connectionsIn(file)) {
        lines.append(each.skipReason.value_or(described(each.profile.endpoint, each.secrets)));
    }
    return lines.join(" | ");
}

using Cases = QList<std::pair<QByteArray, QString>>;

} // namespace

class ConnectionTextTest : public QObject {
    Q_OBJECT

private slots:
    void aUrlMeansTheSameEverywhere()
    {
        const Cases cases{
            {"redis://h?db=2", "-h h -p 6379 -n 2"},
            {"redis://h:1/?database=1", "-h h -p 1 -n 1"},
            {"redis://:pw@h:1/2?db=2&ssl=True", "-h h -p 1 -n 2 --tls <pw>"},
            {"redis://h:1?ssl=false", "-h h -p 1"},
            {"rediss://h:1?ssl_cert_reqs=required", "-h h -p 1 --tls"},
            {"redis://h:1?ssl_cert_reqs=CERT_REQUIRED", "-h h -p 1 --tls"},
            {"rediss://h:1?ssl_cert_reqs=none", "-h h -p 1 --tls --insecure"},
            {"rediss://h:1?skip_verify=false&ssl_ca_certs=%2Fca.pem", "-h h -p 1 --tls --cacert /ca.pem"},
            {"redis://h:1?family=0&socket_timeout=5&protocol=3", "-h h -p 1"},
            {"redis://h:1?username=app&password=p%40w", "-h h -p 1 --user app <p@w>"},
            {"redis://app:a?b=c@h:1", "-h h -p 1 --user app <a?b=c>"},
            {"\"redis://h:1/2\"", "-h h -p 1 -n 2"},
            {"'rediss://h:1'", "-h h -p 1 --tls"},
            {"tls://:pw@h:1", "-h h -p 1 --tls <pw>"},
            {"redis+socket:///run/r.sock?virtual_host=3", "-s /run/r.sock -n 3"},
            {"unix:/run/r.sock", "-s /run/r.sock"},
            {"redis+sentinel://:pw@a,b:2/shop/3", "-h a -p 26379 -n 3 --sentinel shop <pw>"},
            {"rediss-sentinel://pw@a:1,b:2/3#shop", "-h a -p 1 -n 3 --tls --sentinel shop <pw>"},
            {"sentinel://a:1/0?master_name=shop&sentinel_password=s", "-h a -p 1 --sentinel shop <s>"}};
        for (const auto& [url, meaning] : cases) {
            for (const char* lead : {"", "REDIS_URL=", "export REDIS_URL = ", "redis-cli -u "}) {
                const Login login = must(parseRedisUrl(lead + url));
                QCOMPARE(described(login.endpoint, givenSecretsOf(login)), meaning);
            }
            QCOMPARE(imported("REDIS_URL=" + url), meaning);
        }
        QVERIFY(must(parseRedisUrl("redis-cli --tls -u redis://h:1")).endpoint.tls);
        QCOMPARE(
            imported(
                "[{\"name\": \"A\", \"host\": \"rediss://:pw@h:1?db=2\", \"port\": 6379, \"auth\": \"\"}]"),
            "-h h -p 1 -n 2 --tls <pw>");
    }

    void anOptionIsNeverDropped()
    {
        const Cases cases{
            {"redis://:hunter2@h?ssl_min_version=hunter2", "option ssl_min_version is not known"},
            {"redis://h?select=2", "option select is not known"},
            {"redis://h?ssl=hunter2", "option ssl is neither true nor false"},
            {"redis://h?db=x", "option db is not a number"},
            {"redis://h/1?db=2", "option db contradicts"},
            {"rediss://h?ssl=false", "option ssl contradicts"},
            {"redis://h?hunter2", "not a list of name=value"},
            {"redis://h?password=a@hunter2", "an @ after a ?"},
            {"sentinel://a:1/0;sentinel://b:1/0", "name for the primary is missing"}};
        for (const auto& [url, words] : cases) {
            const QString message = errorOf(parseRedisUrl(url)).message();
            VERIFY_CONTAINS(message, words);
            QVERIFY2(!message.contains("hunter2"), url);
            VERIFY_CONTAINS(imported("REDIS_URL=" + url), words);
        }
    }

    void variablesCompleteTheAddress()
    {
        const Cases cases{
            {"REDIS_URL=redis://h:1\nREDIS_TLS=true\nREDIS_DB=3\nREDIS_PASSWORD=pw",
             "-h h -p 1 -n 3 --tls <pw>"},
            {"REDIS_CLIENT=phpredis\nREDIS_HOST=h\nREDIS_PASSWORD=null\nREDIS_PORT=6380\nREDIS_CACHE_DB=1",
             "-h h -p 6380"},
            {"REDIS_URL=\nREDIS_HOST=tls://h\nREDIS_PORT=1\nREDIS_PASSWORD= # none", "-h h -p 1 --tls"},
            {"REDISHOST=h\nREDISPORT=1\nREDISUSER=app\nREDISPASSWORD=pw", "-h h -p 1 --user app <pw>"},
            {"redis_host: h:1\nredis_use_ssl: yes", "-h h -p 1 --tls"},
            {"REDIS_HOST=/run/r.sock\nREDIS_PORT=0", "-s /run/r.sock"},
            {"REDIS_HOST=h\nREDIS_SCHEME=tls\nREDIS_TLS_CA_FILE=tls/ca.pem",
             "-h h -p 6379 --tls --cacert /srv/shop/tls/ca.pem"},
            {"REDIS_HOST=h\nREDIS_TLS=false\nREDIS_TLS_REJECT_UNAUTHORIZED=false", "-h h -p 6379"},
            {"REDIS_HOST=h\nREDIS_SENTINEL_MASTER=shop", "-h h -p 26379 --sentinel shop"},
            {"REDIS_URL=redis://h:1\nREDIS_TLS_URL=rediss://h:2", "-h h -p 2 --tls | -h h -p 1"}};
        for (const auto& [file, meaning] : cases) {
            QCOMPARE(imported(file), meaning);
        }
        QCOMPARE(connectionsIn("REDIS_URL=redis://h/1\nREDIS_DB=2").first().notes,
                 QStringList{"REDIS_DB was not used, because it conflicts with the URL."});
    }

    void aFileNeverGivesAWeakerConnection()
    {
        const Cases cases{{"REDIS_URL=rediss://h:1\nREDIS_TLS=false", "-h h -p 1 --tls"},
                          {"REDIS_URL=redis://h:1?ssl=false\nREDIS_SSL=1", "-h h -p 1 --tls"},
                          {"REDIS_HOST=h\nREDIS_SSL=false\nREDIS_TLS=true", "-h h -p 6379 --tls"},
                          {"REDIS_TLS=true\nBROKER_URL=redis://:pw@h:1", "-h h -p 1 --tls <pw>"},
                          {"REDIS_HOST=h\nREDIS_TLS=true\nA_URL=redis://${REDIS_HOST}/1\nB_URL=redis://other",
                           "-h h -p 6379 -n 1 --tls | -h other -p 6379 | -h h -p 6379 --tls"}};
        for (const auto& [file, meaning] : cases) {
            QCOMPARE(imported(file), meaning);
        }
        const Cases refused{{"REDIS_TLS=${FROM_THE_VAULT}", "REDIS_TLS refers to a variable"},
                            {"REDIS_TLS=maybe", "REDIS_TLS is neither true nor false."},
                            {"REDIS_DB=cache", "REDIS_DB is not a number."},
                            {"REDIS_TLS_KEY=\"-----BEGIN PRIVATE KEY-----\nAA==\n\"", "instead of a file"},
                            {"REDIS_TRANSIT_ENCRYPTION=true", "REDIS_TRANSIT_ENCRYPTION is not known"},
                            {"REDIS_SSH_HOST=bastion", "REDIS_SSH_HOST is not known"}};
        for (const auto& [line, words] : refused) {
            const QList<ImportedConnection> read = connectionsIn("REDIS_URL=redis://:pw@h\n" + line);
            QCOMPARE(read.size(), 1);
            VERIFY_CONTAINS(read.first().skipReason.value_or("imported"), words);
        }
    }
};

SCORELINE_TEST(ConnectionTextTest);

} // namespace scoreline

#include "connection_text_test.moc"
