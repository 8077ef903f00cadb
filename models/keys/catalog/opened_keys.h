#pragma once

#include "models/base/store/json_store.h"
#include "models/keys/catalog/key_catalog.h"
#include "models/keys/catalog/open_key.h"

namespace scoreline::inline keys {

/// If SCAN is denied, lists the keys that were opened by name before, and stores newly opened ones.
class OpenedKeys : public QObject {
    Q_OBJECT

public:
    static constexpr qsizetype maxKeys = 500;
    static constexpr qsizetype maxKeyLength = 2048;

    OpenedKeys(Session& session, KeyCatalog& catalog, const OpenKey& key);

    /// One file for each server, database and user.
    static QString pathFor(const Endpoint& endpoint);

signals:
    void failed(const scoreline::Error& error);

private:
    void update();
    void load();
    void save();

    Session& m_session;
    KeyCatalog& m_catalog;
    const OpenKey& m_key;
    JsonStore<QList<QByteArray>> m_store;
    bool m_loadStarted = false;
    /// Newest first. nullopt until the file has been read, so that an unreadable file is not replaced.
    std::optional<QList<QByteArray>> m_keys;
    TaskSlot m_file;
};

} // namespace scoreline::inline keys
