#include "ui/panels/keys/key_tree_model.h"

#include "models/base/async/background.h"
#include "models/base/values/bytes.h"
#include "models/base/values/glob.h"
#include "models/base/values/number_text.h"
#include "models/keys/patterns/recognition.h"
#include "ui/kit/widgets/controls.h"

namespace scoreline::panels {
namespace {

/// A larger tree is built on another thread.
constexpr qsizetype maxKeysArrangedAtOnce = 2000;

QList<QByteArray> narrowed(QList<QByteArray> keys, const QByteArray& filter)
{
    const bool isGlob = filter.contains('*') || filter.contains('?');
    const QByteArray lowered = filter.toLower();
    if (!filter.isEmpty()) {
        keys.removeIf([&](const QByteArray& key) {
            return isGlob ? !globMatches(filter, key) : !key.toLower().contains(lowered);
        });
    }
    return keys;
}

} // namespace

KeyTreeModel::KeyTreeModel(const KeyCatalog& catalog, const PatternStore& patterns, QObject* parent)
    : QAbstractItemModel(parent), m_catalog(catalog), m_patterns(patterns), m_tree(treeOf({}, {}))
{
    connect(&catalog, &KeyCatalog::keysChanged, this, [this] {
        m_keys = m_catalog.entries().keys();
        rebuild();
    });
}

void KeyTreeModel::setFilter(const QByteArray& filter)
{
    m_filter = filter;
    rebuild();
}

QList<QByteArray> KeyTreeModel::matchingKeys() const
{
    return narrowed(m_catalog.entries().keys(), m_filter);
}

QModelIndex KeyTreeModel::indexOfKey(const QByteArray& key) const
{
    return indexOfNode(m_tree->nodeByPath.value({key, false}));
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

KeyTreeModel::TreePointer KeyTreeModel::treeOf(const QList<QByteArray>& keys, const QByteArray& filter)
{
    auto tree = std::make_shared<Tree>();
    tree->nodes = buildKeyTree(narrowed(keys, filter));
    tree->nodeByPath.reserve(tree->nodes.size());
    for (int node = 1; node < tree->nodes.size(); ++node) {
        tree->nodeByPath.insert({tree->nodes[node].path, tree->nodes[node].isFolder}, node);
    }
    return tree;
}

void KeyTreeModel::rebuild()
{
    m_isOutdated = m_building.isBusy();
    if (m_isOutdated) {
        return;
    }
    if (m_keys.size() <= maxKeysArrangedAtOnce) {
        adopt(treeOf(m_keys, m_filter));
        return;
    }
    m_building.start(
        runInBackground<TreePointer>([keys = m_keys, filter = m_filter] { return treeOf(keys, filter); }),
        [this](const Result<TreePointer>& tree) {
            adopt(*tree);
            if (m_isOutdated) {
                rebuild();
            }
        });
}

void KeyTreeModel::adopt(TreePointer tree)
{
    // A layout change, not a reset, so that the view keeps its place, its selection and its open folders.
    emit layoutAboutToBeChanged();
    TreePointer before = std::exchange(m_tree, std::move(tree));
    const QModelIndexList held = persistentIndexList();
    QModelIndexList moved;
    for (const QModelIndex& index : held) {
        const KeyNode& node = before->nodes[static_cast<qsizetype>(index.internalId())];
        moved.append(indexOfNode(m_tree->nodeByPath.value({node.path, node.isFolder})));
    }
    changePersistentIndexList(held, moved);
    emit layoutChanged();
    if (before->nodes.size() > maxKeysArrangedAtOnce) {
        // Freeing a large tree takes longer than a frame.
        backgroundThreads().start([before = std::move(before)]() mutable { before.reset(); });
    }
}

const KeyNode& KeyTreeModel::nodeAt(const QModelIndex& index) const
{
    return m_tree->nodes[index.isValid() ? static_cast<qsizetype>(index.internalId()) : 0];
}

QModelIndex KeyTreeModel::indexOfNode(int node) const
{
    return node > 0 ? createIndex(m_tree->nodes[node].row, 0, static_cast<quintptr>(node)) : QModelIndex();
}

QString KeyTreeModel::countTextOf(const KeyNode& node) const
{
    if (node.isFolder) {
        return (node.keyCount == 1 ? tr("%1 key") : tr("%1 keys")).arg(compactCountText(node.keyCount));
    }
    const CatalogEntry entry = m_catalog.entries().value(node.path);
    if (entry.isDenied) {
        return tr("no access");
    }
    return entry.members ? compactCountText(*entry.members) : QString();
}

} // namespace scoreline::panels
