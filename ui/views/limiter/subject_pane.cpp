#include "ui/views/limiter/subject_pane.h"

#include "models/base/values/bytes.h"
#include "models/base/values/number_text.h"
#include "models/base/values/time_text.h"
#include "models/limiters/sliding_log/rule_hints.h"
#include "models/limiters/subjects/quota_text.h"

#include <QPainter>
#include <QStyledItemDelegate>
#include <QTreeView>
#include <QVBoxLayout>

namespace scoreline::views {

using namespace limiters;

namespace {

enum Column { Name, Used, Bar, NextSlot, TimeToLive };

/// The pause between scans, as a multiple of a scan's duration: scanning takes about a tenth of the time.
constexpr qint64 pausePerScanTime = 9;
/// How often the rows are refreshed during the first scan.
constexpr qint64 firstPassRefreshMs = 250;

/// Paints a cell that holds a percentage as a bar. The text stays, for screen readers.
class UsageBar : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        paintRowBackground(*painter, option);
        QString percent = index.data().toString();
        if (percent.isEmpty()) {
            return;
        }
        QRectF bar(option.rect.left() + 4, option.rect.center().y() - 3, option.rect.width() - 14, 7);
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(themeColour(Colour::Line));
        painter->drawRoundedRect(bar, 3.5, 3.5);
        bar.setWidth(bar.width() * std::min(percent.remove(u'%').toDouble() / 100, 1.0));
        painter->setBrush(index.data(Qt::ForegroundRole).value<QColor>());
        painter->drawRoundedRect(bar, 3.5, 3.5);
        painter->restore();
    }
};

QByteArray subjectRowId(const KeyFacts& facts)
{
    return facts.limiter ? facts.limiter->layout.format.keyOf(facts.limiter->subject) : facts.key;
}

TableRow tableRow(const SubjectRow& row, const SubjectQuery& query)
{
    // Under a wider glob than the limiter's own, the subject alone could be that of several rows.
    const bool isOwnGlob = row.facts.limiter && row.facts.limiter->layout.format.glob() == query.glob;
    const TableCell name{
        previewText(isOwnGlob ? row.facts.limiter->subject : subjectName(row.facts.key, query.glob))};
    if (!row.quota) {
        const TableCell unknown{tr("unknown"), Colour::Muted};
        return {subjectRowId(row.facts), {name, unknown, {}, unknown, unknown}};
    }
    const Quota& quota = *row.quota;
    TableCell bar;
    if (quota.remaining()) {
        bar = {QString::number(static_cast<double>(*quota.used) * 100 / static_cast<double>(*quota.capacity),
                               'f', 0) +
                   u'%',
               quota.isThrottled() ? Colour::Danger : Colour::Accent};
    }
    const bool leaks =
        quota.neverExpires && quota.codec.isTime() && !(row.facts.limiter && row.facts.isSortedSet);
    return {subjectRowId(row.facts),
            {name,
             {usedText(quota)},
             bar,
             {nextAllowedText(quota), quota.nextAllowed ? Colour::Text : Colour::Muted},
             leaks ? TableCell{tr("▲ never expires"), Colour::Warning}
                   : TableCell{quota.neverExpires ? tr("none") : timeToLiveText(quota)}}};
}

} // namespace

SubjectPane::SubjectPane(Session& session)
    : m_session(session),
      m_table(new RowTable(
          "subjects", tr("Subjects"),
          {{tr("Subject")}, {tr("Used"), 96}, {{}, 130}, {tr("Next slot"), 124}, {tr("TTL"), 100}})),
      m_summary(statusLabel("subjectSummary", "muted")),
      m_pagePoller(
          1s, [this] { return readPage(); },
          [this](const Result<QList<SubjectRow>>& rows) { showPage(rows); }),
      m_scanPoller(
          2s, [this] { return scan(); },
          [this](const Result<Done>& outcome) {
              m_scanProblem = outcome ? std::nullopt : std::optional(outcome.error());
              showSummary();
          })
{
    addPoller(m_scanPoller);
    addPoller(m_pagePoller);
    m_table->setColumnDelegate(Bar, new UsageBar(this));
    QVBoxLayout* layout = paneLayout(this);
    addItems(*layout, {{m_table, 1}, m_summary});
    connect(m_table, &RowTable::pageWanted, this, [this] { m_pagePoller.readSoon(); });
    connect(m_table, &RowTable::rowPicked, this, &SubjectPane::pick);
}

void SubjectPane::setQuery(const std::optional<SubjectQuery>& query, const KeyFacts& open)
{
    m_table->select(subjectRowId(open));
    if (query != m_query) {
        restartAround([&] {
            m_query = query;
            startOver();
        });
    }
}

void SubjectPane::pick(const QByteArray& id)
{
    const auto row =
        std::ranges::find(m_rows, id, [](const SubjectRow& each) { return subjectRowId(each.facts); });
    if (row != m_rows.end()) {
        emit subjectPicked(KeyFacts(row->facts));
    }
}

void SubjectPane::startOver()
{
    m_rows.clear();
    m_scan.reset();
    m_totals.reset();
    m_scanProblem.reset();
    m_nextScan = QDeadlineTimer();
    m_table->scrollToRow(0);
    m_table->setPage({}, 0);
    showSummary();
}

Task<Done> SubjectPane::scan()
{
    if (!m_scan && !m_nextScan.hasExpired()) {
        co_return Done{};
    }
    // Rerun the scan as a routine refresh, or it would push the user's commands out of the log.
    const Origin origin = co_await currentOrigin();
    if (origin == Origin::User) {
        m_scanPoller.readSoon();
        co_return Done{};
    }
    if (!m_scan) {
        m_scan.emplace(m_session, *m_query);
        m_sinceScanBegan.start();
        m_scanWorkMs = 0;
    }
    QDeadlineTimer nextRefresh;
    while (!m_scan->totals().isComplete()) {
        QElapsedTimer sinceStepBegan;
        sinceStepBegan.start();
        co_await m_scan->step();
        m_scanWorkMs += sinceStepBegan.elapsed();
        if (!m_totals && nextRefresh.hasExpired()) {
            nextRefresh.setRemainingTime(firstPassRefreshMs);
            m_pagePoller.readSoon();
        }
    }
    m_totals = m_scan->totals();
    m_sinceShownScanBegan = m_sinceScanBegan;
    m_scan.reset();
    // The read budget paces a repeated scan.
    m_nextScan.setRemainingTime(origin == Origin::Background ? 0 : m_scanWorkMs * pausePerScanTime);
    m_pagePoller.readSoon();
    co_return Done{};
}

Task<QList<SubjectRow>> SubjectPane::readPage()
{
    return readSubjects(m_session, *m_query, totals().page(m_table->firstRow(), m_table->pageSize()));
}

const SubjectTotals& SubjectPane::totals() const
{
    static const SubjectTotals nothing;
    if (m_totals) {
        return *m_totals;
    }
    return m_scan ? m_scan->totals() : nothing;
}

void SubjectPane::showPage(const Result<QList<SubjectRow>>& rows)
{
    if (rows) {
        m_rows = *rows;
        const QList<TableRow> shown =
            mapped(*rows, [&](const SubjectRow& row) { return tableRow(row, *m_query); });
        m_table->setPage(shown, totals().listed());
    }
    showSummary();
}

QString SubjectPane::coverageText() const
{
    if (!m_totals) {
        return tr("Scanned %1% of the keyspace so far.").arg(static_cast<int>(totals().covered() * 100));
    }
    const std::chrono::seconds age(m_sinceShownScanBegan.elapsed() / 1000);
    return age < 3s ? tr("Scanned the whole keyspace just now.")
                    : tr("Scanned the whole keyspace %1 ago.").arg(durationText(age));
}

void SubjectPane::showSummary()
{
    const bool hasFigures = m_totals || totals().subjects() > 0;
    const QString figures = hasFigures ? totals().text() + ". " + coverageText() : coverageText();
    if (!m_query) {
        m_table->setEmptyText(tr("The subjects need a clock and a valid rule."));
        m_summary->clear();
    } else if (m_scanProblem) {
        m_table->setEmptyText(tr("The subjects are unknown. %1").arg(m_scanProblem->message()));
        m_summary->setText(hasFigures ? figures + u' ' + m_scanProblem->cause : QString());
    } else {
        m_table->setEmptyText(m_totals && m_totals->subjects() == 0
                                  ? tr("No key of this kind matches %1.").arg(previewText(m_query->glob, 60))
                                  : tr("Looking for subjects…"));
        m_summary->setText(figures);
    }
}

} // namespace scoreline::views
