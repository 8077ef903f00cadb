#include "models/base/values/score.h"
#include "models/keys/import_export/member_lines.h"
#include "tests/support/checks.h"
#include "tests/support/whole_file.h"

#include <QStringEncoder>
#include <rapidcheck.h>

#include <bit>
#include <cmath>

namespace scoreline {
namespace {

Result<WholeFile> readContent(const QByteArray& content, Unit unit = Unit::Seconds)
{
    const QTemporaryDir folder;
    return readWholeFile(writeFile(folder.filePath("members"), content), ScoreCodec(unit));
}

/// `a=1 b=2`, or the error's message.
QString summaryOf(const QByteArray& content)
{
    const Result<WholeFile> file = readContent(content);
    if (!file) {
        return file.error().message();
    }
    QByteArrayList pairs;
    for (const Member& member : file->members) {
        pairs.append(member.name + '=' + scoreText(member.score));
    }
    return QString::fromUtf8(pairs.join(' '));
}

void addCase(const QByteArray& content, const char* expected)
{
    QTest::newRow(content.toPercentEncoding(" ,;:/")) << content << QString(expected);
}

QList<Member> anyMembers()
{
    const auto piece = rc::gen::oneOf(
        rc::gen::map(rc::gen::arbitrary<char>(), [](char byte) { return std::string(1, byte); }),
        rc::gen::element<std::string>("=", "+", "-", "@", "'", "\"", ",", ";", " ", "\t", "\r", "\n", "\\",
                                      "x41", "0", "7", "é", "😀", "\xef\xbb\xbf", "\xc2\xa0", "\xe2\x80\xa8"));
    QMap<QByteArray, double> scores;
    for (int count = *rc::gen::inRange(0, 30); count > 0; --count) {
        QByteArray name;
        for (int length = *rc::gen::inRange(0, 6); length > 0; --length) {
            name += QByteArray::fromStdString(*piece);
        }
        const auto bits =
            std::bit_cast<double>(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<qint64>()));
        const auto whole = static_cast<double>(*rc::gen::arbitrary<qint64>());
        scores[name] = *rc::gen::element(std::isnan(bits) ? 0 : bits, whole, whole * 64, whole / 1000, 1.234,
                                         1e21, infiniteScore, -infiniteScore);
    }
    QList<Member> members;
    for (const auto& [name, score] : scores.asKeyValueRange()) {
        members.append({name, score});
    }
    return members;
}

} // namespace

class MemberFileTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("TZ", "Europe/Berlin");
        if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
            qputenv("RC_PARAMS", "seed=6 max_success=300");
        }
    }

    void reads_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("expected");
        addCase("member,score\na,1.234\nb,-inf\n", "a=1.234 b=-inf");
        addCase("Our \"list\r\r Score |Note|MEMBER\r2|x|b\r||\r1|y|a", "b=2 a=1");
        addCase("\xef\xbb\xbfsep=;\r\nmember;score\r\na;1.234\r\nb;−2,5\r\n", "a=1234 b=-2.5");
        addCase("member\tscore\na\t1,234\nb\t1,234,567.5\nc\t1 000\nd\t1'000",
                "a=1234 b=1234567.5 c=1000 d=1000");
        addCase("member,score\ncaf\xe9 \x80\x9f,1\n", "café €Ÿ=1");
        addCase("member,score\n'a\\x41,1\n\" b\"\"\n\",2\n\"\",3\n c ,4", "'a\\x41=1  b\"\n=2 =3 c=4");
        addCase("member,score\na,1\na,1.0\nb,1.5e+21\nc,9007199254740992",
                "a=1 b=1.5e+21 c=9007199254740992");
        addCase("member,score,time\na,5,nonsense\nb,,2027-03-04T09:00:00.25Z", "a=5 b=1804150800.25");
        addCase("member,score,member_hex\n=1,1,0x3d31\n,2,41", "=1=1 A=2");
        addCase("member,time\na,03/04/2027\nb,25/12/2027", "a=1806703200 b=1829689200");
        addCase("member,time\na,03/04/2027\nb,12/25/2027", "a=1804114800 b=1829689200");
        addCase("{\"Member\":42,\"score\":1.7988E+12}\n\n{\"member\":\"b\",\"time\":\"2027-03-04\"}",
                "42=1798800000000 b=1804114800");
        addCase("{\"member\": \"a\", \"score\": -Infinity}\n", "a=-inf");
        for (const char* time :
             {"2027-03-04 14:00", "2027/03/04 2:00 PM", "4 Mar 2027 13:00 UTC", "4-Mar-27 14:00",
              "March 4, 2027 at 2pm", "Thursday, 4th March 2027 14:00", "04.03.2027 14:00:00",
              "Thu, 04 Mar 2027 08:00:00 -0500", "2027-03-04T18:30+05:30", "20270304T130000Z",
              "Thu Mar  4 14:00:00 CET 2027", "Thu Mar  4 14:00:00 2027"}) {
            addCase(QByteArray("member;time\na;") + time, "a=1804165200");
        }
    }

    void reads()
    {
        QFETCH(const QByteArray, content);
        QTEST(summaryOf(content), "expected");
    }

    void refuses_data()
    {
        QTest::addColumn<QByteArray>("content");
        QTest::addColumn<QString>("expected");
        addCase("member,time\na,03/04/2027", "Line 2: The date \"03/04/2027\" is ambiguous");
        addCase("member,time\na,2027-02-30", "Line 2: The time \"2027-02-30\" is not a date");
        addCase("member,time\na,2027-03-04 09:00 CST", "a zone that is unknown");
        addCase("member,time\na,2027-03-28 02:30", "a clock change skips it");
        addCase("member,time\na,2027-10-31 02:30", "a clock change repeats it");
        addCase("member,time\na,46450.5", "is only a number");
        addCase("member,score\n\"a\nb\",1\nc,1.7988E+12", "Line 4: The score \"1.7988E+12\" looks rounded");
        addCase("member;score\na;1,7988E+12", "looks rounded");
        addCase("member;score\na;1.234", "Line 2: The score \"1.234\" is ambiguous");
        addCase("member,score\na,\"1,234\"", "Line 2: The score \"1,234\" is ambiguous");
        addCase("member,score\na,1,5", "Line 2: \"5\" is beyond");
        addCase("member,score\na,9007199254740993", "Redis would store 9007199254740992.");
        addCase("{\"member\":\"a\",\"score\":9007199254740993}", "Redis would store 9007199254740992.");
        addCase("member,score\na,NaN", "Line 2: The score \"NaN\" is not a number");
        addCase("member,score\na,1\na,2", "Line 3: \"a\" has the score 2 here, and 1 on line 2.");
        addCase("member,score\n\"a,1\nb,2", "Line 2: The quote before");
        addCase("member,score\n,1", "Line 2: The member is missing.");
        addCase("member,score\na,", "Line 2: \"a\" has no score and no time.");
        addCase("member,score,member_hex\nb,1,0x61",
                "Line 2: The member is \"b\", but member_hex says \"a\".");
        addCase("member,score\né,1\n\xe9,2", "Line 3: This line is not UTF-8");
        addCase("member,score,Score\na,1,2", "Line 1: Two columns");
        addCase("[\n{}\n]", "a JSON array");
        addCase("a,1\nb,2", "No header was found");
        addCase("{\"member\":\"a\",\"score\":1}\n{\"member\":", "Line 2: ");
    }

    void refuses()
    {
        QFETCH(const QByteArray, content);
        QFETCH(const QString, expected);
        const Error error = errorOf(readContent(content));
        QCOMPARE(error.kind, ErrorKind::BadInput);
        VERIFY_CONTAINS(error.message(), expected);
    }

    void readsUtf16()
    {
        for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
            for (const auto flag : {QStringConverter::Flag::Default, QStringConverter::Flag::WriteBom}) {
                const QString text = "member\tscore\r\né😀\t1\r\n";
                QCOMPARE(summaryOf(QStringEncoder(encoding, flag)(text)), QString("é😀=1"));
            }
        }
    }

    void aSpreadsheetsTotalIsNoMember()
    {
        VERIFY_CONTAINS(summaryOf("member;score\na;1,5\nb;2\nGrand Total:;3,5\nc;1"),
                        "Line 4: \"Grand Total:\" is the sum of the rows above it");
        const QByteArray exported = csvHeader() + csvLine({"a", 1}, {}) + csvLine({"Total", 1}, {});
        QCOMPARE(summaryOf(exported), "a=1 Total=1");
        QCOMPARE(must(readContent(exported)).notes, QStringList());
    }

    void anOlderExportKeepsItsTotal()
    {
        const QByteArray header = "member,score,time,member_hex\n";
        QCOMPARE(summaryOf(header + "a,0,,\nsum,0,,\n"), "a=0 sum=0");
        const QByteArray exported = header + "a,1,,\nb,2,,\nTotal,3,,\n";
        QCOMPARE(summaryOf(exported), "a=1 b=2 Total=3");
        VERIFY_CONTAINS(must(readContent(exported)).notes.value(0),
                        "Line 4, \"Total\", was read as a member");
    }

    void aJsonFieldGivenTwiceIsRefused()
    {
        VERIFY_CONTAINS(summaryOf("{\"member\":\"a\",\"score\":1,\"score\":2}"),
                        "Line 1: The field \"score\"");
        QCOMPARE(summaryOf("{\"member\":\"score\",\"score\":1,\"more\":{\"score\":2}}"), "score=1");
    }

    void readingCanBeStopped()
    {
        const QTemporaryDir folder;
        std::stop_source stop;
        stop.request_stop();
        // The fault in each file is never reached.
        for (const char* content : {"member,score\n\"a,1", "{\"member\":"}) {
            const QString path = writeFile(folder.filePath("members"), content);
            QCOMPARE(errorOf(readWholeFile(path, {})).kind, ErrorKind::BadInput);
            QCOMPARE(errorOf(readWholeFile(path, {}, stop.get_token())).kind, ErrorKind::Stopped);
        }
    }

    void saysWhatItConcluded()
    {
        VERIFY_CONTAINS(must(readContent("member,score\na,1\nTotal,7\nb,2")).notes.value(0),
                        "Line 3, \"Total\", was read as a member");
        QCOMPARE(must(readContent("member,time\na,04.03.2027")).notes,
                 QStringList({"Dates were read with the day first.",
                              "Times without a zone were read as local time."}));
    }

    void refusesATimeForAPlainKey()
    {
        VERIFY_CONTAINS(errorOf(readContent("member,time\na,2027-03-04", Unit::Plain)).cause,
                        "plain numbers");
    }

    void noCellIsAFormula()
    {
        QCOMPARE(csvLine({"=1+1", -infiniteScore}, {}), "'=1+1,'-inf,,0x3d312b31\n");
        QCOMPARE(csvLine({"\t@", -5}, {}), "\\x09@,-5,,0x0940\n");
        QCOMPARE(csvLine({"a;=1", 1}, {}), "\"a;=1\",1,,\n");
        QCOMPARE(csvLine({"007", 1}, {}), "007,1,,0x303037\n");
    }

    void anyMembersComeBackExactly()
    {
        QVERIFY(rc::check([] {
            const QList<Member> members = anyMembers();
            QByteArray csv = csvHeader();
            QByteArray json;
            for (const Member& member : members) {
                csv += csvLine(member, {});
                json += jsonLine(member, {});
            }
            const bool csvIsExact = must(readContent(csv)).members == members;
            RC_ASSERT(csvIsExact);
            const bool jsonIsExact = must(readContent(json)).members == members;
            RC_ASSERT(jsonIsExact);
        }));
    }
};

SCORELINE_TEST(MemberFileTest);

} // namespace scoreline

#include "member_file_test.moc"
