#include "tests/support/bulk_data.h"
#include "tests/support/cli_runner.h"

#include <QFileInfo>

namespace scoreline {

class LargeExportImportTest : public QObject {
    Q_OBJECT

private slots:
    void twentyThousandJobsComeBack()
    {
        TestServer server;
        const QTemporaryDir folder;
        const QString file = folder.filePath("jobs.jsonl");
        const auto cli = [&](const QString& line) { return runCli(server.adminLogin(), "--json " + line); };
        addNumbered(server, "jobs", 1, 20'000, 5000);
        QCOMPARE(cli("export jobs --format jsonl --output " + file).status, 0);
        QVERIFY(QFileInfo(file).size() > 300'000'000);
        QCOMPARE(cli("import copy --apply " + file).fields({"added", "gone"}), "[20000,0]");
        QCOMPARE(server.run("ZINTERSTORE", "both", 2, "jobs", "copy").integer, 20'000);
    }
};

SCORELINE_TEST(LargeExportImportTest);

} // namespace scoreline

#include "large_export_import_test.moc"
