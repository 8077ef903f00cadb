#include "models/indexes/archive/archive_file.h"
#include "tests/support/checks.h"

#include <QRandomGenerator>

namespace scoreline {

using namespace indexes;

namespace {

ArchiveEntry entryFor(int number)
{
    const QByteArray member = "c:" + QByteArray::number(number);
    return {"here:1", 5, "index", {member, 1.5}, {"shop:" + member, {}}, RecordContent{"string", {"x"}}};
}

Result<Done> add(const QString& path, const QList<ArchiveEntry>& entries)
{
    ArchiveWriter writer(path);
    return writer.open().and_then([&](Done) { return writer.append(entries); });
}

ArchivePart readAll(const QString& path)
{
    ArchiveReader reader(path);
    must(reader.rewind());
    ArchivePart whole;
    while (!whole.isLast) {
        const ArchivePart part = must(reader.next(2));
        whole.entries += part.entries;
        whole.damagedLines += part.damagedLines;
        whole.isLast = part.isLast;
    }
    return whole;
}

QByteArray awkwardBytes(QRandomGenerator& random)
{
    static const QList<QByteArray> pieces{"\xef\xbb\xbf",
                                          "\xed\xa0\x80",
                                          "\xef\xbf\xbf",
                                          "\xf0\x9f\x99\x82",
                                          "\xc3",
                                          "\xc3\xa9",
                                          "\r\n",
                                          "\\u0000\"",
                                          "{\"check\":\"",
                                          "}",
                                          " ",
                                          QByteArray(1, '\0')};
    QByteArray bytes;
    for (int count = random.bounded(4); count > 0; --count) {
        bytes += random.bounded(4) == 0 ? QByteArray(1, static_cast<char>(random.bounded(256)))
                                        : pieces[random.bounded(pieces.size())];
    }
    return bytes;
}

} // namespace

class ArchiveFileTest : public QObject {
    Q_OBJECT

private:
    [[nodiscard]] QString path() const { return m_folder->filePath("archive.jsonl"); }

    std::optional<QTemporaryDir> m_folder;

private slots:
    void init() { m_folder.emplace(); }

    void formatOneStaysAsItIs()
    {
        const QByteArray file =
            R"({"kind":"scoreline-archive","format":1})"
            "\n"
            R"({"check":"41af835563ac5ced","entry":{"archived_ms":5,"index":"index","key":"shop:c:1",)"
            R"("key_expires_ms":1800000000000,"member":"c:1","score":"1.5","server":"here:1","type":"hash",)"
            R"("value":[["name","Zoë"],["pin",{"base64":"/wA="}]]}})"
            "\n";
        ArchiveEntry entry = entryFor(1);
        entry.record = {"hash", {"name", "Zoë", "pin", QByteArray("\xff\0", 2)}, 1'800'000'000'000};
        must(add(path(), {entry}));
        QCOMPARE(contentOf(path()), file);
        QCOMPARE(readAll(path()).entries, QList{entry});
    }

    void anyBytesReadBack()
    {
        QRandomGenerator random(6);
        const QList<QByteArray> types{"string", "field", "hash", "list", "set"};
        QList<ArchiveEntry> entries;
        for (int count = 0; count < 1000; ++count) {
            ArchiveEntry entry{
                .index = awkwardBytes(random),
                .member = {awkwardBytes(random), count == 0 ? -infiniteScore : random.generateDouble()},
                .place = {awkwardBytes(random), {}},
                .record = RecordContent{types[count % 5], {awkwardBytes(random)}}};
            if (entry.record->type == "field") {
                entry.place.field = awkwardBytes(random);
            } else if (entry.record->type != "string") {
                entry.record->values.append(awkwardBytes(random));
            }
            entries.append(entry);
        }
        must(add(path(), entries));
        QVERIFY(readAll(path()).entries == entries);
    }

    void entryTornAtAnyByteSpoilsNoOther()
    {
        const QByteArray last = archiveLine(entryFor(2));
        for (qsizetype kept = 1; kept < last.size() - 1; kept += 7) {
            writeFile(path(), archiveHeader() + archiveLine(entryFor(1)) + last.first(kept));
            QCOMPARE(readAll(path()).entries, QList{entryFor(1)});
            must(add(path(), {entryFor(3)}));
            const ArchivePart read = readAll(path());
            QCOMPARE(read.entries, (QList{entryFor(1), entryFor(3)}));
            QCOMPARE(read.damagedLines, QList<qint64>{3});
        }
    }

    void withdrawnEntriesLeaveWholeLines()
    {
        ArchiveWriter writer(path());
        must(writer.open());
        must(writer.append({entryFor(1), entryFor(2), entryFor(3), entryFor(4), entryFor(5)}));
        must(writer.withdraw({0, 1, 3, 4}));
        must(writer.append({entryFor(6), entryFor(7)}));
        must(writer.withdraw({1}, {entryFor(8)}));
        QCOMPARE(readAll(path()).entries, (QList{entryFor(3), entryFor(6), entryFor(8)}));
        QCOMPARE(readAll(path()).damagedLines.size(), 0);
        QCOMPARE(contentOf(path()).count('\n'), 4);
    }

    void withdrawalTornAtAnyByteSpoilsNoOther()
    {
        const QByteArray line = archiveLine(entryFor(2));
        for (qsizetype at = 1; at < line.size() - 1; at += 7) {
            for (const QByteArray& torn :
                 {line.sliced(at).rightJustified(line.size()), line.first(at).leftJustified(line.size())}) {
                writeFile(path(),
                          archiveHeader() + archiveLine(entryFor(1)) + torn + archiveLine(entryFor(3)));
                QCOMPARE(readAll(path()).entries, (QList{entryFor(1), entryFor(3)}));
            }
        }
    }

    void changedByteIsNeverMisread()
    {
        const QList<ArchiveEntry> entries{entryFor(1), entryFor(2), entryFor(3)};
        must(add(path(), entries));
        const QByteArray whole = contentOf(path());
        const qsizetype start = archiveHeader().size() + archiveLine(entries[0]).size();
        for (qsizetype at = start; at < start + archiveLine(entries[1]).size(); ++at) {
            QByteArray damaged = whole;
            damaged[at] = static_cast<char>(damaged[at] ^ 1);
            const ArchivePart read = readAll(writeFile(path(), damaged));
            QVERIFY2(read.entries == entries || (read.entries == QList{entries[0], entries[2]}), damaged);
            QVERIFY(read.entries == entries || read.damagedLines == QList<qint64>{3});
        }
    }

    void lineLongerThanAnyEntryIsPassedOver()
    {
        writeFile(path(), archiveHeader() + QByteArray(maxArchiveLineBytes + 9, '\0') + '\n' +
                              archiveLine(entryFor(1)));
        QCOMPARE(readAll(path()).entries, QList{entryFor(1)});
        QCOMPARE(readAll(path()).damagedLines, QList<qint64>{2});
    }

    void survivesWindowsAndJoining()
    {
        const QByteArray one = archiveHeader() + archiveLine(entryFor(1));
        const ArchivePart read =
            readAll(writeFile(path(), "\xef\xbb\xbf" + QByteArray(one + '\n' + one).replace("\n", "\r\n")));
        QCOMPARE(read.entries.size(), 2);
        QCOMPARE(read.damagedLines.size(), 0);
    }

    void isPrivateAndHasOneWriter()
    {
        QFile::setPermissions(writeFile(path(), {}), QFile::ReadOwner | QFile::WriteOwner | QFile::ReadOther);
        ArchiveWriter first(path());
        must(first.open());
        QCOMPARE(QFile::permissions(path()).toInt() & 0x77, 0);
        VERIFY_CONTAINS(errorOf(add(path(), {entryFor(1)})).cause, "another sweep");
        first.close();
        must(add(path(), {entryFor(1)}));
    }

    void otherFilesAreNeverWrittenTo()
    {
        const QByteArray newer = R"({"kind":"scoreline-archive","format":2})";
        for (const QByteArray& content : {QByteArray("notes\n"), QByteArray(R"({"format":1})"), newer}) {
            const QFile::Permissions before = QFile::permissions(writeFile(path(), content));
            VERIFY_CONTAINS(errorOf(add(path(), {entryFor(1)})).cause,
                            content == newer ? "newer version of Scoreline" : "not a Scoreline archive");
            QCOMPARE(errorOf(ArchiveReader(path()).rewind()).kind, ErrorKind::BadInput);
            QCOMPARE(contentOf(path()), content);
            QCOMPARE(QFile::permissions(path()), before);
        }
        VERIFY_CONTAINS(errorOf(add(QProcess::nullDevice(), {})).cause, "not a regular file");
        VERIFY_CONTAINS(errorOf(add(m_folder->filePath("no/archive"), {})).cause, "does not exist");
    }

    void deletedArchiveTakesNoMore()
    {
        ArchiveWriter writer(path());
        must(writer.open());
        QFile::remove(path());
        VERIFY_CONTAINS(errorOf(writer.append({entryFor(1)})).cause, "deleted");
    }

    void emptiedArchiveTakesNoMore()
    {
        ArchiveWriter writer(path());
        must(writer.open());
        must(writer.append({entryFor(1)}));
        QVERIFY(QFile::resize(path(), 0));
        VERIFY_CONTAINS(errorOf(writer.append({entryFor(2)})).cause, "another program changed it");
        QCOMPARE(contentOf(path()), "");
    }

    void emptyNameIsCalledThat() { VERIFY_CONTAINS(errorOf(checkArchiveTarget({})).cause, "name is empty"); }
};

SCORELINE_TEST(ArchiveFileTest);

} // namespace scoreline

#include "archive_file_test.moc"
