#include "app/secrets/system_keychain.h"

#include "models/base/values/bytes.h"

#include <qt6keychain/keychain.h>

namespace scoreline::app {
namespace {

constexpr const char* service = "Scoreline";

/// The job deletes itself when it has finished, whether or not the task is still there.
Task<std::optional<QByteArray>> finish(QKeychain::Job* job, QString entry)
{
    const Completion<std::optional<QByteArray>> finished;
    job->setKey(entry);
    job->setInsecureFallback(false);
    QObject::connect(job, &QKeychain::Job::finished, job, [job, finished] {
        const auto* reader = qobject_cast<QKeychain::ReadPasswordJob*>(job);
        if (job->error() == QKeychain::NoError && reader != nullptr) {
            finished.resolve(std::optional(reader->binaryData()));
        } else if (job->error() == QKeychain::NoError || job->error() == QKeychain::EntryNotFound) {
            finished.resolve(std::optional<QByteArray>());
        } else {
            finished.resolve(fail(ErrorKind::Storage, tr("The system's keychain is not available (%1).")
                                                          .arg(previewText(job->errorString().toUtf8()))));
        }
    });
    job->start();
    co_return co_await finished;
}

} // namespace

Task<std::optional<QByteArray>> SystemKeychain::read(QString entry)
{
    co_return co_await finish(new QKeychain::ReadPasswordJob(service), entry);
}

Task<Done> SystemKeychain::write(QString entry, QByteArray secret)
{
    auto* job = new QKeychain::WritePasswordJob(service);
    job->setBinaryData(secret);
    co_await finish(job, entry);
    co_return Done{};
}

Task<Done> SystemKeychain::erase(QString entry)
{
    co_await finish(new QKeychain::DeletePasswordJob(service), entry);
    co_return Done{};
}

} // namespace scoreline::app
