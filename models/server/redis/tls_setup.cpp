#include "models/server/redis/tls_setup.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QSslConfiguration>
#include <QSslError>
#include <QSslKey>
#include <QSslSocket>

namespace scoreline::inline server {
namespace {

constexpr qint64 maxTlsFileBytes = qint64{4} * 1024 * 1024;

QString shown(const QString& path)
{
    return displayText(path.toUtf8());
}

Result<QByteArray> contentOf(const QString& path)
{
    QFile file(path);
    // Reading a pipe or a device could block forever.
    if (!QFileInfo(path).isFile() || !file.open(QIODevice::ReadOnly)) {
        return fail(ErrorKind::BadInput, tr("%1 cannot be read.").arg(shown(path)),
                    tr("Check that the file exists, and that you have permission to read it."));
    }
    if (file.size() > maxTlsFileBytes) {
        return fail(ErrorKind::BadInput,
                    tr("%1 is larger than %2.").arg(shown(path), byteSizeText(maxTlsFileBytes)),
                    tr("Choose a certificate or a key."));
    }
    const QByteArray content = file.readAll();
    return content.startsWith("\xEF\xBB\xBF") ? content.mid(3) : content;
}

QSsl::EncodingFormat encodingOf(const QByteArray& content)
{
    return content.contains("-----BEGIN") ? QSsl::Pem : QSsl::Der;
}

Result<QList<QSslCertificate>> certificatesIn(const QString& path)
{
    return contentOf(path).and_then([&](const QByteArray& content) -> Result<QList<QSslCertificate>> {
        const QList<QSslCertificate> found = QSslCertificate::fromData(content, encodingOf(content));
        if (found.isEmpty() || found.first().isNull()) {
            return fail(ErrorKind::BadInput, tr("%1 holds no certificate.").arg(shown(path)),
                        tr("Choose a certificate in PEM or DER form."));
        }
        return found;
    });
}

/// `path` is a file, or a folder that may contain other files too.
Result<QList<QSslCertificate>> authoritiesIn(const QString& path)
{
    if (!QFileInfo(path).isDir()) {
        return certificatesIn(path);
    }
    QList<QSslCertificate> found;
    for (const QFileInfo& file : QDir(path).entryInfoList(QDir::Files)) {
        found += certificatesIn(file.filePath()).value_or(QList<QSslCertificate>());
    }
    if (found.isEmpty()) {
        return fail(ErrorKind::BadInput, tr("The folder %1 holds no certificate.").arg(shown(path)),
                    tr("Choose the folder with the CA certificates."));
    }
    return found;
}

/// The system's CAs plus those from OpenSSL's variables, which Qt does not read. Empty if they add none.
QList<QSslCertificate> authoritiesWithEnvironment()
{
    QStringList paths = qEnvironmentVariable("SSL_CERT_DIR").split(QDir::listSeparator(), Qt::SkipEmptyParts);
    paths.append(qEnvironmentVariable("SSL_CERT_FILE"));
    QList<QSslCertificate> found;
    for (const QString& path : std::as_const(paths)) {
        // Qt reads these on demand, which is much faster. Like OpenSSL, this skips what cannot be read.
        if (!path.isEmpty() && path != "/etc/ssl/certs" && path != "/etc/ssl/certs/ca-certificates.crt") {
            found += authoritiesIn(path).value_or(QList<QSslCertificate>());
        }
    }
    return found.isEmpty() ? found : found + QSslConfiguration::systemCaCertificates();
}

Result<QSslKey> keyIn(const QString& path, const QSslCertificate& certificate, const QByteArray& passphrase)
{
    return contentOf(path).and_then([&](const QByteArray& content) -> Result<QSslKey> {
        // Qt silently returns a null key for the wrong algorithm. The certificate names the right one.
        const QSslKey key(content, certificate.publicKey().algorithm(), encodingOf(content), QSsl::PrivateKey,
                          passphrase.isEmpty() ? QByteArray(" ") : passphrase);
        if (!key.isNull()) {
            return key;
        }
        if (content.contains("ENCRYPTED")) {
            return fail(ErrorKind::LoginRefused,
                        passphrase.isEmpty() ? tr("The key in %1 needs a passphrase.").arg(shown(path))
                                             : tr("The passphrase does not decrypt %1.").arg(shown(path)),
                        tr("Give the key's passphrase."));
        }
        return fail(ErrorKind::BadInput, tr("%1 holds no key for the client certificate.").arg(shown(path)),
                    tr("Choose the RSA or EC private key that belongs to it."));
    });
}

Result<Done> addClientCertificate(QSslConfiguration& configuration, const Login& login)
{
    const TlsSettings& settings = *login.endpoint.tls;
    return certificatesIn(settings.certificateFile).and_then([&](const QList<QSslCertificate>& chain) {
        const QString keyFile = settings.keyFile.isEmpty() ? settings.certificateFile : settings.keyFile;
        return keyIn(keyFile, chain.first(), login.keyPassphrase).map([&](const QSslKey& key) {
            configuration.setLocalCertificateChain(chain);
            configuration.setPrivateKey(key);
            return Done{};
        });
    });
}

} // namespace

Result<QSslConfiguration> tlsConfigurationFor(const Login& login)
{
    if (!QSslSocket::supportsSsl()) {
        return fail(ErrorKind::BadInput, tr("This system's Qt has no TLS support."),
                    tr("Install OpenSSL 3."));
    }
    const TlsSettings& settings = *login.endpoint.tls;
    QSslConfiguration configuration = QSslConfiguration::defaultConfiguration();
    configuration.setPeerVerifyMode(settings.verifies ? QSslSocket::VerifyPeer : QSslSocket::VerifyNone);
    if (!settings.caFile.isEmpty()) {
        const Result<QList<QSslCertificate>> authorities = authoritiesIn(settings.caFile);
        if (!authorities) {
            return fail(authorities.error());
        }
        configuration.setCaCertificates(*authorities);
    } else if (settings.verifies) {
        static const QList<QSslCertificate> trusted = authoritiesWithEnvironment();
        if (!trusted.isEmpty()) {
            configuration.setCaCertificates(trusted);
        }
    }
    const Result<Done> added =
        settings.certificateFile.isEmpty() ? Done{} : addClientCertificate(configuration, login);
    return added.map([&](Done) { return configuration; });
}

Error explainCertificate(const QSslError& problem, const QString& address, const QString& expectedName)
{
    const QString cause = tr("The certificate of %1 was refused: %2.");
    switch (problem.error()) {
    case QSslError::HostNameMismatch: {
        const QStringList names = problem.certificate().subjectAlternativeNames().values();
        return {ErrorKind::Unreachable,
                cause.arg(address, tr("it is for %1, not for %2")
                                       .arg(names.isEmpty() ? tr("another name")
                                                            : previewText(names.join(", ").toUtf8(), 120),
                                            shown(expectedName))),
                tr("Connect by one of its names, or give that name as the TLS server name.")};
    }
    case QSslError::CertificateExpired:
    case QSslError::CertificateNotYetValid:
        return {ErrorKind::Unreachable, cause.arg(address, problem.errorString()),
                tr("Have it renewed, or check this machine's clock.")};
    default:
        return {ErrorKind::Unreachable, cause.arg(address, problem.errorString()),
                tr("Give the certificate of the CA that signed it.")};
    }
}

} // namespace scoreline::inline server
