#pragma once

#include "models/history/key_history.h"
#include "models/keys/catalog/key_catalog.h"
#include "ui/panels/keys/subject_list.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QPushButton;
class QTreeView;

namespace scoreline::panels {

class KeyTreeModel;
class Sparklines;

/// The tree of sorted sets, with a field that filters it or opens a key by name.
class KeyPanel : public QWidget {
    Q_OBJECT

public:
    KeyPanel(KeyCatalog& catalog, const PatternStore& patterns);

    /// Gives a sparkline to each key that has a history.
    void showSparklinesFrom(history::KeyHistory& history);
    /// Puts the subjects first, and folds the tree under them.
    void showSubjects(SubjectList* subjects);
    void markOpen(const QByteArray& key);
    void focusFilter();
    /// True when the tree shows what a finished scan has found.
    [[nodiscard]] bool isSettled() const;

signals:
    void keyChosen(const QByteArray& key);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void treeChanged();
    void foldTree();
    void arrangeFolders(const QModelIndex& parent);
    void reportVisibleKeys();
    void openTypedKey();

    KeyCatalog& m_catalog;
    KeyTreeModel* m_model;
    QLineEdit* m_filter;
    QTreeView* m_tree;
    QLabel* m_note;
    SubjectList* m_subjects = nullptr;
    QPushButton* m_unfold = nullptr;
    /// nullopt until the user has folded or unfolded it.
    std::optional<bool> m_isTreeWanted;
    Sparklines* m_sparklines = nullptr;
    std::optional<QByteArray> m_open;
    QSet<QByteArray> m_closedByUser;
    QSet<QByteArray> m_openedByUser;
    /// The first scan, or a new filter, is still filling the tree, so a folder may yet turn out too large.
    bool m_isFilling = true;
    bool m_isUpdating = false;
    bool m_mustRevealOpen = false;
};

} // namespace scoreline::panels
