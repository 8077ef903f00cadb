#include "models/base/store/locations.h"
#include "models/base/store/translation.h"
#include "models/health/doctor/finding.h"
#include "tests/support/test_paths.h"
#include "tests/ui/support/window_driver.h"

#include <QLocale>
#include <QProcess>
#include <QScopeGuard>

namespace scoreline {

using namespace health;

class TranslationTest : public QObject {
    Q_OBJECT

    static bool collect(const QString& path)
    {
        return QProcess::execute(sourcePath("scripts/translate"), {path}) == 0;
    }

private slots:
    void whatTheScriptCollectsIsWhatTheWindowAsksFor()
    {
        TestServer server;
        WindowDriver user;
        const QString path = dataPath("translations/scoreline_de.ts");
        QVERIFY(makePrivateFolderFor(path) && collect(path));
        writeFile(path, QString::fromUtf8(contentOf(path))
                            .replace(QRegularExpression(R"(<source>([^<]*)</source>\s*<translation[^>]*>)"),
                                     QStringLiteral("<source>\\1</source><translation>«\\1»"))
                            .toUtf8());
        QVERIFY(collect(path));

        QLocale::setDefault(QLocale::German);
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::system()); });
        const Translation translation;
        user.open(server.adminLogin(), {}, "shop:none");
        // From a QObject, from a class that is none, and from a table.
        AWAIT_TEXT(user.text("mode"), "«Read-only»");
        VERIFY_CONTAINS(Policy{.readOnly = true}.checkWritable().error().cause, "«");
        QCOMPARE(checkDescription("orphans"), "«Members whose record is gone.»");
    }
};

SCORELINE_TEST(TranslationTest);

} // namespace scoreline

#include "translation_test.moc"
