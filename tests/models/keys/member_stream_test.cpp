#include "tests/support/checks.h"
#include "tests/support/whole_file.h"

#include <QStringEncoder>

namespace scoreline {

/// What a file means does not depend on where its pieces end, or on how far apart two rows are.
class MemberStreamTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_folder;

    Result<WholeFile> read(const QByteArray& content)
    {
        return readWholeFile(writeFile(m_folder.filePath("members"), content), ScoreCodec(Unit::Seconds));
    }

    /// Lines 2 to 5,001, of 1.5 MB.
    static QByteArray manyRows()
    {
        QByteArray rows;
        for (int number = 1; number <= 5000; ++number) {
            rows += QByteArray::number(number) + QByteArray(300, 'x') + ";1\n";
        }
        return rows;
    }

private slots:
    void initTestCase() { qputenv("TZ", "Europe/Berlin"); }

    void aPieceMayEndAnywhere()
    {
        const QString header = "member,score\r\n";
        for (const auto encoding : {QStringConverter::Utf8, QStringConverter::Utf16LE}) {
            const qsizetype piece = encoding == QStringConverter::Utf8 ? 262'144 : 131'072;
            for (qsizetype before = 0; before < 24; ++before) {
                const QString name = QString(piece - header.size() - before, u'x') + "😀é\"\r\n\r€";
                const QString text = header + u'"' + QString(name).replace("\"", "\"\"") + "\",1\r\nb,2\r\n";
                const QList<Member> expected{{name.toUtf8(), 1}, {"b", 2}};
                QVERIFY(must(read(QStringEncoder(encoding)(text))).members == expected);
            }
        }
    }

    void aLongLineOfWideCharactersStaysUtf8()
    {
        for (const QByteArray start : {"", "a", "ab", "abc"}) {
            const QByteArray name = start + QByteArray("😀").repeated(200'000);
            QVERIFY(must(read("member,score\n" + name + ",1")).members.first().name == name);
        }
    }

    void aZeroByteIsPartOfItsMember()
    {
        const QByteArray name = "order" + QByteArray(2, 0) + "17" + QByteArray(1, 0);
        QCOMPARE(must(read("member,score\n" + name + ",1\n\"" + name + "x\",2")).members,
                 (QList<Member>{{name, 1}, {name + 'x', 2}}));
    }

    void halfAUtf16CharacterIsRefused()
    {
        const QByteArray text = QStringEncoder(QStringConverter::Utf16LE)(QString("score,member\n1,😀"));
        for (const int missing : {1, 2}) {
            VERIFY_CONTAINS(errorOf(read(text.chopped(missing))).cause, "damaged or cut off");
        }
    }

    void theLastRowCountsForTheFirst()
    {
        const QByteArray header = "member;score\n";
        QCOMPARE(must(read(header + "a;1.234\n" + manyRows() + "z;2,5\n")).members.first().score, 1234);
        VERIFY_CONTAINS(errorOf(read(header + manyRows() + '7' + QByteArray(300, 'x') + ";2\n")).cause,
                        "has the score 2 here, and 1 on line 8.");
        QCOMPARE(must(read(header + manyRows() + manyRows())).notes,
                 QStringList{"5,000 duplicate rows were skipped."});
        QCOMPARE(must(read(header + manyRows() + "caf\xe9;2\n")).members.last().name, "café");
        VERIFY_CONTAINS(errorOf(read(header + "\xe9;1\n" + manyRows() + "é;2\n")).cause,
                        "Line 2: This line is not UTF-8, though others are.");
    }

    void aQuoteThatIsNeverClosedDoesNotSwallowTheFile()
    {
        VERIFY_CONTAINS(errorOf(read("member;score\n\"a;1\n" + manyRows().repeated(12) + "\";1\n")).cause,
                        "Line 2: The quote before");
    }

    void aTimeMustAgreeWithItsScore_data()
    {
        QTest::addColumn<QByteArray>("cells");
        QTest::addColumn<bool>("agrees");
        for (const char* cells :
             {"1804150830250;2027-03-04T09:00:30.250Z;", "1804150830.2504;2027-03-04T09:00:30.250Z;",
              "1804150830249999872;2027-03-04T09:00:30.250Z;", "-1804150830;2027-03-04T09:00:30.000Z;",
              "1804150830250;2027-03-04 09:00:30;", "1804150830250;04.03.2027 10:00;",
              "1804150830250;3/4/2027 9:00 AM;", "1804150830250;2027-03-04;", "1804150830250;1804150830250;",
              "5;1970-01-01T00:00:05.000Z;", "7;;"}) {
            QTest::newRow(cells) << QByteArray(cells) << true;
        }
        for (const char* cells :
             {"1804150830250;2027-03-04T09:00:30.251Z;", "1804150830250;2027-03-04T09:00:00.000Z;",
              "1804150830250;2027-03-04 11:00;", "1804150830250;2027-03-05;", "1804150830250;tomorrow;",
              "0;2027-03-04T09:00:30.250Z;", "inf;2027-03-04;"}) {
            QTest::newRow(cells) << QByteArray(cells) << false;
        }
    }

    void aTimeMustAgreeWithItsScore()
    {
        QFETCH(const QByteArray, cells);
        const Result<WholeFile> file = read("member;score;time;member_hex\na;" + cells);
        QTEST(file.has_value(), "agrees");
        QVERIFY(file || file.error().cause.contains("disagree"));
    }

    void aTimeBesidePointsIsAnotherColumn()
    {
        QCOMPARE(must(read("member,score,time\nann,120,2027-03-04\n")).members.first().score, 120);
    }
};

SCORELINE_TEST(MemberStreamTest);

} // namespace scoreline

#include "member_stream_test.moc"
