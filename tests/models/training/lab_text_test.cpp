#include "models/training/labs/lab_answers.h"
#include "models/training/labs/lab_markup.h"
#include "models/training/labs/lab_values.h"
#include "tests/support/checks.h"
#include "tests/support/test_registry.h"

namespace scoreline {

using namespace training;

class LabTextTest : public QObject {
    Q_OBJECT

private slots:
    void answerIsUnderstoodAsTyped_data()
    {
        QTest::addColumn<QByteArray>("given");
        QTest::addColumn<QByteArray>("expected");
        QTest::addColumn<bool>("isSame");
        const auto add = [](const QByteArray& expected, bool isSame, const Names& answers) {
            for (const QByteArray& given : answers) {
                QTest::newRow(QByteArray(given + " for " + expected).constData())
                    << given << expected << isSame;
            }
        };
        add("3", true, {"three", " Three.", "3.0", "3 requests", "(integer) 3", "\"3\"", "it is 3!"});
        add("3", false, {"", "thirteen", "3 or 4", "not three", "-3", "minus three", "job:3", "33"});
        add("0", true, {"none", "zero"});
        add("-1", true, {"minus one", "−1", "(integer) -1"});
        add("160", true, {"160ms", "160 ms", "one hundred and sixty", "a hundred sixty"});
        add("2100", true, {"2,100", "2 100"});
        add("58", true, {"fifty-eight", "58s"});
        add("job:a job:b", true,
            {" Job:A,  job:b", "job:a and job:b", "1) \"job:a\" 2) \"job:b\"", "`job:a`; “job:b”."});
        add("Ada", true, {"it holds ada", "It's Ada."});
        add("job:a job:b", false, {"job:a", "job:b job:a", "job:a job:b job:c"});
    }

    void answerIsUnderstoodAsTyped()
    {
        QFETCH(QByteArray, given);
        QFETCH(QByteArray, expected);
        QTEST(isSameAnswer(given, expected), "isSame");
    }

    void orderMayBeFree()
    {
        QVERIFY(isSameAnswer("b, a", "a b", WordOrder::Any));
        QVERIFY(!isSameAnswer("a a", "a b", WordOrder::Any));
    }

    void markupHasCodeBoldAndWebLinks()
    {
        QVERIFY(
            parseMarkup("**A** `b**` [c](https://x.invalid/)") ==
            (QList<MarkupRun>{
                {"A", false, true}, {" "}, {"b**", true}, {" "}, {"c", false, false, "https://x.invalid/"}}));
        for (const char* text :
             {"<b>x</b>", "a * b ** c", "[x](file:///etc/passwd)", "key:* and other:*", "one ` tick"}) {
            QVERIFY2(parseMarkup(text) == QList<MarkupRun>{{text}}, text);
        }
    }

    void valuesNeverBecomeMarkup()
    {
        const QByteArray value = "` **b** [c](https://x.invalid/) `";
        const QList<MarkupRun> quoted = parseMarkup(valueMarkup(value));
        QVERIFY(quoted.size() == 1 && quoted.first().isCode);
        const QString plain = withoutMarkup(QString::fromUtf8(value));
        QVERIFY(parseMarkup(plain) == QList<MarkupRun>{{plain}});
    }

    void plannedCommandsHaveWordsForPlaceholders()
    {
        QCOMPARE(withPlaceholdersInWords("(${time-60s} ${time} ${time+1s} req:${i} ${first.token}"),
                 "(<60s ago> <now> <in 1s> req:<n> <first token>");
    }
};

SCORELINE_TEST(LabTextTest);

} // namespace scoreline

#include "lab_text_test.moc"
