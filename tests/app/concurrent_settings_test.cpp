#include "models/health/capacity/plan_store.h"
#include "models/server/profiles/profile.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"
#include "tests/support/tls_files.h"

#include <QProcess>

#include <deque>

namespace scoreline {

using namespace health;

class ConcurrentSettingsTest : public QObject {
    Q_OBJECT

private slots:
    void profilesThatAreAddedAtOnceAreAllKept()
    {
        std::deque<QProcess> programs(12);
        const QString port = QString::number(unusedPort());
        int number = 0;
        for (QProcess& program : programs) {
            program.start(programPath("scoreline-cli"),
                          {"profile", "add", QString::number(++number), "-p", port});
        }
        for (QProcess& program : programs) {
            program.waitForFinished(60'000);
            QVERIFY2(program.exitCode() == 0, program.readAllStandardError());
        }
        QCOMPARE(must(ProfileStore().load()).profiles.size(), 12);
    }

    void plansThatAreSetAtOnceAreAllKept()
    {
        std::deque<PlanStore> windows;
        for (int number = 0; number < 12; ++number) {
            windows.emplace_back(PlanStore::defaultPath())
                .set(QByteArray::number(number), Figure::InsertRate, 5);
        }
        QTRY_COMPARE_WITH_TIMEOUT(must(PlanStore::readSaved()).size(), 12, 20'000);
    }
};

SCORELINE_TEST(ConcurrentSettingsTest);

} // namespace scoreline

#include "concurrent_settings_test.moc"
