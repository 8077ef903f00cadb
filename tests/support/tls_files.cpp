#include "tests/support/tls_files.h"

#include <QTcpServer>

namespace scoreline {

int unusedPort()
{
    QTcpServer probe;
    probe.listen(QHostAddress::LocalHost);
    return probe.serverPort();
}

TlsFiles::TlsFiles()
{
    const QString ecKey = "-newkey ec -pkeyopt ec_paramgen_curve:P-256";
    for (const char* name : {"ca", "stranger"}) {
        openssl(QStringLiteral("req -x509 %1 -nodes -keyout %2.key -out %2.crt -subj /CN=%2 -days 2")
                    .arg(ecKey, name));
    }
    for (const QString name : {"server", "expired", "rsa", "ec"}) {
        openssl(QStringLiteral("req %1 -nodes -keyout %2.key -out %2.csr -subj /CN=%2 -addext "
                               "subjectAltName=DNS:localhost,DNS:redis.test,IP:127.0.0.1")
                    .arg(name == "rsa" ? "-newkey rsa:2048" : ecKey, name));
        openssl(
            QStringLiteral("x509 -req -in %1.csr -CA ca.crt -CAkey ca.key -copy_extensions copy -out %1.crt "
                           "-days %2")
                .arg(name, name == "expired" ? "0" : "2"));
    }
    openssl(QStringLiteral("pkey -in ec.key -aes256 -passout pass:%1 -out locked.key").arg(passphrase));
}

QStringList TlsFiles::serverSettings(int port, bool needsClientCertificate, const QString& certificate) const
{
    return {QStringLiteral("tls-port %1").arg(port), "tls-cert-file " + path(certificate + ".crt"),
            "tls-key-file " + path(certificate + ".key"), "tls-ca-cert-file " + path("ca.crt"),
            needsClientCertificate ? "tls-auth-clients yes" : "tls-auth-clients no"};
}

Login TlsFiles::withTls(Login login, int port, const QString& client) const
{
    login.endpoint.port = port;
    login.endpoint.tls = TlsSettings{.caFile = path("ca.crt")};
    if (!client.isEmpty()) {
        login.endpoint.tls->certificateFile = path(client + ".crt");
        login.endpoint.tls->keyFile = path(client + ".key");
    }
    return login;
}

void TlsFiles::openssl(const QString& arguments) const
{
    QProcess program;
    program.setWorkingDirectory(m_folder.path());
    program.start("openssl", arguments.split(u' '));
    if (!program.waitForFinished() || program.exitCode() != 0) {
        qFatal("openssl %s: %s", qPrintable(arguments), program.readAllStandardError().constData());
    }
}

} // namespace scoreline
