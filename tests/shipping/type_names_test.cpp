#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace scoreline {

/// Two types of one name compile and link without a word, and then share one of their destructors.
class TypeNamesTest : public QObject {
    Q_OBJECT

    /// Without those in a class or in an unnamed namespace.
    static QStringList typesDefinedIn(QString source)
    {
        static const QRegularExpression unnamed(R"(^namespace \{$.*?^\} // namespace$)",
                                                QRegularExpression::MultilineOption |
                                                    QRegularExpression::DotMatchesEverythingOption);
        static const QRegularExpression definition(
            R"(^(?:struct|class|enum class) (?:\[\[\w+\]\] )?(\w+)(?: final)?(?: :.*)? \{)",
            QRegularExpression::MultilineOption);
        source.remove(unnamed);
        QStringList names;
        for (const QRegularExpressionMatch& match : definition.globalMatch(source)) {
            names.append(match.captured(1));
        }
        return names;
    }

private slots:
    void noTwoFilesDefineTheSameType()
    {
        QMultiMap<QString, QString> files;
        for (const char* folder : {"app", "models", "ui", "tests"}) {
            QDirIterator walk(sourcePath(folder), {"*.h", "*.cpp"}, QDir::Files,
                              QDirIterator::Subdirectories);
            while (walk.hasNext()) {
                QFile file(walk.next());
                QVERIFY(file.open(QIODevice::ReadOnly));
                for (const QString& name : typesDefinedIn(QString::fromUtf8(file.readAll()))) {
                    files.insert(name, file.fileName());
                }
            }
        }
        QVERIFY(files.contains("Client") && files.contains("TypeNamesTest"));
        for (const QString& name : files.uniqueKeys()) {
            QVERIFY2(files.count(name) == 1, qPrintable(name + " is in " + files.values(name).join(" and ")));
        }
    }
};

SCORELINE_TEST(TypeNamesTest);

} // namespace scoreline

#include "type_names_test.moc"
