#include "models/base/store/json_file.h"
#include "models/server/connection_import/connection_import.h"
#include "models/server/profiles/endpoint_text.h"
#include "tests/support/checks.h"
#include "tests/support/properties.h"
#include "tests/support/test_paths.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QStringEncoder>

#include <rapidcheck.h>

namespace scoreline {
namespace {

QByteArray sample(const QString& name)
{
    return contentOf(sourcePath("tests/fixtures/connections/" + name));
}

/// "name|colour|options|password,Sentinel password", or the name and the obstacle.
QStringList described(const QByteArray& content)
{
    QStringList lines;
    for (const ImportedConnection& each : must(parseConnectionFile(content, "shop")).candidates) {
        const QStringList parts{colourId(each.profile.colour), optionsFor(each.profile.endpoint).join(u' '),
                                each.secrets.value(Secret::Password) + ',' +
                                    each.secrets.value(Secret::SentinelPassword)};
        lines.append(each.profile.name + u'|' + each.skipReason.value_or(parts.join(u'|')));
    }
    return lines;
}

QString notesOf(const QByteArray& content, qsizetype index)
{
    return must(parseConnectionFile(content, "shop")).candidates.at(index).notes.join(u' ');
}

QString anyText()
{
    return u'/' + QString::fromLatin1(QByteArray::fromStdString(*rc::gen::arbitrary<std::string>())) + u'.';
}

Profile anyProfile()
{
    Profile profile{.id = "id", .name = anyText(), .colour = static_cast<ProfileColour>(anyBetween(0, 7))};
    profile.policy.scope = {QByteArray::fromStdString(*rc::gen::arbitrary<std::string>())};
    Endpoint& endpoint = profile.endpoint;
    endpoint = {.host = "::1", .port = static_cast<int>(anyBetween(0, 65535)) + 1, .user = anyText()};
    if (anyBetween(0, 2) == 0) {
        endpoint.tls = {anyText(), anyText(), anyText(), anyText(), anyBetween(0, 2) == 0};
    }
    if (anyBetween(0, 2) == 0) {
        endpoint.sentinel = {anyText(), anyText()};
        endpoint.sshDestination = "ann@bastion";
        endpoint.addressMap = {{{"::2", 7000}, {"localhost", 7001}}, {{"10.0.0.1"}, {"::1"}}};
    } else if (!endpoint.tls && anyBetween(0, 2) == 0) {
        endpoint.socketPath = anyText();
    }
    for (const Secret secret : allSecrets) {
        profile.updateNeededSecrets({{secret, QByteArray(anyBetween(0, 2), 'x')}});
    }
    return profile;
}

/// As the first release wrote it.
const char* const releasedFile = R"({"format": 1, "last_used": "a1", "profiles": [{"allow_writes": true,
"database": 2, "has_password": true, "host": "db.example.test", "id": "a1", "name": "Shop", "port": 6390,
"scope": ["shop:*"], "user": "app"}]})";

} // namespace

class ConnectionImportTest : public QObject {
    Q_OBJECT

    [[nodiscard]] QString path(const char* name) const { return m_folder->filePath(name); }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void initTestCase()
    {
        if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
            qputenv("RC_PARAMS", "seed=9 max_success=200");
        }
    }

    void init() { m_folder.emplace(); }

    void releasedProfilesAreSavedInTheCurrentFormat()
    {
        const ProfileStore store(writeFile(path("profiles.json"), releasedFile));
        const Profile shop{
            "a1", "Shop", {"db.example.test", 6390, 2, "app"}, {false, {"shop:*"}}, {Secret::Password}};
        QVERIFY(must(store.load()).profiles == QList<Profile>{shop});
        must(store.save(shop));
        QCOMPARE(QJsonDocument::fromJson(contentOf(path("profiles.json"))),
                 QJsonDocument::fromJson(QByteArray(releasedFile).replace("\"format\": 1", "\"format\": 2")));
    }

    void damagedTlsDoesNotMeanPlain()
    {
        for (const QByteArray field :
             {R"("tls": true)", R"("tsl": {})", R"("tls": {"verify": "yes"})", R"("ssh": 1)"}) {
            writeFile(path("profiles.json"), QByteArray(releasedFile)
                                                 .replace("\"format\": 1", "\"format\": 2")
                                                 .replace("\"user\"", field + ", \"user\""));
            VERIFY_CONTAINS(errorOf(ProfileStore(path("profiles.json")).load()).cause, "profile 1");
        }
    }

    void aSavedSecretGoesNowhereElse()
    {
        const Endpoint saved{.tls = TlsSettings()};
        for (const Endpoint& moved :
             QList<Endpoint>{{},
                             {.host = "other", .tls = TlsSettings()},
                             {.port = 7000, .tls = TlsSettings()},
                             {.tls = TlsSettings{.verifies = false}},
                             {.tls = TlsSettings{.caFile = "/other"}},
                             {.tls = TlsSettings(), .sshDestination = "other"},
                             {.tls = TlsSettings(), .sentinel = SentinelSettings{"shop"}},
                             {.tls = TlsSettings(), .addressMap = {{{"a"}, {"b"}}}}}) {
            QVERIFY(!maySend(Secret::Password, saved, moved));
            QVERIFY(!maySend(Secret::SentinelPassword, saved, moved));
        }
        QVERIFY(maySend(Secret::Password, Endpoint(), saved));
        QVERIFY(maySend(Secret::Password, saved, {.database = 3, .tls = TlsSettings()}));
    }

    void readsRedisInsight()
    {
        const QByteArray content = sample("insight.json");
        const ImportedConnection orders = must(parseConnectionFile(content, {})).candidates.first();
        const TlsSettings tls = orders.profile.endpoint.tls.value();
        QCOMPARE(orders.certificates[tls.certificateFile],
                 "-----BEGIN CERTIFICATE-----\nTUU=\n-----END CERTIFICATE-----\n");
        QCOMPARE(
            described(content),
            QStringList(
                {"Orders|none|-h orders.example.test -p 6380 -n 2 --user app --tls --cacert " + tls.caFile +
                     " --cert " + tls.certificateFile + " --sni redis.example.test|secret-of-orders,",
                 "Küche|none|-h 10.0.0.9 -p 26379 --user app --ssh ssh://ann@bastion.example.test:2222 "
                 "--sentinel shop --sentinel-user watcher|secret-of-the-primary,secret-of-the-sentinel",
                 "Broken|The port is out of range."}));
        VERIFY_CONTAINS(notesOf(content, 0), "private key is not imported");
        VERIFY_CONTAINS(notesOf(content, 1), "SSH key in the file is not imported");
    }

    void readsAnotherRedisDesktopManager()
    {
        const QByteArray content = sample("another.json").toBase64();
        QCOMPARE(described(content),
                 QStringList(
                     {"Cache|red|-h cache.example.test -p 6381 --tls --cert /nowhere/me.crt --key "
                      "/nowhere/me.key|secret-of-cache,",
                      "Queue|none|-h 10.0.0.9 -p 26379 --user app --ssh ann@bastion.example.test --sentinel "
                      "shop|secret-of-the-primary,secret-of-the-sentinel"}));
        VERIFY_CONTAINS(notesOf(content, 0), "will be now. /nowhere/me.crt is not on this machine.");
        VERIFY_CONTAINS(notesOf(content, 1), "SSH password is not imported");
        const QJsonDocument bareList(
            QJsonDocument::fromJson(sample("another.json"))["connections"].toArray());
        QCOMPARE(described(bareList.toJson(QJsonDocument::Compact).toBase64()), described(content));
    }

    void readsTinyRdm()
    {
        QCOMPARE(
            described(sample("tiny.zip")),
            QStringList(
                {"Local|green|-s /run/redis/shop.sock -n 3|007,",
                 "Sessions|purple|-h 10.0.0.9 -p 26379 --user app --tls --sni redis.example.test --insecure "
                 "--ssh "
                 "ann@bastion.example.test --sentinel shop|secret-of-the-primary,secret-of-the-sentinel"}));
        QCOMPARE(described(sample("tiny.yaml")), described(sample("tiny.zip")));
        QCOMPARE(described(sample("tiny.yaml").replace("unix", "UNIX")).first(),
                 "Local|Its network is neither tcp nor unix.");
        for (const char* loss : {"/home/ann/.ssh/work is not imported", "proxy", "verification is off"}) {
            VERIFY_CONTAINS(notesOf(sample("tiny.zip"), 1), loss);
        }
    }

    void readsRespApp()
    {
        QCOMPARE(
            described(sample("resp.json")),
            QStringList(
                {"Old|none|-h old.example.test -p 6390|,",
                 "Jobs|blue|-h jobs.example.test -p 6380 --user app --tls --cacert /nowhere/ca.crt --ssh "
                 "ssh://ann@[2001:db8::1]:2222|secret-of-jobs,"}));
    }

    void readsAnEnvFileAsWindowsSavesItToo()
    {
        const QStringList expected{
            "shop BROKER_URL|none|-h queue.example.test -p 6390 -n 2 --tls|,",
            "shop OTHER_URL|It refers to a variable that the file does not set above it.",
            "shop REDIS_URL|none|-h cache.example.test -p 6380 -n 1 --user app --tls|secret-of env,"};
        QCOMPARE(described(sample("shop.env")), expected);
        QCOMPARE(described(QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)
                               .encode(QString(sample("shop.env").replace("\n", "\r\n")))),
                 expected);
        QCOMPARE(described("REDIS_URL=redis://:pa$word#1@h:1"),
                 QStringList{"shop REDIS_URL|none|-h h -p 1|pa$word#1,"});
    }

    void aUrlTakesTheLoginThatStandsBesideIt()
    {
        const QByteArray apart =
            "BROKER_URL=redis://b:2\nREDIS_URL=redis://h:1\nREDIS_USERNAME=app\nREDIS_PASSWORD='p w'";
        QCOMPARE(described(apart), (QStringList{"shop BROKER_URL|none|-h b -p 2|,",
                                                "shop REDIS_URL|none|-h h -p 1 --user app|p w,"}));
        VERIFY_CONTAINS(notesOf(apart, 0), "REDIS_PASSWORD was not used");
        QCOMPARE(notesOf(apart, 1), "The password was taken from REDIS_PASSWORD.");

        const QByteArray twice = "REDIS_URL=redis://:own@h:1\nREDIS_PASSWORD=other";
        QCOMPARE(described(twice), QStringList{"shop REDIS_URL|none|-h h -p 1|own,"});
        VERIFY_CONTAINS(notesOf(twice, 0), "a password of its own");

        const QByteArray elsewhere = "REDIS_URL=redis://h:1\nREDIS_PASSWORD=${VAULT}";
        VERIFY_CONTAINS(notesOf(elsewhere, 0), "REDIS_PASSWORD could not be read");
        QVERIFY(must(parseConnectionFile(elsewhere, {}))
                    .candidates.at(0)
                    .profile.needs.contains(Secret::Password));
        QCOMPARE(notesOf("REDIS_URL=redis://h:1\nREDIS_PASSWORD=null", 0), "");
    }

    void refusesWhatIsTooLargeOrUnknown()
    {
        QByteArray bomb = "- name: &a0 [x, x, x, x, x, x, x, x, x]\n";
        for (int level = 1; level < 12; ++level) {
            bomb += "- &a" + QByteArray::number(level) + " [" +
                    ("*a" + QByteArray::number(level - 1) + ", ").repeated(9) + "x]\n";
        }
        const QList<std::pair<QByteArray, QString>> cases{
            {QByteArray(maxJsonFileBytes + 1, ' '), "over the limit"},
            {sample("oversized.zip"), "over the limit"},
            {sample("tiny.zip").left(100), "damaged"},
            {'[' + QByteArray(R"({"host":"h","auth":""},)").repeated(1000) + "{}]", "more than 1,000"},
            {bomb, "expands too far"},
            {"- name: &a [*a]", "nested too deeply"},
            {"- name: " + QByteArray(100'000, '['), "not valid YAML"},
            {QByteArray(100'000, '['), "not valid JSON"},
            {R"({"format": 3, "profiles": []})", "format"},
            {"[1, 2]", "no connections"},
            {"", "no connections"}};
        for (const auto& [content, words] : cases) {
            VERIFY_CONTAINS(errorOf(parseConnectionFile(content, {})).cause, words);
        }
    }

    void anyProfileSurvivesSavingAndExporting()
    {
        const ProfileStore store(path("profiles.json"));
        QVERIFY(rc::check([&] {
            Profile profile = anyProfile();
            must(store.save(profile));
            RC_ASSERT(bool(must(store.load()).profiles == QList<Profile>{profile}));
            const Profile back =
                must(parseConnectionFile(exportText({profile}), {})).candidates.at(0).profile;
            RC_ASSERT(bool(std::exchange(profile.id, back.id) != back.id));
            RC_ASSERT(bool(back == profile));
        }));
    }

    void aDamagedFileGivesSoundProfilesOrAnError()
    {
        const QList<QByteArray> samples{sample("insight.json"),
                                        sample("another.json").toBase64(),
                                        sample("tiny.zip"),
                                        sample("tiny.yaml"),
                                        sample("resp.json"),
                                        sample("shop.env"),
                                        releasedFile};
        QVERIFY(rc::check([&] {
            for (QByteArray content : samples) {
                for (qsizetype edits = anyBetween(0, 3); edits >= 0; --edits) {
                    content.replace(anyBetween(0, content.size()), anyBetween(0, 4),
                                    QByteArray(anyBetween(0, 2), *rc::gen::arbitrary<char>()));
                }
                const Result<ConnectionFile> file = parseConnectionFile(content, "shop");
                RC_ASSERT(bool(file || !file.error().message().contains("secret-of")));
                for (const ImportedConnection& each : importable(file.value_or(ConnectionFile()))) {
                    RC_ASSERT(bool(each.profile.policy.readOnly && each.profile.endpoint.validate()));
                    RC_ASSERT(
                        bool(!each.profile.name.isEmpty() && !each.notes.join(u' ').contains("secret-of")));
                }
            }
        }));
    }
};

SCORELINE_TEST(ConnectionImportTest);

} // namespace scoreline

#include "connection_import_test.moc"
