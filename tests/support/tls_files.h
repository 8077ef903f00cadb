#pragma once

#include "tests/support/test_server.h"

namespace scoreline {

/// A port of 127.0.0.1 that nothing listens on just now.
int unusedPort();

/// Certificates made with the openssl program, each as NAME.crt and NAME.key:
///
///     ca         signs those below, except `stranger`
///     server     for localhost, redis.test and 127.0.0.1
///     expired    the same, but out of date
///     rsa, ec    clients. `locked.key` is the EC key under `passphrase`
///     stranger   self-signed
class TlsFiles {
public:
    static constexpr const char* passphrase = "secret-of-the-key";

    TlsFiles();

    [[nodiscard]] QString path(const QString& name) const { return m_folder.filePath(name); }
    /// Lines of redis.conf for a TLS port beside the plain one.
    [[nodiscard]] QStringList serverSettings(int port, bool needsClientCertificate = false,
                                             const QString& certificate = "server") const;
    /// The login with TLS on that port, trusting `ca`, and with this client's certificate if one is named.
    [[nodiscard]] Login withTls(Login login, int port, const QString& client = {}) const;

private:
    void openssl(const QString& arguments) const;

    QTemporaryDir m_folder;
};

} // namespace scoreline
