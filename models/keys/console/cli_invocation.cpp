#include "models/keys/console/cli_invocation.h"

#include "models/server/redis/redis_url.h"

#include <QRegularExpression>

namespace scoreline::inline keys {
namespace {

using Names = QList<QByteArray>;

/// The name in `NAME=value`, or empty.
QString variableIn(const QByteArray& word)
{
    static const QRegularExpression assignment(R"(^(?:\$env:)?([A-Za-z_]\w{0,40})=)");
    return assignment.match(QString::fromUtf8(word.left(50))).captured(1);
}

class InvocationReader {
public:
    explicit InvocationReader(const QList<ShellWord>& words) : m_words(words) {}

    Result<CliInvocation> read()
    {
        skipEnvironment();
        if (atEnd()) {
            return m_found;
        }
        if (Names{"docker", "docker-compose", "podman"}.contains(word())) {
            skipContainer();
            skipEnvironment();
        }
        if (!namesRedisCli(word())) {
            return fail(ErrorKind::BadInput, tr("This is a shell command, and the console has no shell."),
                        tr("Enter a Redis command, optionally with redis-cli or docker exec NAME redis-cli "
                           "in front."));
        }
        ++m_at;
        if (const Result<Done> skipped = skipOptions(); !skipped) {
            return fail(skipped.error());
        }
        for (const ShellWord& argument : m_words.mid(m_at)) {
            if (argument.hasPlaceholder) {
                return fail(
                    ErrorKind::BadInput,
                    tr("The command contains a $VARIABLE or a <placeholder>, which has no value here."),
                    tr("Write the value in its place, or put it in single quotes."));
            }
            m_found.command.append(argument.text);
        }
        return m_found;
    }

private:
    [[nodiscard]] bool atEnd() const { return m_at >= m_words.size(); }
    [[nodiscard]] QByteArray word() const { return m_words.value(m_at).text; }

    void noteVariable(const QByteArray& assignment)
    {
        if (const QString name = variableIn(assignment); !name.isEmpty()) {
            m_found.ignored.append(name);
        }
    }

    void skipEnvironment()
    {
        while (Names{"env", "export", "sudo", "winpty"}.contains(word()) || !variableIn(word()).isEmpty()) {
            noteVariable(word());
            ++m_at;
        }
    }

    void skipContainer()
    {
        const QString program = QString::fromLatin1(word());
        const qsizetype verb = m_at + (m_words.value(m_at + 1).text == "compose" ? 2 : 1);
        if (m_words.value(verb).text != "exec") {
            return;
        }
        m_found.ignored.append(program + " exec");
        m_isInContainer = true;
        const Names withValue{"-e", "--env", "--env-file", "-u", "--user", "-w", "--workdir", "--index"};
        for (m_at = verb + 1; word().startsWith('-'); ++m_at) {
            // Also the last of several letters, as in -ite.
            if (withValue.contains(word()) || Names{"-ie", "-te", "-ite", "-tie"}.contains(word())) {
                ++m_at;
                noteVariable(word());
            }
        }
        ++m_at;
    }

    void noteTarget(const QByteArray& option, const QByteArray& value)
    {
        static const QMap<QByteArray, UrlPart> parts{
            {"-h", UrlPart::Host}, {"-p", UrlPart::Port}, {"-s", UrlPart::Socket}, {"-n", UrlPart::Database}};
        UrlParts named;
        if (option == "-u") {
            // An unparsable URL, such as $REDIS_URL, may point to any server.
            named = readRedisUrl(QString::fromUtf8(value)).value_or(UrlParts{{UrlPart::Host, "?"}});
        } else if (parts.contains(option)) {
            named[parts[option]] = value;
        }
        for (const UrlPart part : parts) {
            // Inside a container, the same server has a different address.
            if (named.contains(part) && (part == UrlPart::Database || !m_isInContainer)) {
                m_found.target[part] = named[part];
            }
        }
    }

    Result<Done> skipOptions()
    {
        static const Names withValue = QByteArray("-h -p -s -a -u -n -t -d -D --user --pass --name --sni "
                                                  "--cacert --cacertdir --cert --key --tls-ciphers "
                                                  "--tls-ciphersuites --show-pushes")
                                           .split(' ');
        static const Names flags = QByteArray("-c -e -2 -3 -4 -6 --tls --insecure --askpass --raw --no-raw "
                                              "--csv --json --quoted-json --verbose --no-auth-warning")
                                       .split(' ');
        for (; word().startsWith('-'); ++m_at) {
            if (!withValue.contains(word()) && !flags.contains(word())) {
                // Only the option's name, because a password may be joined to it.
                static const QRegularExpression name("^(--[a-z-]{0,20}|-[A-Za-z]?)");
                return fail(ErrorKind::BadInput,
                            tr("The console does not support the redis-cli option %1.")
                                .arg(name.match(QString::fromLatin1(word().left(30))).captured()),
                            tr("Give the Redis command itself, such as SCAN or EVAL."));
            }
            m_found.ignored.append(QString::fromLatin1(word()));
            noteTarget(word(), m_words.value(m_at + 1).text);
            m_at += withValue.contains(word()) ? 1 : 0;
        }
        return Done{};
    }

    const QList<ShellWord>& m_words;
    qsizetype m_at = 0;
    bool m_isInContainer = false;
    CliInvocation m_found;
};

} // namespace

bool namesRedisCli(const QByteArray& word)
{
    const QByteArray program = word.mid(word.lastIndexOf('/') + 1);
    return Names{"redis-cli", "redis-cli.exe", "valkey-cli"}.contains(program);
}

Result<CliInvocation> readCliInvocation(const QList<ShellWord>& words)
{
    return InvocationReader(words).read();
}

} // namespace scoreline::inline keys
