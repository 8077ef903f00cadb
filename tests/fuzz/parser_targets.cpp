#include "tests/fuzz/parser_targets.h"

#include "models/base/decoding/content_text.h"
#include "models/base/decoding/decoding.h"
#include "models/base/values/bytes.h"
#include "models/base/values/time_parsing.h"
#include "models/base/values/time_text.h"
#include "models/indexes/archive/archive_file.h"
#include "models/keys/console/command_splitting.h"
#include "models/keys/console/paste_reader.h"
#include "models/keys/patterns/pattern_file.h"
#include "models/queues/common/error_pattern.h"
#include "models/server/connection_import/connection_file.h"
#include "models/server/redis/redis_url.h"
#include "models/server/redis/slot_map.h"
#include "models/server/redis/wire_format.h"
#include "models/training/labs/lab_file.h"
#include "tests/fuzz/recording_target.h"
#include "tests/support/test_paths.h"
#include "tests/support/whole_file.h"

#include <QCryptographicHash>
#include <QDir>
#include <QSet>
#include <QTemporaryDir>

#include <cmath>

namespace scoreline {

using namespace indexes;
using namespace queues;
using namespace training;

namespace {

constexpr qsizetype longestMessage = 2000;

void require(bool holds, const char* property)
{
    if (!holds) {
        qFatal("Not so: %s", property);
    }
}

bool isPlainText(const QString& text)
{
    return std::none_of(text.begin(), text.end(), [](QChar character) {
        return character != u'\n' && character.category() == QChar::Other_Control;
    });
}

QString fileWith(const QByteArray& content)
{
    static const QTemporaryDir folder;
    QFile file(folder.filePath("input.json"));
    require(file.open(QIODevice::WriteOnly) && file.write(content) == content.size(), "the input is written");
    return file.fileName();
}

QList<QByteArray> samplesIn(const QString& folder, const QStringList& names)
{
    QList<QByteArray> samples;
    for (const QFileInfo& entry : QDir(folder).entryInfoList(names, QDir::Files)) {
        QFile file(entry.filePath());
        require(file.open(QIODevice::ReadOnly), "a sample is read");
        samples.append(file.readAll());
    }
    return samples;
}

Result<Done> readUrl(const QByteArray& input)
{
    const Result<AddressMapping> mapping = parseAddressMapping(QString::fromUtf8(input));
    if (mapping) {
        require(isPlainText(mapping->text()), "a mapping is plain text");
        return Done{};
    }
    return parseRedisUrl(QString::fromUtf8(input)).map([](const Login& login) {
        require(login.endpoint.validate().has_value(), "an accepted URL is a valid endpoint");
        require(isPlainText(login.endpoint.address() + login.endpoint.userName()),
                "an address is plain text");
        return Done{};
    });
}

Result<Done> readTime(const QByteArray& input)
{
    const QString text = QString::fromUtf8(input);
    if (const Result<Duration> length = parseDuration(text)) {
        require(*length >= Duration() && !durationText(*length).isEmpty(), "a length is not negative");
        return Done{};
    }
    return parseMoment(text).map([](const Moment& moment) {
        const auto* raw = std::get_if<RawScore>(&moment);
        require(raw == nullptr || !std::isnan(raw->value), "a score is a number");
        const auto* instant = std::get_if<Instant>(&moment);
        require(instant == nullptr || !isoText(*instant).isEmpty(), "a time can be shown");
        return Done{};
    });
}

Result<Done> readConsoleLines(const QByteArray& input)
{
    return readPaste(QString::fromUtf8(input)).map([](const Paste& paste) {
        for (const Command& command : paste.commands) {
            require(!command.arguments().isEmpty(), "a command has a name");
            static_cast<void>(command.keys());
            QStringList words;
            for (const QByteArray& argument : command.arguments()) {
                words.append(quotedArgument(argument));
            }
            require(valueOf(splitCommandLine(words.join(u' '))) == command.arguments(),
                    "quoted words read back");
        }
        return Done{};
    });
}

Result<Done> readTable(const QByteArray& input)
{
    return readWholeFile(fileWith(input), ScoreCodec()).map([](const WholeFile& file) {
        QSet<QByteArray> names;
        for (const Member& member : file.members) {
            require(!std::isnan(member.score) && !names.contains(member.name),
                    "members are distinct, with numbers");
            names.insert(member.name);
        }
        require(isPlainText(file.notes.join(u' ')), "notes are plain text");
        return Done{};
    });
}

Result<Done> readPatterns(const QByteArray& input)
{
    const QString path = fileWith(input);
    return readJsonFile(path, patternFormat).map([&](const QList<Pattern>& patterns) {
        const Result<QList<Pattern>> again = writeJsonFile(path, patternFormat, patterns).and_then([&](Done) {
            return readJsonFile(path, patternFormat);
        });
        require(again && again->size() == patterns.size(), "saved patterns read back");
        return Done{};
    });
}

Result<Done> readLab(const QByteArray& input)
{
    return readLabFile(fileWith(input)).map([](const Lab& lab) {
        require(!lab.steps.isEmpty(), "a lab has a step");
        return Done{};
    });
}

/// The input is the body of one entry. It gets a true checksum, or no change to it would reach the parser.
Result<Done> readArchive(const QByteArray& input)
{
    const QByteArray check = QCryptographicHash::hash(input, QCryptographicHash::Sha256).toHex().first(16);
    ArchiveReader reader(
        fileWith(archiveHeader() + R"({"check":")" + check + R"(","entry":)" + input + "}\n"));
    return reader.rewind()
        .and_then([&](Done) { return reader.next(100); })
        .and_then([](const ArchivePart& part) {
            for (const ArchiveEntry& entry : part.entries) {
                require(parseArchiveLine(archiveLine(entry)).entries == QList{entry}, "an entry reads back");
            }
            return part.entries.isEmpty() ? fail(ErrorKind::BadInput, "Damaged.") : Result<Done>(Done{});
        });
}

Result<Done> readConnections(const QByteArray& input)
{
    return parseConnectionFile(input, "file").map([](const ConnectionFile& file) {
        for (const ImportedConnection& candidate : file.candidates) {
            require(candidate.skipReason ||
                        (candidate.profile.endpoint.validate() && candidate.profile.policy.readOnly),
                    "an imported profile is valid and read-only");
            require(isPlainText(candidate.notes.join(u' ') + candidate.skipReason.value_or("")),
                    "notes are plain text");
        }
        return Done{};
    });
}

Result<Done> readReplies(const QByteArray& input)
{
    ReplyReader reader;
    const qsizetype half = input.size() / 2;
    return reader.feed(input.first(half))
        .and_then([&](const QList<Reply>&) { return reader.feed(input.sliced(half)); })
        .map([](const QList<Reply>& replies) {
            for (const Reply& reply : replies) {
                const std::optional<Redirect> redirect = Redirect::in(reply, {"seed", 1});
                SlotMap map = SlotMap::fromReply(reply, {"seed", 1});
                if (redirect) {
                    map.assign(redirect->slot, redirect->node);
                }
                for (const NodeAddress& node : map.primaries()) {
                    require(Endpoint{.host = node.host, .port = node.port}.validate().has_value(),
                            "a node is valid");
                }
            }
            return Done{};
        });
}

QList<QByteArray> encodedValues(const QByteArray& namePart)
{
    QList<QByteArray> values;
    for (const QByteArray& line :
         samplesIn(sourcePath("tests/fixtures"), {"encoded_values.tsv"}).first().trimmed().split('\n')) {
        if (const QByteArrayList columns = line.split('\t'); columns.first().contains(namePart)) {
            values << QByteArray::fromHex(columns.last());
        }
    }
    return values;
}

Result<Done> readEncoded(const QByteArray& input)
{
    const Decoded decoded = decode(input);
    ValueTree unused;
    require(decoded.content.size() <= maxDecodedBytes + input.size(), "the output is capped");
    require(decoded.form != Decoded::Form::Json || parseJson(decoded.content, unused) || unused.isOverLimit(),
            "a structure becomes JSON");
    require(decoded.refusal.isEmpty() || decoded.content == input, "a refused value stays as it is");
    require(isPlainText(contentText(input).text.remove(u'\t')), "the display is plain text");
    const ErrorPattern error(input);
    require(ErrorPattern(error.text()).key() == error.key(), "an error is in its own group");
    return decoded.formats.isEmpty() ? Result<Done>(fail(ErrorKind::BadInput, "It is not encoded.")) : Done{};
}

QList<ParserTarget> makeTargets()
{
    return {
        {"url",
         {"redis://ann:a%2Fb:c@d@example.test:6380/2", "rediss://[::1]:1", "unix://:pw@/run/a@b.sock?db=3",
          "URL='redis+sentinel://:pw@a:1,b/shop/2?ssl=true&family=0'", "10.0.0.5:6379=[::1]:7001"},
         readUrl},
        {"time",
         {"2026-12-20T09:00:00.250+05:30", "2026-02-28 23:59", "now-1h30m", "500ms", "1d2h3.5s", "-inf",
          "1.5e12", "1 day, 10,000 ms", "Fri 1 Jan 2027 9:00 pm CET"},
         readTime},
        {"console",
         {"ZADD k 1 \"a\\x00\\n\" 2 'it\\'s'\nEVAL \"return 1\" 1 k",
          "$ docker exec -e REDISCLI_AUTH='p w' box redis-cli --user app -a x \\\n ZUNION 2 a b",
          "127.0.0.1:6379> XREAD COUNT 1 STREAMS a b 0 0\n(integer) 3"},
         readConsoleLines},
        {"table",
         {"member,score\r\n\"a,\"\"b\",1\r\nc,-inf\r\n",
          "\xEF\xBB\xBFmember;time\nx;25.12.2026 09:00\ny;2026-12-20T09:00Z",
          "member_hex\tscore\n80ff\t1,234.5\n",
          R"({"member":"a","score":"1e3"})"
          "\n"
          R"({"member":"b","score":2})"},
         readTable},
        {"pattern", samplesIn(":/resources/patterns", {"practice.json", "rq.json", "limiters.json"}),
         readPatterns},
        {"lab", samplesIn(":/resources/labs", {"*.json"}), readLab},
        {"archive",
         {R"({"archived_ms":1,"index":"i","key":"k","member":"m","score":"1","server":"s","type":"string","value":"v","key_expires_ms":5})",
          R"({"archived_ms":1,"index":"i","key":{"base64":"/w=="},"member":"m","score":"inf","server":"s","type":"zset","value":[["a","1"]]})"},
         readArchive},
        {"connections", samplesIn(sourcePath("tests/fixtures/connections"), {"*.json", "*.env", "tiny.*"}),
         readConnections},
        {"encoded", encodedValues({}), readEncoded},
        {"pickle", encodedValues("pickle"), readEncoded},
        {"php", encodedValues("php"), readEncoded},
        {"reply",
         {"*1\r\n*3\r\n:0\r\n:16383\r\n*2\r\n$1\r\n?\r\n:7000\r\n", "+OK\r\n$-1\r\n-MOVED 7460 :6380\r\n"},
         readReplies},
        recordingTarget(),
        monitorLineTarget()};
}

} // namespace

bool ParserTarget::accepts(const QByteArray& input) const
{
    const Result<Done> outcome = parse(input);
    if (!outcome) {
        require(!outcome.error().cause.isEmpty(), "a refusal has a cause");
        require(outcome.error().message().size() <= longestMessage, "a refusal is short");
        require(isPlainText(outcome.error().message()), "a refusal is plain text");
    }
    return outcome.has_value();
}

const QList<ParserTarget>& parserTargets()
{
    static const QList<ParserTarget> targets = makeTargets();
    return targets;
}

} // namespace scoreline
