#include "app/options/shared_options.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/keys/patterns/pattern_store.h"
#include "models/server/profiles/profile.h"
#include "tests/support/checks.h"

#include <QStringEncoder>

namespace scoreline {

using namespace app;

namespace {

using namespace std::chrono_literals;

const char* const teamPatterns = "{\"format\": 1, \"patterns\": [\n"
                                 "{\"key\": \"shop:ratelimit:*\", \"role\": \"window\", \"unit\": \"ms\", "
                                 "\"limit\": 5, \"window\": \"60s\"},\n"
                                 "{\"key\": \"shop:*\", \"unit\": \"s\", \"member\": \"c:*\", \"record\": "
                                 "\"shop:c:*\", \"max_members\": 200000}]}";

QByteArray fileWithPattern(const QByteArray& fields)
{
    return R"({"format": 1, "patterns": [{"key": "k"}, {)" + fields + "}]}";
}

void setMicroseconds(Pattern& pattern)
{
    pattern.unit = Unit::Microseconds;
}

} // namespace

class SettingsFilesTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QString path(const char* name) const { return m_folder->filePath(name); }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder.emplace(); }

    void aFieldGivenTwiceIsRefusedWithItsPlace()
    {
        const QByteArray twice =
            fileWithPattern("\"key\": \"unit\", \"unit\": \"s\",\r\n\"note\": \"\\\":\",\r\n"
                            "\"u\\u006eit\": \"ms\"");
        VERIFY_CONTAINS(errorOf(readJsonFile(writeFile(path("twice.json"), twice), patternFormat)).cause,
                        "twice.json, line 3: \"unit\" is given twice, first on line 1.");
        const QString profiles =
            writeFile(path("profiles.json"), "{\"format\":1,\"profiles\":[],\"profiles\":[]}");
        VERIFY_CONTAINS(errorOf(ProfileStore(profiles).load()).cause, "\"profiles\" is given twice");
    }

    void firstMatchingPatternWins()
    {
        PatternStore book(path("choices.json"));
        must(book.loadTeamFile(writeFile(path("team.json"), teamPatterns)));
        const Pattern window = book.lookUp("shop:ratelimit:7");
        QCOMPARE(window.role, Role::Window);
        QCOMPARE(window.limit, 5);
        QCOMPARE(window.window, Span(60s));
        QVERIFY(!window.records);
        QCOMPARE(book.lookUp("shop:expiry").records.value().recordOf("c:7").value().key, "shop:c:7");
        QVERIFY(!book.lookUp("other").unit);
    }

    void choiceBeatsOptionBeatsTeamFile()
    {
        PatternStore book(path("choices.json"));
        must(book.loadTeamFile(writeFile(path("team.json"), teamPatterns)));
        book.setOptions({.unit = Unit::Plain});
        QCOMPARE(book.lookUp("shop:a").unit, Unit::Plain);
        must(book.choose("shop:a", setMicroseconds));
        QCOMPARE(book.lookUp("shop:a").unit, Unit::Microseconds);

        PatternStore nextStart(path("choices.json"));
        must(nextStart.loadChoices());
        QCOMPARE(nextStart.lookUp("shop:a").unit, Unit::Microseconds);
    }

    void patternsSurviveSavingAndOtherEncodings()
    {
        QList<Pattern> patterns =
            must(readJsonFile(writeFile(path("team.json"), teamPatterns), patternFormat));
        const QByteArray utf16 = QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)
                                     .encode(QString(teamPatterns));
        QVERIFY(must(readJsonFile(writeFile(path("utf16.json"), utf16), patternFormat)) == patterns);
        QVERIFY(must(readJsonFile(writeFile(path("bom.json"), QByteArray("\xef\xbb\xbf") + teamPatterns),
                                  patternFormat)) == patterns);

        patterns.first().key = QByteArray("a\xfe\0\\*", 5);
        must(writeJsonFile(path("saved.json"), patternFormat, patterns));
        QVERIFY(must(readJsonFile(path("saved.json"), patternFormat)) == patterns);
    }

    void mistakesAreNamed_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("words");
        QTest::newRow("syntax") << QByteArray("{\n\"format\": 1,\n}") << "line 3: This is not valid JSON";
        QTest::newRow("no format") << QByteArray("[]") << "which format";
        QTest::newRow("no key") << fileWithPattern("") << "pattern 2, \"key\": It is missing.";
        QTest::newRow("misspelt") << fileWithPattern("\"key\": \"k\", \"unti\": \"s\"")
                                  << "\"unti\": There is no such field";
        QTest::newRow("unit") << fileWithPattern("\"key\": \"k\", \"unit\": \"days\"")
                              << "\"days\" is not a unit";
        QTest::newRow("limit") << fileWithPattern("\"key\": \"k\", \"limit\": 2.5") << "whole number";
        QTest::newRow("window") << fileWithPattern("\"key\": \"k\", \"window\": \"0s\"")
                                << "longer than zero";
        QTest::newRow("record") << fileWithPattern("\"key\": \"k\", \"record\": \"r\"") << "exactly one *";
    }

    void mistakesAreNamed()
    {
        QFETCH(QByteArray, content);
        QFETCH(QString, words);
        const Error error = errorOf(readJsonFile(writeFile(path("bad.json"), content), patternFormat));
        VERIFY_CONTAINS(error.message(), "bad.json");
        VERIFY_CONTAINS(error.message(), words);
    }

    void unreadableFilesAreNeverReplaced()
    {
        for (const QByteArray content :
             {"{\"format\": 3, \"patterns\": [], \"profiles\": []}", "{\"format\": 1"}) {
            const QString file = writeFile(path("settings.json"), content);
            PatternStore book(file);
            QVERIFY(!book.choose("k", setMicroseconds));
            QCOMPARE(book.lookUp("k").unit, Unit::Microseconds);
            QVERIFY(!ProfileStore(file).save(Profile::forCourse()));
            QVERIFY(!ProfileStore(file).remove("any"));
            QCOMPARE(contentOf(file), content);
        }
    }

    void profilesAreSavedRenamedAndRemoved()
    {
        const ProfileStore store(path("new-folder/profiles.json"));
        Profile profile = Profile::forCourse();
        QVERIFY(profile.policy.readOnly);
        must(store.save(profile));
        VERIFY_CONTAINS(errorOf(store.save(Profile::forCourse())).cause, "already a profile named");

        profile.name = "Renamed";
        must(store.save(profile));
        must(store.setLastUsed(profile.id));
        QVERIFY(must(store.load()).profiles == QList<Profile>{profile});
        QCOMPARE(must(store.load()).lastUsedId, profile.id);
        must(store.remove(profile.id));
        QVERIFY(must(store.load()).profiles.isEmpty());
    }

    void profileOptionBringsTheSavedPolicy()
    {
        must(ProfileStore().save(Profile::forCourse()));
        Arguments arguments;
        arguments.set("--profile", {"AtlasMart course"});
        const ConnectionChoice choice = must(chooseConnection(arguments));
        QVERIFY(choice.profile.policy.readOnly);
        QCOMPARE(choice.profile.policy.scope, (Names{"atlasmart:ch06:*", "ratelimit:*"}));
        QVERIFY(!choice.secrets.contains(Secret::Password));

        arguments.set("--profile", {"Another"});
        VERIFY_CONTAINS(errorOf(chooseConnection(arguments)).cause, "no profile named");
        arguments.set("-p", {"7000"});
        VERIFY_CONTAINS(errorOf(chooseConnection(arguments)).cause, "both given");
    }

    void damagedScopeDoesNotMeanEveryKey()
    {
        const ProfileStore store(path("profiles.json"));
        must(store.save(Profile::forCourse()));
        writeFile(path("profiles.json"), contentOf(path("profiles.json")).replace("scope", "scop"));
        VERIFY_CONTAINS(errorOf(store.load()).cause, "profile 1");
    }
};

SCORELINE_TEST(SettingsFilesTest);

} // namespace scoreline

#include "settings_files_test.moc"
