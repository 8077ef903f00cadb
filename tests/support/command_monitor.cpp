#include "tests/support/command_monitor.h"

#include "models/server/redis/wire_format.h"

namespace scoreline {

CommandMonitor::CommandMonitor(const Login& admin)
{
    m_socket.connectToHost("127.0.0.1", static_cast<quint16>(admin.endpoint.port));
    m_socket.write(encodeCommand({"AUTH", admin.endpoint.user.toUtf8(), admin.password}) +
                   encodeCommand({"MONITOR"}));
    for (int answers = 0; answers < 2; ++answers) {
        while (!m_socket.canReadLine() && m_socket.waitForReadyRead()) {
        }
        if (m_socket.readLine() != "+OK\r\n") {
            qFatal("The server refused MONITOR.");
        }
    }
    QObject::connect(&m_socket, &QTcpSocket::readyRead, &m_socket, [this] {
        while (m_socket.canReadLine()) {
            // +1798000000.000000 [0 127.0.0.1:50000] "ZCARD" "shop:orders"
            const QByteArray line = m_socket.readLine().trimmed();
            m_commands.append(line.mid(line.indexOf("] ") + 2).replace('"', ""));
        }
    });
}

QByteArrayList withoutHeartbeatAndSamples(QByteArrayList commands, const QByteArray& queue)
{
    commands.removeIf([&](const QByteArray& command) {
        return command == "TIME" || command == "HELLO 2" || command.startsWith("ZCARD ") ||
               command.startsWith("MEMORY USAGE ") || command.contains(queue);
    });
    return commands;
}

} // namespace scoreline
