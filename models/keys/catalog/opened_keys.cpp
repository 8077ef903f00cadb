#include "models/keys/catalog/opened_keys.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace scoreline::inline keys {
namespace {

using Keys = QList<QByteArray>;

Keys readKeys(JsonFields& file)
{
    Keys keys;
    for (const QJsonValue& name : file.list("keys_hex")) {
        keys.append(file.fromHex("keys_hex", name));
    }
    return keys.mid(0, OpenedKeys::maxKeys);
}

QJsonObject keysJson(const Keys& keys)
{
    const QJsonArray names =
        mappedTo<QJsonArray>(keys.mid(0, OpenedKeys::maxKeys),
                             [](const QByteArray& name) { return QString::fromLatin1(name.toHex()); });
    return {{"keys_hex", names}};
}

} // namespace

OpenedKeys::OpenedKeys(Session& session, KeyCatalog& catalog, const OpenKey& key)
    : m_session(session), m_catalog(catalog), m_key(key),
      m_store(pathFor(session.client.endpoint()), {1, readKeys, keysJson})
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
    m_file.start(m_store.readInBackground(), [this](const Result<Keys>& keys) {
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
    const auto putFirst = [key](Keys& keys) {
        keys.removeAll(key);
        keys.prepend(key);
    };
    m_file.start(m_store.changeInBackground(putFirst), [this](const Result<Keys>& saved) {
        if (saved) {
            update();
        } else {
            emit failed(saved.error());
        }
    });
}

} // namespace scoreline::inline keys
