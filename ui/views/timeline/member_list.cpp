#include "ui/views/timeline/member_list.h"

#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "ui/kit/view/labelled_cell.h"
#include "ui/kit/widgets/controls.h"

#include <QShortcut>

namespace scoreline::views {
namespace {

enum Column { RankColumn, MemberColumn, TimeColumn, RelativeColumn, ScoreColumn };

} // namespace

MemberList::MemberList(Session& session, const KeyFacts& facts)
    : m_session(session), m_facts(facts), m_table(new RowTable("members", tr("Members"),
                                                               {{tr("Rank"), 92, true},
                                                                {tr("Member")},
                                                                {{}, timeColumnWidth},
                                                                {tr("From now"), relativeColumnWidth},
                                                                {tr("Score"), scoreColumnWidth, true}})),
      m_noteRow(new QWidget), m_note(plainLabel({}, "muted")),
      m_stop(button("stopSearch", tr("Stop"), "link")),
      m_continueSearch(button("searchOn", tr("Continue search"), "link")),
      m_page(
          std::chrono::seconds(1), [this] { return readRows(); },
          [this](const Result<Done>& outcome) {
              if (!outcome) {
                  emit readFailed(outcome.error());
              }
          })
{
    QPushButton* showAll = button("showAll", tr("Show all members"), "link");
    m_note->setObjectName("listNote");
    m_noteRow->setLayout(row({m_note, m_stop, m_continueSearch, showAll, nullptr}));
    setLayout(column({m_noteRow, {m_table, 1}}, 6));
    m_noteRow->hide();

    connect(showAll, &QPushButton::clicked, this, &MemberList::wholeSetWanted);
    connect(m_stop, &QPushButton::clicked, this, [this] {
        m_searching.cancel();
        showMatches();
    });
    connect(m_table, &RowTable::pageWanted, this, [this] { m_page.readSoon(); });
    connect(m_continueSearch, &QPushButton::clicked, this, &MemberList::continueSearch);
    m_table->enableMultiSelection();
    connect(m_table, &RowTable::selectionChanged, this, &MemberList::selectionChanged);
    auto* removal = new QShortcut(QKeySequence::Delete, m_table);
    removal->setContext(Qt::WidgetWithChildrenShortcut);
    connect(removal, &QShortcut::activated, this, &MemberList::removalWanted);
}

void MemberList::keyOpened()
{
    showRange({});
    m_table->scrollToRow(0);
    m_table->setEmptyText({});
    showRows({}, 0, {});
}

void MemberList::showRange(ScoreRange range)
{
    m_searching.cancel();
    if (m_search || range != m_range) {
        m_search.reset();
        m_stop->hide();
        m_continueSearch->hide();
        m_range = range;
        m_table->scrollToRow(0);
        m_page.restart();
    }
}

void MemberList::search(const QByteArray& glob)
{
    m_searching.cancel();
    // The poller may be in the middle of the last search.
    const bool wasActive = m_page.isActive();
    m_page.setActive(false);
    m_search.emplace(m_facts.key, glob);
    m_table->scrollToRow(0);
    continueSearch();
    m_page.setActive(wasActive);
}

void MemberList::continueSearch()
{
    m_searching.start(
        m_search->run(m_session, [this] { showMatches(); }),
        [this](const Result<Done>& outcome) {
            showMatches();
            if (!outcome) {
                emit searchFailed(outcome.error());
            }
        },
        Origin::Routine);
    showMatches();
}

void MemberList::setHighestFirst(bool highestFirst)
{
    m_highestFirst = highestFirst;
    m_table->scrollToRow(0);
    m_page.restart();
}

void MemberList::reveal(qint64 rank)
{
    const qint64 place = m_highestFirst ? m_facts.members - 1 - rank : rank;
    if (place < m_table->firstRow() || place >= m_table->firstRow() + m_table->pageSize()) {
        m_table->scrollToRow(place);
    }
}

void MemberList::select(const std::optional<QByteArray>& member)
{
    m_table->select(member);
}

QList<QByteArray> MemberList::selection() const
{
    return m_table->selection();
}

void MemberList::resizeEvent(QResizeEvent* /*event*/)
{
    showColumns();
}

void MemberList::hideEvent(QHideEvent* /*event*/)
{
    m_searching.cancel();
}

Task<Done> MemberList::readRows()
{
    if (m_search) {
        // The visible matches may have changed since they were found.
        const qint64 count = m_search->matches().size();
        const qint64 first =
            m_highestFirst ? count - m_table->firstRow() - m_table->pageSize() : m_table->firstRow();
        co_await m_search->recheck(m_session, std::max<qint64>(first, 0), m_table->pageSize());
        showMatches();
        co_return Done{};
    }
    const PageRequest request{.key = m_facts.key,
                              .range = m_range,
                              .offset = m_table->firstRow(),
                              .count = m_table->pageSize(),
                              .reversed = m_highestFirst};
    const MemberPage page = co_await readPage(m_session, request);
    if (page.offset == m_table->firstRow()) {
        m_table->setEmptyText(page.members == 0 ? tr("No members.")
                                                : tr("No members in the selected range."));
        QStringList notes;
        if (m_range != ScoreRange()) {
            notes << tr("%1 in the selected range.").arg(countText(page.inRange));
        }
        if (page.isCut) {
            notes << tr("The members are large, so %1 are read at a time.").arg(countText(page.rows.size()));
        }
        showRows(page.rows, page.inRange, notes.join(u' '));
    }
    co_return Done{};
}

void MemberList::showMatches()
{
    const QList<Member>& matches = m_search->matches();
    const qint64 end = std::min<qint64>(m_table->firstRow() + m_table->pageSize(), matches.size());
    QList<MemberRow> rows;
    for (qint64 place = m_table->firstRow(); place < end; ++place) {
        rows.append({.member = matches[m_highestFirst ? matches.size() - 1 - place : place]});
    }
    const QString found = countText(matches.size(), tr("%1 match"), tr("%1 matches"));
    const QString ending =
        m_search->isExhausted() ? tr("%1 in the whole set.") : tr("%1 in part of the set.");
    m_table->setEmptyText(m_search->isExhausted() ? tr("No member matches.") : QString());
    showRows(rows, matches.size(), (m_searching.isBusy() ? tr("%1 so far…") : ending).arg(found));
}

void MemberList::showRows(const QList<MemberRow>& members, qint64 total, const QString& note)
{
    const std::optional<double> now = valueOf(m_session.clock.now(m_facts.codec));
    QList<TableRow> rows;
    for (const auto& [rank, member] : members) {
        rows.append({member.name,
                     {{countText(rank), Colour::Muted},
                      labelledCell(member.name),
                      timeCell(m_facts, member.score),
                      relativeCell(m_facts, member.score, now),
                      scoreCell(member.score)}});
    }
    m_table->setPage(rows, total);
    m_note->setText(note);
    m_noteRow->setVisible(!note.isEmpty());
    m_stop->setVisible(m_searching.isBusy());
    m_continueSearch->setVisible(m_search && !m_search->isExhausted() && !m_searching.isBusy());
    showColumns();
}

void MemberList::showColumns()
{
    const bool hasDates = m_facts.codec.hasDates();
    const bool isRoomy = width() >= wideTableWidth;
    m_table->setColumnTitle(TimeColumn,
                            withZone(m_facts.meaning() ? meaningHeading(*m_facts.meaning()) : tr("Time")));
    m_table->setColumnShown(RankColumn, !m_search);
    m_table->setColumnShown(TimeColumn, hasDates);
    m_table->setColumnShown(RelativeColumn, m_session.clock.now(m_facts.codec) && (isRoomy || !hasDates));
    m_table->setColumnShown(ScoreColumn, isRoomy || !hasDates);
}

} // namespace scoreline::views
