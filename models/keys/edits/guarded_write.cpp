#include "models/keys/edits/guarded_write.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/raw_json.h"

#include <QCborArray>

#include <span>

namespace scoreline::inline keys {
namespace {

constexpr qsizetype maxShownArgumentBytes = qsizetype{16} * 1024;
/// The rest of an insertion's arguments are for the script.
constexpr qsizetype wordsOfInsertion = 5;
constexpr int packedVersion = 1;

bool isInsertion(const Command& command)
{
    return command.arguments().first() == "LINSERT";
}

QString lineOf(const Command& command)
{
    QStringList words;
    for (const QByteArray& argument :
         command.arguments().mid(0, isInsertion(command) ? wordsOfInsertion : -1)) {
        words.append(quotedArgument(argument.left(maxShownArgumentBytes)));
        if (argument.size() > maxShownArgumentBytes) {
            words.last() += tr("… (%1 in total)").arg(byteSizeText(argument.size()));
        }
    }
    return words.join(u' ');
}

bool hasSameShape(const GuardedWrite* one, const GuardedWrite* other)
{
    const auto isAlike = [](const Command& a, const Command& b) {
        return a.arguments().size() == b.arguments().size() && a.arguments().first() == b.arguments().first();
    };
    return std::ranges::equal(one->writes, other->writes, isAlike) &&
           std::ranges::equal(one->guards, other->guards, [&](const Guard& a, const Guard& b) {
               return a.test == b.test && isAlike(a.command, b.command);
           });
}

/// One word of a job's guards or writes, counted from 0 as they stand in the script's JSON.
struct WordPlace {
    [[nodiscard]] const QByteArray& in(const GuardedWrite& write) const
    {
        if (!isGuard) {
            return write.writes[command].arguments()[word];
        }
        return word == 1 ? write.guards[command].expected
                         : write.guards[command].command.arguments()[word - 2];
    }

    bool isGuard = false;
    qsizetype command = 0;
    qsizetype word = 0;
};

QList<WordPlace> placesThatVary(std::span<const GuardedWrite* const> run)
{
    const GuardedWrite& first = *run.front();
    QList<WordPlace> places;
    for (qsizetype index = 0; index < first.guards.size(); ++index) {
        for (qsizetype word = 1; word < first.guards[index].command.arguments().size() + 2; ++word) {
            places.append({true, index, word});
        }
    }
    for (qsizetype index = 0; index < first.writes.size(); ++index) {
        for (qsizetype word = 1; word < first.writes[index].arguments().size(); ++word) {
            places.append({false, index, word});
        }
    }
    places.removeIf([&](const WordPlace& place) {
        return std::ranges::all_of(
            run, [&](const GuardedWrite* write) { return place.in(*write) == place.in(first); });
    });
    return places;
}

/// Writes the script's JSON, and collects the keys in it.
class CallBuilder {
public:
    template <typename Items, typename Add>
    void addList(const Items& items, Add add)
    {
        json += '[';
        for (const auto& item : items) {
            json += json.endsWith('[') ? "" : ",";
            add(item);
        }
        json += ']';
    }

    void addGuards(const QList<Guard>& guards)
    {
        static constexpr std::array tests{R"(["is",)", R"(["not",)", R"(["score",)"};
        addList(guards, [this](const Guard& guard) {
            json += tests.at(static_cast<std::size_t>(guard.test));
            appendJsonString(json, guard.expected);
            json += ',';
            finishCommand(guard.command);
        });
    }

    void addWrites(const QList<Command>& writes)
    {
        addList(writes, [this](const Command& write) {
            json += '[';
            finishCommand(write);
        });
    }

    /// Jobs of the same shape. Parsing each in full would be a third of the script's time.
    void addRun(std::span<const GuardedWrite* const> run)
    {
        const QList<WordPlace> places = placesThatVary(run);
        json += '[';
        addGuards(run.front()->guards);
        json += ',';
        addWrites(run.front()->writes);
        json += ',';
        addList(places, [this](const WordPlace& place) {
            json += QByteArray(place.isGuard ? "[1," : "[2,") + QByteArray::number(place.command + 1) + ',' +
                    QByteArray::number(place.word + 1) + ']';
        });
        json += ',' + QByteArray::number(static_cast<qsizetype>(run.size())) + ",[";
        for (const GuardedWrite* write : run) {
            for (const WordPlace& place : places) {
                json += json.endsWith('[') ? "" : ",";
                appendJsonString(json, place.in(*write));
            }
            addKeysOf(*write);
        }
        json += "]]";
    }

    void addKeysOf(const GuardedWrite& write)
    {
        const auto add = [this](const Command& command) {
            for (const QByteArray& key : command.keys().value_or(QList<QByteArray>())) {
                m_seen.insert(key);
                if (m_seen.size() > keys.size()) {
                    keys.append(key);
                }
            }
        };
        std::ranges::for_each(write.guards, add, &Guard::command);
        std::ranges::for_each(write.writes, add);
    }

    QByteArray json;
    QList<QByteArray> keys;

private:
    void finishCommand(const Command& command)
    {
        for (const QByteArray& argument : command.arguments()) {
            appendJsonString(json, argument);
            json += ',';
        }
        json.back() = ']';
    }

    QSet<QByteArray> m_seen;
};

QCborArray cborOf(const QList<QByteArray>& words)
{
    return mappedTo<QCborArray>(words, [](const QByteArray& word) { return QCborValue(word); });
}

QList<QByteArray> wordsOf(const QCborValue& array)
{
    return mapped(array.toArray(), [](const QCborValue& word) { return word.toByteArray(); });
}

Command commandOf(const QCborValue& array)
{
    const QList<QByteArray> words = wordsOf(array);
    return Command(words.isEmpty() ? QList<QByteArray>(1) : words);
}

} // namespace

QStringList GuardedWrite::lines() const
{
    QList<Command> commands = mapped(guards, &Guard::command);
    commands.removeIf([](const Command& command) { return !command.isWrite(); });
    return mapped(commands + writes, lineOf);
}

qint64 GuardedWrite::byteCount() const
{
    qint64 bytes = 0;
    const auto add = [&bytes](const Command& command) {
        for (const QByteArray& argument : command.arguments()) {
            bytes += argument.size();
        }
    };
    std::ranges::for_each(guards, add, &Guard::command);
    std::ranges::for_each(writes, add);
    return bytes;
}

void GuardedWrite::swapPauseLists(qsizetype guard)
{
    const QList<QByteArray> lists = guards[guard].pauseLists;
    const auto swap = [&lists](Command& command) {
        QList<QByteArray> words = command.arguments();
        if (const qsizetype list = lists.indexOf(words.value(1)); list >= 0) {
            words[1] = lists.value(1 - list);
            command = Command(words);
        }
    };
    for (Guard& each : guards) {
        swap(each.command);
        if (each.pauseLists == lists) {
            each.expected = each.expected == "1" ? "0" : "1";
        }
    }
    std::ranges::for_each(writes, swap);
}

GuardedWrite& GuardedWrite::operator+=(const GuardedWrite& other)
{
    guards += other.guards;
    writes += other.writes;
    return *this;
}

Command insertionByPriority(const QByteArray& list, const QByteArray& id, const QByteArray& priorities,
                            const QByteArray& priority)
{
    return Command("LINSERT", list, "BEFORE", "(the last job that is as urgent)", id, priorities, priority);
}

Command guardedCall(const GuardedWrite& queue, const QList<const GuardedWrite*>& writes)
{
    static const Script script("libraries/guarded_writes");
    CallBuilder call;
    call.json += '[';
    call.addGuards(queue.guards);
    call.json += ',';
    QList<std::span<const GuardedWrite* const>> runs;
    for (std::span rest(writes.constData(), static_cast<std::size_t>(writes.size())); !rest.empty();
         rest = rest.subspan(runs.last().size())) {
        runs.emplaceBack(rest.begin(),
                         std::ranges::find_if_not(rest, std::bind_front(hasSameShape, rest.front())));
    }
    call.addList(runs, std::bind_front(&CallBuilder::addRun, &call));
    call.json += ',';
    call.addWrites(queue.writes);
    call.json += ']';
    call.addKeysOf(queue);
    return {script, call.keys, {call.json}};
}

QByteArray packWrites(const QList<GuardedWrite>& writes)
{
    QCborArray packed{packedVersion};
    for (const GuardedWrite& write : writes) {
        const auto guards = mappedTo<QCborArray>(write.guards, [](const Guard& guard) {
            return QCborArray{static_cast<int>(guard.test), guard.expected, cborOf(guard.command.arguments()),
                              cborOf(guard.pauseLists)};
        });
        packed.append(QCborArray{
            guards, mappedTo<QCborArray>(mapped(write.writes, std::mem_fn(&Command::arguments)), cborOf)});
    }
    return packed.toCborValue().toCbor();
}

Result<QList<GuardedWrite>> unpackWrites(const QByteArray& packed)
{
    QCborArray entries = QCborValue::fromCbor(packed).toArray();
    if (entries.isEmpty() || entries.takeFirst() != packedVersion) {
        return fail(ErrorKind::Storage,
                    tr("An entry of the undo journal is damaged, or from a newer release."));
    }
    return mapped(entries, [](const QCborValue& entry) {
        const auto guardOf = [](const QCborValue& guard) {
            return Guard{static_cast<Guard::Test>(std::clamp<qint64>(guard[0].toInteger(), 0, 2)),
                         guard[1].toByteArray(), commandOf(guard[2]), wordsOf(guard[3]).mid(0, 2)};
        };
        return GuardedWrite{mapped(entry[0].toArray(), guardOf), mapped(entry[1].toArray(), commandOf)};
    });
}

} // namespace scoreline::inline keys
