#include "ui/keys/key_tree_model.h"

#include "models/core/bytes.h"
#include "models/core/glob.h"
#include "models/core/number_text.h"
#include "models/patterns/recognition.h"
#include "ui/widgets/controls.h"

namespace scoreline {

KeyTreeModel::KeyTreeModel(const KeyCatalog& catalog, const PatternBook& patterns, QObject* parent)
    : QAbstractItemModel(parent), m_catalog(catalog), m_patterns(patterns), m_nodes(buildKeyTree({}))
{
    connect(&catalog, &KeyCatalog::keysChanged, this, &KeyTreeModel::rebuild);
}

void KeyTreeModel::setFilter(const QByteArray& filter)
{
    m_filter = filter;
    rebuild();
}

QModelIndex KeyTreeModel::indexOfKey(const QByteArray& key) const
{
    return indexOfNode(m_nodeByPath.value({key, false}));
}

QModelIndex KeyTreeModel::index(int row, int column, const QModelIndex& parent) const
{
    return column == 0 ? indexOfNode(nodeAt(parent).children.value(row)) : QModelIndex();
}

QModelIndex KeyTreeModel::parent(const QModelIndex& child) const
{
    return indexOfNode(nodeAt(child).parent);
}

int KeyTreeModel::rowCount(const QModelIndex& parent) const
{
    return static_cast<int>(nodeAt(parent).children.size());
}

QVariant KeyTreeModel::data(const QModelIndex& index, int role) const
{
    const KeyNode& node = nodeAt(index);
    switch (index.isValid() ? role : -1) {
    case Qt::DisplayRole:
        return node.label.isEmpty() ? tr("(empty)") : previewText(node.label);
    case Qt::ToolTipRole:
        return plainToolTip(previewText(node.path, 400));
    case Qt::AccessibleDescriptionRole:
    case CountTextRole:
        return countTextOf(node);
    case PathRole:
        return node.path;
    case IsFolderRole:
        return node.isFolder;
    case IconNameRole: {
        const std::optional<Role> known =
            m_catalog.entries().value(node.path).isQueue ? Role::Queue : m_patterns.lookUp(node.path).role;
        const std::optional<Role> shown = known ? known : guessRole(node.path);
        return shown ? roleName(*shown) : QStringLiteral("set");
    }
    default:
        return {};
    }
}

Qt::ItemFlags KeyTreeModel::flags(const QModelIndex& index) const
{
    if (!index.isValid()) {
        return {};
    }
    return nodeAt(index).isFolder ? Qt::ItemIsEnabled
                                  : Qt::ItemIsEnabled | Qt::ItemIsSelectable | Qt::ItemNeverHasChildren;
}

void KeyTreeModel::rebuild()
{
    const bool isGlob = m_filter.contains('*') || m_filter.contains('?');
    const QByteArray lowered = m_filter.toLower();
    m_keys = m_catalog.entries().keys();
    if (!m_filter.isEmpty()) {
        m_keys.removeIf([&](const QByteArray& key) {
            return isGlob ? !globMatches(m_filter, key) : !key.toLower().contains(lowered);
        });
    }

    // A layout change, not a reset, so that the view keeps its place, its selection and its open folders.
    emit layoutAboutToBeChanged();
    const QList<KeyNode> before = std::exchange(m_nodes, buildKeyTree(m_keys));
    m_nodeByPath.clear();
    for (int node = 1; node < m_nodes.size(); ++node) {
        m_nodeByPath.insert({m_nodes[node].path, m_nodes[node].isFolder}, node);
    }
    const QModelIndexList held = persistentIndexList();
    QModelIndexList moved;
    for (const QModelIndex& index : held) {
        const KeyNode& node = before[static_cast<qsizetype>(index.internalId())];
        moved.append(indexOfNode(m_nodeByPath.value({node.path, node.isFolder})));
    }
    changePersistentIndexList(held, moved);
    emit layoutChanged();
}

const KeyNode& KeyTreeModel::nodeAt(const QModelIndex& index) const
{
    return m_nodes[index.isValid() ? static_cast<qsizetype>(index.internalId()) : 0];
}

QModelIndex KeyTreeModel::indexOfNode(int node) const
{
    return node > 0 ? createIndex(m_nodes[node].row, 0, static_cast<quintptr>(node)) : QModelIndex();
}

QString KeyTreeModel::countTextOf(const KeyNode& node) const
{
    if (node.isFolder) {
        return tr("%1 keys").arg(compactCountText(node.keyCount));
    }
    const CatalogEntry entry = m_catalog.entries().value(node.path);
    if (entry.isForbidden) {
        return tr("no access");
    }
    return entry.members ? compactCountText(*entry.members) : QString();
}

} // namespace scoreline
