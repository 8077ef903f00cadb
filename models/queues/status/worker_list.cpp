#include "models/queues/status/worker_list.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/server/redis/client_list.h"

namespace scoreline::queues {
namespace {

constexpr qint64 maxNames = 2000;

Task<ClientList> fetchClientList(QueueReader& reader, QByteArray key)
{
    const Command read = Command("CLIENT", "LIST").routedBy(key);
    const Reply reply = co_await reader.readOne(read);
    ClientList list;
    for (const QByteArray& line : reply.bytes.split('\n')) {
        // A worker may have a name of its own after its queue's.
        QByteArray name = fieldOfClient(line, "name");
        const qsizetype nameEnd = name.contains(":w:") ? name.indexOf(":w:") : name.size();
        const QueueWorker worker{.name = name.mid(nameEnd + 3),
                                 .heartbeat =
                                     reader.realNow() - 1000 * fieldOfClient(line, "idle").toDouble(),
                                 .address = fieldOfClient(line, "addr")};
        name.truncate(nameEnd);
        if (const int database = fieldOfClient(line, "db").toInt();
            database != reader.session().client.endpoint().database) {
            list.namesElsewhere.insert(name, database);
            continue;
        }
        if (!name.isEmpty() || fieldOfClient(line, "cmd").startsWith('b')) {
            list.connections.append({name, fieldOfClient(line, "cmd"), worker});
        }
        ++list.names[name];
        ++list.lastCommands[fieldOfClient(line, "cmd")];
        list.blockedCommands[fieldOfClient(line, "cmd")] +=
            fieldOfClient(line, "flags").contains('b') ? 1 : 0;
    }
    co_return list;
}

Task<QList<QByteArray>> fetchNames(QueueReader& reader, QByteArray set)
{
    ReadBatch batch;
    batch.request("names", Command("SSCAN", set, 0, "COUNT", 4 * maxNames));
    const BatchReplies replies = co_await reader.readUnmeasured(batch);
    co_await replies.checkAll();
    const Reply& reply = replies.at("names");
    if (reply.at(0).bytes != "0" || reply.at(1).size() > maxNames) {
        co_return fail(ErrorKind::BadInput,
                       tr("The set %1 has more than %2 names, which is too many to follow.")
                           .arg(previewText(set), countText(maxNames)));
    }
    QList<QByteArray> names = mapped(reply.at(1).items, &Reply::bytes);
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    co_return names;
}

} // namespace

QList<QueueWorker> ClientList::workersUsing(const QByteArray& command) const
{
    QList<Connection> found = connections;
    found.removeIf([&](const Connection& connection) { return connection.lastCommand != command; });
    return mapped(found, &Connection::worker);
}

WorkerState WorkerList::stateOf(const QByteArray& queue) const
{
    if (!isKnown) {
        return {};
    }
    WorkerState state{.count = 0, .areAllBusy = true};
    QSet<QByteArray> servedToo;
    for (const QueueWorker& worker : workers) {
        if (!queue.isEmpty() && !worker.queues.contains(queue)) {
            continue;
        }
        if (worker.isQuiet) {
            state.quiet += worker.count;
            continue;
        }
        *state.count += worker.count;
        state.areAllBusy = state.areAllBusy && worker.isBusy;
        state.lastHeartbeat = std::max(state.lastHeartbeat, worker.heartbeat);
        servedToo.unite({worker.queues.begin(), worker.queues.end()});
    }
    if (state.count == 0) {
        state.areAllBusy = false;
        for (const QueueWorker& worker : workers) {
            servedToo.unite({worker.queues.begin(), worker.queues.end()});
        }
    }
    servedToo.remove(queue);
    state.otherQueues = servedToo.values();
    std::ranges::sort(state.otherQueues);
    return state;
}

Task<ClientList> readClientList(QueueReader& reader, QByteArray key)
{
    const QString node = reader.session().client.nodeOf(key).value_or(NodeAddress()).text();
    return reader.readOnce<ClientList>("clients " + node.toUtf8(),
                                       [&reader, key] { return fetchClientList(reader, key); });
}

Task<QList<QByteArray>> readNames(QueueReader& reader, QByteArray set)
{
    return reader.readOnce<QList<QByteArray>>("names " + set,
                                              [&reader, set] { return fetchNames(reader, set); });
}

} // namespace scoreline::queues
