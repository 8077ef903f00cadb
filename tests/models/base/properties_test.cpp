#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/keys/timeline/histogram.h"
#include "models/server/redis/key_slots.h"
#include "models/server/redis/wire_format.h"
#include "tests/support/checks.h"
#include "tests/support/properties.h"

#include <bit>
#include <cmath>
#include <rapidcheck.h>

namespace scoreline {
namespace {

/// Rich in the bytes that mean something to an escape, a glob, a hash tag or UTF-8.
QByteArray anyBytes()
{
    const auto byte = rc::gen::oneOf(rc::gen::arbitrary<char>(),
                                     rc::gen::elementOf(std::string("\\x41*?[]{}:\r\n\xc3\xa9\xef\xbb\xbf")));
    return QByteArray::fromStdString(*rc::gen::container<std::string>(byte));
}

double anyFiniteScore()
{
    const auto score = std::bit_cast<double>(anyBetween(0, 0x7FF0'0000'0000'0000));
    return anyBetween(0, 2) == 0 ? score : -score;
}

} // namespace

class PropertiesTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase()
    {
        // The same cases on every run, unless someone asks for others.
        if (!qEnvironmentVariableIsSet("RC_PARAMS")) {
            qputenv("RC_PARAMS", "seed=6 max_success=300");
        }
    }

    void shownBytesReadBack()
    {
        QVERIFY(propertyHolds([] {
            const QByteArray bytes = anyBytes();
            return unescapeBytes(displayText(bytes).toUtf8()) == bytes;
        }));
    }

    void literalGlobMatchesOnlyItself()
    {
        QVERIFY(propertyHolds([] {
            const QByteArray bytes = anyBytes();
            const QByteArray glob = globForLiteral(bytes);
            return globMatches(glob, bytes) && !globMatches(glob, QByteArray(bytes + 'x'));
        }));
    }

    void scoresReadBackExactly()
    {
        QVERIFY(propertyHolds([] {
            const double score = anyFiniteScore();
            return parseScore(scoreText(score)) == score;
        }));
    }

    void spansReadBackExactly()
    {
        QVERIFY(propertyHolds([] {
            const Span span = std::chrono::milliseconds(anyBetween(0, 1'000'000'000));
            return parseSpan(spanText(span)) == span;
        }));
    }

    void millisecondsSurviveEveryUnit()
    {
        QVERIFY(propertyHolds([] {
            const Instant instant(std::chrono::milliseconds(anyBetween(0, 4'102'444'800'000)));
            const ScoreCodec codec(allUnits().at(anyBetween(0, 4)));
            return codec.instantOf(codec.scoreOf(instant)) == instant &&
                   parseMoment(isoText(instant)) == Moment(instant);
        }));
    }

    void edgesAreOrderedAndEndOnTheRange()
    {
        QVERIFY(propertyHolds([] {
            const auto [from, to] = std::minmax({anyFiniteScore(), anyFiniteScore()});
            const auto bins = static_cast<int>(anyBetween(1, 200));
            const QList<double> edges = evenEdges({from, to}, bins);
            return edges.size() == bins + 1 && edges.first() == from && edges.last() == to &&
                   std::is_sorted(edges.begin(), edges.end());
        }));
    }

    void companionsShareSlotAndPrefix()
    {
        QVERIFY(propertyHolds([] {
            const QByteArray owner = anyBytes();
            const QByteArray companion = companionKey(owner, "leases");
            return slotOf(companion) == slotOf(owner) && companion.startsWith(owner) &&
                   ownerOfCompanion(companion, "leases") == owner;
        }));
    }

    void repliesMayArriveInAnyPieces()
    {
        QVERIFY(propertyHolds([] {
            const QByteArray bytes = anyBytes();
            const QByteArray stream = encodeCommand({"ECHO", bytes});
            const qsizetype cut = anyBetween(0, stream.size());
            ReplyReader reader;
            return must(reader.feed(stream.first(cut))).isEmpty() &&
                   must(reader.feed(stream.sliced(cut))).value(0).at(1).bytes == bytes;
        }));
    }
};

SCORELINE_TEST(PropertiesTest);

} // namespace scoreline

#include "properties_test.moc"
