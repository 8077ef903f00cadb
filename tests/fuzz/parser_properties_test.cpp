#include "tests/fuzz/parser_targets.h"
#include "tests/support/checks.h"
#include "tests/support/test_paths.h"

#include <QDir>
#include <QRandomGenerator>

namespace scoreline {
namespace {

constexpr int rounds = 600;

/// Cuts a piece out, repeats one, or puts in something that means much to some parser.
QByteArray damaged(QByteArray input, QRandomGenerator& random)
{
    static const QList<QByteArray> pieces =
        QByteArray("\" ' \\ , : @ / % [ ] { } * - . 0 9 \n \r \x1b \xff e999 null 99999999999999999999")
            .split(' ');
    for (int changes = random.bounded(1, 4); changes > 0; --changes) {
        const qsizetype at = random.bounded(input.size() + 1);
        const qsizetype length = random.bounded(1, 9);
        switch (random.bounded(3)) {
        case 0:
            input.remove(at, length);
            break;
        case 1:
            input.insert(at, input.mid(random.bounded(input.size() + 1), length));
            break;
        default:
            input.insert(at, pieces[random.bounded(pieces.size())]);
        }
    }
    return input;
}

} // namespace

class ParserPropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void holdForDamagedInput_data()
    {
        QTest::addColumn<qsizetype>("position");
        for (qsizetype position = 0; position < parserTargets().size(); ++position) {
            QTest::newRow(qPrintable(parserTargets()[position].name)) << position;
        }
    }

    void holdForDamagedInput()
    {
        QFETCH(qsizetype, position);
        const ParserTarget& target = parserTargets()[position];
        QVERIFY(!target.samples.isEmpty());
        for (const QByteArray& sample : target.samples) {
            QVERIFY2(target.accepts(sample), sample.left(200).constData());
        }
        QRandomGenerator random(1);
        int accepted = 0;
        for (int round = 0; round < rounds; ++round) {
            accepted +=
                target.accepts(damaged(target.samples[round % target.samples.size()], random)) ? 1 : 0;
        }
        QVERIFY2(accepted > 0 && accepted < rounds, "Both ways through the parser have to be taken.");

        // What the fuzzer has found.
        for (const QFileInfo& finding :
             QDir(sourcePath("tests/fuzz/findings/" + target.name)).entryInfoList(QDir::Files)) {
            static_cast<void>(target.accepts(contentOf(finding.filePath())));
        }
    }
};

SCORELINE_TEST(ParserPropertiesTest);

} // namespace scoreline

#include "parser_properties_test.moc"
