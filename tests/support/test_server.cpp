#include "tests/support/test_server.h"

#include "models/server/redis/wire_format.h"
#include "tests/support/test_paths.h"

#include <QFile>

#include <csignal>

namespace scoreline {

TestServer::TestServer(const QStringList& settings)
    : m_process(
          QStringList{"save \"\"", "user default off", "user admin on >secret-of-the-admin ~* &* +@all"} +
              settings,
          m_folder.path())
{
    must(m_process.start());
    m_admin = std::make_unique<Client>(adminLogin(), Policy{.readOnly = false});
}

Login TestServer::addUser(const QString& name, const QString& rules, const QByteArray& password)
{
    Command command("ACL", "SETUSER", name.toUtf8(), "reset", "on", QByteArray('>' + password));
    for (const QString& rule : rules.split(u' ', Qt::SkipEmptyParts)) {
        command.add(rule.toUtf8());
    }
    must(m_admin->call(command));
    return {.endpoint = {.port = m_process.port(), .user = name}, .password = password};
}

void TestServer::loadFixture(const QString& name)
{
    QFile file(sourcePath("tests/fixtures/" + name));
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("There is no fixture %s.", qPrintable(name));
    }
    QList<Command> commands;
    for (const Reply& words : must(ReplyReader().feed(file.readAll()))) {
        commands.append(Command(words.at(0).bytes.constData()));
        for (qsizetype index = 1; index < words.size(); ++index) {
            commands.last().add(words.at(index).bytes);
        }
    }
    must(m_admin->callAll(commands));
}

QList<QByteArray> TestServer::members(const QByteArray& key)
{
    QList<QByteArray> names;
    for (const Reply& item : run("ZRANGE", key, 0, -1).items) {
        names.append(item.bytes);
    }
    return names;
}

Login TestServer::adminLogin() const
{
    return {.endpoint = {.port = m_process.port(), .user = "admin"}, .password = "secret-of-the-admin"};
}

Freeze::Freeze(TestServer& server) : m_processId(server.process().processId())
{
    ::kill(static_cast<pid_t>(m_processId), SIGSTOP);
}

Freeze::~Freeze()
{
    ::kill(static_cast<pid_t>(m_processId), SIGCONT);
}

TestSession::TestSession(const Login& login, const Policy& policy)
    : m_patterns(m_folder.filePath("patterns.json")), m_session(login, policy, m_patterns)
{
    must(m_session.clock.synchronize());
}

} // namespace scoreline
