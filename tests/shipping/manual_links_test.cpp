#include "tests/shipping/manual.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QDir>
#include <QRegularExpression>

namespace scoreline {

class ManualLinksTest : public QObject {
    Q_OBJECT

    static QStringList anchorsOf(const QString& page)
    {
        static const QRegularExpression heading("^#+ (.*)");
        static const QRegularExpression punctuation(R"([^\w -])");
        QStringList anchors;
        for (const PageLine& line : linesOf(page)) {
            const QRegularExpressionMatch match = heading.match(line.text);
            if (match.hasMatch() && !line.isCode) {
                anchors.append(match.captured(1).toLower().remove(punctuation).replace(u' ', u'-'));
            }
        }
        return anchors;
    }

    /// Each as a path in the repository, with its anchor.
    static QStringList linksOf(const QString& page)
    {
        static const QRegularExpression link(R"(\]\(([^):#\s]*)(#[^)\s]*)?\))");
        QStringList targets;
        for (const QRegularExpressionMatch& match : link.globalMatch(QString(contentOf(sourcePath(page))))) {
            const QString file = match.captured(1);
            targets.append((file.isEmpty() ? page : QDir::cleanPath(page + "/../" + file)) +
                           match.captured(2));
        }
        return targets;
    }

private slots:
    void everyLinkLeadsSomewhere()
    {
        QStringList broken;
        qsizetype anchorsChecked = 0;
        for (const QString& page : manualPages()) {
            for (const QString& target : linksOf(page)) {
                const QString file = target.section(u'#', 0, 0);
                const QString anchor = target.section(u'#', 1);
                anchorsChecked += anchor.isEmpty() ? 0 : 1;
                if (!QFile::exists(sourcePath(file)) ||
                    !(anchor.isEmpty() || anchorsOf(file).contains(anchor))) {
                    broken.append(page + " → " + target);
                }
            }
        }
        QVERIFY2(broken.isEmpty(), qPrintable(broken.join(u'\n')));
        QVERIFY(anchorsChecked > 10);
    }
};

SCORELINE_TEST(ManualLinksTest);

} // namespace scoreline

#include "manual_links_test.moc"
