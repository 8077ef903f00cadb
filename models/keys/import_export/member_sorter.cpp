#include "models/keys/import_export/member_sorter.h"

#include <QDataStream>
#include <QDir>
#include <QTemporaryFile>

#include <algorithm>

namespace scoreline::inline keys {
namespace {

constexpr qint64 bytesPerPart = qint64{1024} * 1024;

qint64 bytesOf(const Member& member)
{
    return member.name.size() + 80;
}

bool comesBefore(const Member& one, const Member& other)
{
    return one.score == other.score ? one.name < other.name : one.score < other.score;
}

Failure diskFailure(const QFile& file)
{
    return fail(ErrorKind::Storage,
                tr("The members could not be sorted in %1: %2.").arg(QDir::tempPath(), file.errorString()),
                tr("Free up space there, or set TMPDIR to another folder."));
}

} // namespace

struct MemberSorter::Run {
    void advance()
    {
        lowest.reset();
        if (left-- > 0) {
            lowest.emplace();
            stream >> lowest->name >> lowest->score;
        }
    }

    QTemporaryFile file;
    QDataStream stream{&file};
    qint64 left = 0;
    std::optional<Member> lowest;
};

MemberSorter::MemberSorter(qint64 maxBytesInMemory) : m_maxBytes(maxBytesInMemory) {}

MemberSorter::~MemberSorter() = default;

void MemberSorter::add(const QList<Member>& members)
{
    Q_ASSERT(!m_isSorted);
    for (const Member& member : members) {
        m_members.push_back(member);
        m_bytes += bytesOf(member);
    }
}

Result<Done> MemberSorter::spill()
{
    std::ranges::sort(m_members, comesBefore);
    Run& run = *m_runs.emplace_back(std::make_unique<Run>());
    if (!run.file.open()) {
        return diskFailure(run.file);
    }
    // Unlinked now, so that it is freed even if the program is killed.
    QFile::remove(run.file.fileName());
    for (const Member& member : m_members) {
        run.stream << member.name << member.score;
    }
    if (run.stream.status() != QDataStream::Ok || !run.file.flush() || !run.file.seek(0)) {
        return diskFailure(run.file);
    }
    run.left = std::ssize(m_members);
    run.advance();
    m_members.clear();
    m_bytes = 0;
    return Done{};
}

Result<QList<Member>> MemberSorter::next()
{
    if (!std::exchange(m_isSorted, true)) {
        // The lowest last, where it is cheap to take.
        std::sort(m_members.rbegin(), m_members.rend(), comesBefore);
    }
    QList<Member> part;
    for (qint64 bytes = 0; bytes < bytesPerPart; bytes += bytesOf(part.last())) {
        const Member* lowest = m_members.empty() ? nullptr : &m_members.back();
        Run* from = nullptr;
        for (const std::unique_ptr<Run>& run : m_runs) {
            if (run->stream.status() != QDataStream::Ok) {
                return diskFailure(run->file);
            }
            if (run->lowest && (lowest == nullptr || comesBefore(*run->lowest, *lowest))) {
                lowest = &*run->lowest;
                from = run.get();
            }
        }
        if (lowest == nullptr) {
            break;
        }
        part.append(*lowest);
        from != nullptr ? from->advance() : m_members.pop_back();
    }
    return part;
}

} // namespace scoreline::inline keys
