#pragma once

#include "models/base/async/poller.h"
#include "models/keys/facts/key_facts.h"
#include "models/keys/timeline/member_page.h"
#include "models/keys/timeline/member_search.h"
#include "ui/kit/widgets/row_table.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace scoreline::views {

/// The table of members: all of them, a range of scores, or the matches of a search.
class MemberList : public QWidget {
    Q_OBJECT

public:
    /// `facts` is the view's, and changes in place.
    MemberList(Session& session, const KeyFacts& facts);

    void keyOpened();
    /// Ends a search. An unbounded range is the whole set.
    void showRange(ScoreRange range);
    void search(const QByteArray& glob);
    void setHighestFirst(bool highestFirst);
    /// Scrolls to the rank if it is not visible. Only for the whole set.
    void reveal(qint64 rank);
    void select(const std::optional<QByteArray>& member);

    /// In the order selected.
    [[nodiscard]] QList<QByteArray> selection() const;
    [[nodiscard]] Poller& poller() { return m_page; }

signals:
    void selectionChanged();
    void removalWanted();
    void wholeSetWanted();
    void searchFailed(const scoreline::Error& error);
    void readFailed(const scoreline::Error& error);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    Task<Done> readRows();
    void continueSearch();
    void showMatches();
    void showRows(const QList<MemberRow>& members, qint64 total, const QString& note);
    void showColumns();

    Session& m_session;
    const KeyFacts& m_facts;
    RowTable* m_table;
    QWidget* m_noteRow;
    QLabel* m_note;
    QPushButton* m_stop;
    QPushButton* m_continueSearch;
    ScoreRange m_range;
    bool m_highestFirst = false;
    std::optional<MemberSearch> m_search;
    TaskSlot m_searching;
    Poller m_page;
};

} // namespace scoreline::views
