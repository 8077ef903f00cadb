// A client adds or removes a member of an index, and writes or deletes its record in another step.

#include "models/traces/faults/detector.h"

#include <algorithm>

namespace scoreline::traces {
namespace {

constexpr Duration maxTimeBetweenWrites = 5s;
/// A pipeline may send all of its records first, and then their members.
constexpr qsizetype maxOpenWrites = 128;

QByteArray lastPartOf(const QByteArray& name)
{
    return name.mid(name.lastIndexOf(':') + 1);
}

class UnpairedWriteDetector : public Detector {
public:
    using Detector::Detector;

    void take(const Step& step) override
    {
        if (std::exchange(m_group, step.group) != step.group) {
            finish();
        }
        if (!step.isWrite || step.kind != Step::Kind::Command) {
            return;
        }
        m_client = step.client;
        const bool isOfIndex =
            step.operation == Operation::SetScores || step.operation == Operation::RemoveMembers;
        for (const MemberChange& change : step.changes) {
            if (isOfIndex && change.kind != MemberChange::Kind::Rescored && m_writes.size() < maxOpenWrites) {
                m_writes.append({step.number, step.time, step.key, change.member, lastPartOf(change.member),
                                 true, change.isRemoval(), step.atomic});
            }
        }
        static const QSet<QByteArray> stores{"SET",  "SETEX", "PSETEX", "SETNX",   "MSET",
                                             "HSET", "HMSET", "HSETNX", "JSON.SET"};
        const bool deletes =
            step.operation == Operation::Delete || step.name() == "HDEL" || step.name() == "JSON.DEL";
        if (!isOfIndex && (deletes || stores.contains(step.name())) && m_writes.size() < 2 * maxOpenWrites) {
            const QByteArray field = step.name().startsWith('H') ? step.words.value(2) : QByteArray();
            m_writes.append({step.number, step.time, step.key, field, lastPartOf(nameOf(step.key)), false,
                             deletes, step.atomic});
        }
    }

    /// Ends a group. Writes that have their partner within it are atomic.
    void finish() override
    {
        if (m_writes.isEmpty()) {
            return;
        }
        if (m_open.size() > maxRemembered / maxOpenWrites) {
            m_open.clear();
        }
        QList<Write>& open = m_open[m_client];
        while (!open.isEmpty() && m_writes.first().time - open.first().time > maxTimeBetweenWrites) {
            open.removeFirst();
        }
        for (const Write& write : std::as_const(m_writes)) {
            const auto isPartner = [&](const Write& other) {
                return other.isOfIndex != write.isOfIndex &&
                       (write.isOfIndex ? belong(write, other) : belong(other, write));
            };
            if (std::ranges::any_of(std::as_const(m_writes), isPartner)) {
                continue;
            }
            const auto partner = std::find_if(open.crbegin(), open.crend(), isPartner);
            if (partner == open.crend()) {
                open.append(write);
                continue;
            }
            const Write& ofIndex = write.isOfIndex ? write : *partner;
            // Without a declared mapping only the names tell, which is too little to doubt a script or a
            // MULTI.
            if (ofIndex.atomic == Atomic::No || findings().hintsOf(ofIndex.key).pattern.records) {
                findings().add(Fault::UnpairedWrite, ofIndex.key,
                               {{partner->step, write.step}, ofIndex.name});
            }
            open.erase(std::prev(partner.base()));
        }
        open.remove(0, std::max<qsizetype>(open.size() - maxOpenWrites, 0));
        m_writes.clear();
    }

private:
    struct Write {
        qint64 step = 0;
        Instant time;
        int key = 0;
        /// The member, or the record's field.
        QByteArray name;
        /// What follows the last colon of the member, or of the record's key.
        QByteArray id;
        bool isOfIndex = false;
        bool removes = false;
        Atomic atomic = Atomic::No;
    };

    [[nodiscard]] const QByteArray& nameOf(int key) const { return findings().trace().keys[key].name; }

    bool belong(const Write& member, const Write& record)
    {
        if (member.removes != record.removes || member.key == record.key) {
            return false;
        }
        const KeyHints& hints = findings().hintsOf(member.key);
        if (hints.pattern.records) {
            const std::optional<RecordLocation> place = hints.pattern.records->recordOf(member.name);
            return place && place->key == nameOf(record.key) &&
                   place->field.value_or(record.name) == record.name;
        }
        return !member.id.isEmpty() && (member.id == record.id || member.name == record.name) &&
               hints.role != Role::Window;
    }

    qint64 m_group = -1;
    int m_client = noClient;
    /// Of the current group.
    QList<Write> m_writes;
    /// By client: its recent writes that have no partner yet.
    QHash<int, QList<Write>> m_open;
};

} // namespace

std::unique_ptr<Detector> unpairedWriteDetector(Findings& findings)
{
    return std::make_unique<UnpairedWriteDetector>(findings);
}

} // namespace scoreline::traces
