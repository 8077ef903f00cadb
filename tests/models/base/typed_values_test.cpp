#include "models/base/values/number_parsing.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/reconcile/field_score.h"
#include "models/queues/jobs/queue_settings.h"
#include "tests/support/checks.h"

#include <ctime>

namespace scoreline {

using namespace queues;
using namespace indexes;

namespace {

using namespace std::chrono_literals;

Instant instantOf(const Result<Moment>& moment)
{
    return std::get<Instant>(must(moment));
}

QString utcOf(const QString& typed)
{
    return isoText(instantOf(parseMoment(typed)));
}

QString endOf(const QString& typed)
{
    return isoText(instantOf(parseRangeEnd(typed)) + 1us) + " - 1us";
}

} // namespace

class TypedValuesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        qputenv("TZ", "Europe/Berlin");
        tzset();
    }

    void durationsAreReadInWordsAndCapitals()
    {
        const QList<std::pair<const char*, Duration>> cases{
            {"1 day", 24h},   {"5 minutes", 5min}, {"1H", 1h},
            {"1H30M", 90min}, {"2 Weeks", 336h},   {"1 hour and 30 mins", 90min},
            {"1d, 2h", 26h},  {".5 sec", 500ms},   {"10,000 ms", 10s},
            {"250µs", 250us}, {"5min", 5min},      {"1\u00a0hr", 1h}};
        for (const auto& [text, length] : cases) {
            QCOMPARE(must(parseDuration(text)), length);
        }
    }

    void datesAreReadAsPeopleWriteThem()
    {
        for (const char* text : {"1 Jan 2027", "January 1st, 2027", "1.1.2027", "2027/01/01", "01/01/2027"}) {
            QCOMPARE(utcOf(text), "2026-12-31T23:00:00.000Z");
        }
        QCOMPARE(utcOf("13/04/2027 9:30 pm UTC"), "2027-04-13T21:30:00.000Z");
        QCOMPARE(utcOf("04/13/2027"), "2027-04-12T22:00:00.000Z");
        QCOMPARE(must(parseMoment("5 minutes ago")), Moment(FromNow{-5min}));
        QCOMPARE(must(parseMoment("in 2 days")), Moment(FromNow{48h}));
        QCOMPARE(must(parseMoment("Now - 1 day")), Moment(FromNow{-24h}));
        QCOMPARE(must(parseMoment("20270101")), Moment(RawScore{20270101}));
        QCOMPARE(must(parseMoment("1,797,757,205")), Moment(RawScore{1797757205}));
    }

    void daysHaveNames()
    {
        const QDate before = QDate::currentDate();
        const QStringList read{utcOf("today"), utcOf("Yesterday"), utcOf("tomorrow 9:00")};
        if (QDate::currentDate() != before) {
            QSKIP("Midnight has just passed.");
        }
        const auto utc = [](const QDateTime& local) { return local.toUTC().toString(Qt::ISODateWithMs); };
        QCOMPARE(read, (QStringList{utc(before.startOfDay()), utc(before.addDays(-1).startOfDay()),
                                    utc(QDateTime(before.addDays(1), QTime(9, 0)))}));
    }

    void aRangeEndsWithItsLastDay()
    {
        QCOMPARE(endOf("2026-12-31"), "2026-12-31T23:00:00.000Z - 1us");
        QCOMPARE(endOf("31 Dec 2026"), "2026-12-31T23:00:00.000Z - 1us");
        QCOMPARE(endOf("2026-12-31Z"), "2027-01-01T00:00:00.000Z - 1us");
        // The clocks go back, so this day has 25 hours.
        QCOMPARE(instantOf(parseRangeEnd("2026-10-25")) - instantOf(parseMoment("2026-10-25")), 25h - 1us);
        for (const char* exact : {"2026-12-31T00:00", "31 Dec 2026 12 am", "now", "100"}) {
            QCOMPARE(must(parseRangeEnd(exact)), must(parseMoment(exact)));
        }
    }

    void countsMayBeGrouped()
    {
        for (const char* text : {"10000", "10,000", " 10 000", "10_000", "10'000"}) {
            QCOMPARE(must(parseInteger(text)), 10000);
        }
        QCOMPARE(must(parseInteger("1,250")), 1250);
        QCOMPARE(must(queueSettings().first().parse("10,000")), 10000);
        for (const char* text : {"", "1.5", "1,00,0", "ten", "99999999999999999999"}) {
            VERIFY_CONTAINS(errorOf(parseInteger(text)).cause, "is not a whole number");
        }
    }

    void anAmbiguityIsNamed()
    {
        QCOMPARE(errorOf(parseMoment("03/04/2027")).message(),
                 "\"03/04/2027\" is ambiguous: the day or the month could come first. Write 2027-04-03 or "
                 "2027-03-04.");
        VERIFY_CONTAINS(errorOf(parseMoment("27-01-02")).cause, "which number is the year");
        VERIFY_CONTAINS(errorOf(parseDuration("1M")).cause, "minutes or months");
        VERIFY_CONTAINS(errorOf(parseMoment("now-1 month")).cause, "differ in length");
        QCOMPARE(errorOf(parseMoment("1,5")).remedy, "Write 1.5 or 15.");
        QCOMPARE(errorOf(parseDuration("1,250s")).remedy, "Write 1.250 or 1250.");
        VERIFY_CONTAINS(errorOf(parseInteger("10.000")).cause, "a decimal mark or a thousands separator");
        VERIFY_CONTAINS(errorOf(queueSettings().first().parse("1,5")).cause, "is ambiguous");
    }

    void aRecordsFieldIsNotReadAsTypedText()
    {
        const ScoreCodec seconds(Unit::Seconds);
        QVERIFY(!readFieldScore("today", seconds, true));
        QVERIFY(!readFieldScore("13/04/2027", seconds, true));
        QVERIFY(readFieldScore("2027-04-13", seconds, true));
    }
};

SCORELINE_TEST(TypedValuesTest);

} // namespace scoreline

#include "typed_values_test.moc"
