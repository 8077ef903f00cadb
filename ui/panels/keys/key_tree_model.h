#pragma once

#include "models/keys/catalog/key_catalog.h"
#include "models/keys/catalog/key_tree.h"

#include <QAbstractItemModel>

namespace scoreline::panels {

/// The catalog's keys in folders, narrowed by a filter.
class KeyTreeModel : public QAbstractItemModel {
    Q_OBJECT

public:
    enum DataRole { PathRole = Qt::UserRole, IsFolderRole, CountTextRole, IconNameRole };

    KeyTreeModel(const KeyCatalog& catalog, const PatternStore& patterns, QObject* parent);

    /// A glob if it contains `*` or `?`; otherwise a case-insensitive substring.
    void setFilter(const QByteArray& filter);
    [[nodiscard]] QModelIndex indexOfKey(const QByteArray& key) const;
    /// Uses the current filter, which a large tree may not show yet.
    [[nodiscard]] QList<QByteArray> matchingKeys() const;
    [[nodiscard]] bool isBuilding() const { return m_building.isBusy(); }

    [[nodiscard]] QModelIndex index(int row, int column, const QModelIndex& parent) const override;
    [[nodiscard]] QModelIndex parent(const QModelIndex& child) const override;
    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& /*parent*/) const override { return 1; }
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] Qt::ItemFlags flags(const QModelIndex& index) const override;

private:
    struct Tree {
        QList<KeyNode> nodes;
        /// By path and whether it is a folder.
        QHash<std::pair<QByteArray, bool>, int> nodeByPath;
    };
    using TreePointer = std::shared_ptr<const Tree>;

    static TreePointer treeOf(const QList<QByteArray>& keys, const QByteArray& filter);
    void rebuild();
    void adopt(TreePointer tree);
    [[nodiscard]] const KeyNode& nodeAt(const QModelIndex& index) const;
    [[nodiscard]] QModelIndex indexOfNode(int node) const;
    [[nodiscard]] QString countTextOf(const KeyNode& node) const;

    const KeyCatalog& m_catalog;
    const PatternStore& m_patterns;
    QByteArray m_filter;
    /// A copy of the catalog's keys, so that typing a filter does not walk the catalog again.
    QList<QByteArray> m_keys;
    TreePointer m_tree;
    /// The keys or the filter changed after the current build started.
    bool m_isOutdated = false;
    TaskSlot m_building;
};

} // namespace scoreline::panels
