#include "models/keys/catalog/key_tree.h"

#include <algorithm>
#include <cctype>
#include <span>

namespace scoreline::inline keys {
namespace {

constexpr int maxFolderDepth = 8;

using KeySpan = std::span<const QByteArray>;

/// Sorts numbers by size: each run of digits gets its length in front.
QByteArray sortKeyOf(const KeyNode& node)
{
    const auto isDigit = [](char byte) { return byte >= '0' && byte <= '9'; };
    QByteArray key(1, node.isFolder ? '1' : '0');
    for (const auto* at = node.label.cbegin(); at != node.label.cend();) {
        const auto* end = isDigit(*at) ? std::find_if_not(at, node.label.cend(), isDigit) : at + 1;
        if (isDigit(*at)) {
            key.append('0').append(static_cast<char>(std::min<qsizetype>(end - at, 127)));
        }
        key.append(at, end - at);
        at = end;
    }
    return key;
}

/// The longest prefix that ends in a colon and that the sorted keys share.
QByteArray sharedFolder(KeySpan keys)
{
    const QByteArray& first = keys.front();
    const auto* differs =
        std::mismatch(first.begin(), first.end(), keys.back().begin(), keys.back().end()).first;
    return first.left(first.left(differs - first.begin()).lastIndexOf(':') + 1);
}

void addChildren(QList<KeyNode>& nodes, int parent, KeySpan keys, int depth)
{
    const qsizetype start = nodes[parent].path.size();
    QList<std::pair<QByteArray, int>> children;
    while (!keys.empty()) {
        const qsizetype colon = depth < maxFolderDepth ? keys.front().indexOf(':', start) : -1;
        const QByteArray prefix = keys.front().left(colon + 1);
        const auto end =
            colon < 0 ? keys.begin() + 1
                      : std::partition_point(keys.begin(), keys.end(),
                                             [&](const QByteArray& key) { return key.startsWith(prefix); });
        const KeySpan group(keys.begin(), end);
        keys = KeySpan(end, keys.end());

        KeyNode node{.isFolder = group.size() > 1, .keyCount = std::ssize(group), .parent = parent};
        node.path = node.isFolder ? sharedFolder(group) : group.front();
        node.label = node.path.mid(start, node.path.size() - start - (node.isFolder ? 1 : 0));
        children.append({sortKeyOf(node), static_cast<int>(nodes.size())});
        nodes.append(node);
        if (node.isFolder) {
            addChildren(nodes, children.last().second, group, depth + 1);
        }
    }
    std::sort(children.begin(), children.end());
    for (const auto& [sortKey, child] : std::as_const(children)) {
        nodes[child].row = static_cast<int>(nodes[parent].children.size());
        nodes[parent].children.append(child);
    }
}

} // namespace

QList<KeyNode> buildKeyTree(const QList<QByteArray>& keys)
{
    QList<KeyNode> nodes{KeyNode{.isFolder = true, .keyCount = keys.size()}};
    addChildren(nodes, 0, KeySpan(keys.constData(), static_cast<std::size_t>(keys.size())), 0);
    return nodes;
}

} // namespace scoreline::inline keys
