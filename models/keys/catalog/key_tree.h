#pragma once

#include <QByteArray>
#include <QList>

namespace scoreline::inline keys {

struct KeyNode {
    /// The part of the name below the parent folder.
    QByteArray label;
    /// The key itself, or the folder's prefix with its closing colon.
    QByteArray path;
    bool isFolder = false;
    qsizetype keyCount = 1;
    int parent = -1;
    int row = 0;
    QList<int> children;
};

/// Groups keys into folders at their colons. A folder has at least two keys, and single-child folders merge.
/// Keys come before folders, and user2 before user10. Node 0 is the root. `keys` must be sorted by bytes.
QList<KeyNode> buildKeyTree(const QList<QByteArray>& keys);

} // namespace scoreline::inline keys
