#include "models/keys/catalog/opened_keys.h"

#include "models/base/async/background.h"
#include "models/base/store/file_lock.h"
#include "models/base/store/json_file.h"
#include "models/base/store/locations.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>

namespace scoreline::inline keys {
namespace {

constexpr int fileFormat = 1;
using Keys = QList<QByteArray>;

Result<Keys> readKeys(const QString& path)
{
    if (!QFile::exists(path)) {
        return Keys();
    }
    return readJsonFile(path, fileFormat).and_then([&](const QJsonObject& content) -> Result<Keys> {
        const Error fault(ErrorKind::Storage, tr("This must be a list of names in hex."),
                          tr("Delete the file to start a new list."));
        if (!content["keys_hex"].isArray()) {
            return errorInFile(path, "keys_hex", fault);
        }
        Keys keys;
        const QJsonArray names = content["keys_hex"].toArray();
        for (const auto& name : names) {
            const QByteArray hex = name.toString().toLatin1().toLower();
            keys.append(QByteArray::fromHex(hex));
            if (!name.isString() || keys.last().toHex() != hex) {
                return errorInFile(path, "keys_hex", fault);
            }
        }
        return keys.mid(0, OpenedKeys::maxKeys);
    });
}

/// The file is read again, because another window may have added to it.
Result<Done> addKey(const QString& path, const QByteArray& key)
{
    return changeFile(path, readKeys, [&](Keys keys) {
        keys.removeAll(key);
        keys.prepend(key);
        QJsonArray names;
        for (const QByteArray& name : keys.mid(0, OpenedKeys::maxKeys)) {
            names.append(QString::fromLatin1(name.toHex()));
        }
        return writeJsonFile(path, {{"format", fileFormat}, {"keys_hex", names}});
    });
}

} // namespace

OpenedKeys::OpenedKeys(Session& session, KeyCatalog& catalog, const OpenKey& key, QObject* parent)
    : QObject(parent), m_session(session), m_catalog(catalog), m_key(key),
      m_path(pathFor(session.client.endpoint()))
{
    connect(&catalog, &KeyCatalog::keysChanged, this, &OpenedKeys::update);
    connect(&key, &OpenKey::changed, this, &OpenedKeys::update);
}

QString OpenedKeys::pathFor(const Endpoint& endpoint)
{
    const QStringList identity{endpoint.address(), QString::number(endpoint.database), endpoint.userName()};
    const QByteArray digest =
        QCryptographicHash::hash(identity.join(u'\n').toUtf8(), QCryptographicHash::Sha256);
    return dataPath("opened-keys/" + QString::fromLatin1(digest.left(10).toHex()) + ".json");
}

void OpenedKeys::update()
{
    if (!m_catalog.problem() || !m_catalog.problem()->isDenied() || m_file.isBusy()) {
        return;
    }
    const std::optional<KeyFacts>& facts = m_key.facts();
    if (!std::exchange(m_loadStarted, true)) {
        load();
    } else if (m_keys && facts && facts->members > 0 && facts->key.size() <= maxKeyLength &&
               !m_keys->contains(facts->key)) {
        save();
    }
}

void OpenedKeys::load()
{
    m_file.start(runInBackground<Keys>([path = m_path] { return readKeys(path); }),
                 [this](const Result<Keys>& keys) {
                     if (!keys) {
                         emit failed(keys.error());
                         return;
                     }
                     m_keys = *keys;
                     for (const QByteArray& key : *keys) {
                         if (m_session.client.policy().covers(key)) {
                             m_catalog.add(key);
                         }
                     }
                     update();
                 });
}

void OpenedKeys::save()
{
    const QByteArray key = m_key.facts()->key;
    m_keys->prepend(key);
    m_file.start(runInBackground<Done>([path = m_path, key] { return addKey(path, key); }),
                 [this](const Result<Done>& saved) {
                     if (saved) {
                         update();
                     } else {
                         emit failed(saved.error());
                     }
                 });
}

} // namespace scoreline::inline keys
