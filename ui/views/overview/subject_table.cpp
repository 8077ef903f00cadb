#include "ui/views/overview/subject_table.h"

#include "ui/kit/charts/sparkline.h"
#include "ui/kit/view/finding_text.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace scoreline::views {

using namespace health;

namespace {

/// A table with more rows scrolls, so that the tables below it stay within reach.
constexpr qsizetype maxRowsShown = 16;
constexpr int trendWidth = 112;
/// In a narrower table, the name and the status need the room of the trend and of the library.
constexpr int widthForAllColumns = 940;

QString trendTitle()
{
    return tr("Last hour");
}

/// The trend follows the count that it draws.
QList<SubjectColumn> columnsWithTrend(SubjectKind kind)
{
    QList<SubjectColumn> columns = columnsOf(kind);
    if (kind == SubjectKind::Queue || kind == SubjectKind::Index) {
        const auto count = std::ranges::find(columns, true, &SubjectColumn::isNumber);
        columns.insert(count + 1, {trendTitle(), [](const Subject&) { return QString(); }});
    }
    return columns;
}

QList<TableColumn> layoutOf(const QList<SubjectColumn>& columns)
{
    const QFontMetrics metrics(themeFont(Font::Body));
    QList<TableColumn> layout = mapped(columns, [&](const SubjectColumn& column) {
        const int width =
            column.title == trendTitle() ? trendWidth : metrics.horizontalAdvance(column.title) + 26;
        return TableColumn{column.title, column.isStatus ? 0 : width, column.isNumber};
    });
    layout.first().width = 0;
    return layout;
}

class TrendDelegate : public QStyledItemDelegate {
public:
    TrendDelegate(const Overview& overview, RowTable* table)
        : QStyledItemDelegate(table), m_overview(overview), m_table(table)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        paintRowBackground(*painter, option);
        const Subject* subject = m_overview.subject(m_table->rows().value(index.row()).id);
        const QList<history::Stretch> line =
            subject != nullptr ? m_overview.trends().lineOf(*subject) : QList<history::Stretch>();
        if (!line.isEmpty()) {
            painter->save();
            painter->setRenderHint(QPainter::Antialiasing);
            painter->setPen(
                QPen(themeColour(subject->status >= SubjectStatus::Warning ? statusColour(subject->status)
                                                                           : Colour::Muted),
                     1.4));
            paintSparkline(*painter, option.rect.adjusted(10, 6, -10, -6), line);
            painter->restore();
        }
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override
    {
        return {};
    }

private:
    const Overview& m_overview;
    RowTable* m_table;
};

} // namespace

SubjectTable::SubjectTable(const Overview& overview, SubjectKind kind)
    : SubjectTable(overview, kind, columnsWithTrend(kind))
{
}

SubjectTable::SubjectTable(const Overview& overview, SubjectKind kind, const QList<SubjectColumn>& columns)
    : RowTable(kindName(kind) + "Subjects", columns.first().title, layoutOf(columns)), m_overview(overview),
      m_kind(kind), m_columns(columns)
{
    for (int column = 0; column < columns.size(); ++column) {
        if (columns[column].title == trendTitle()) {
            setColumnDelegate(column, new TrendDelegate(overview, this));
        }
    }
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    connect(this, &RowTable::pageWanted, this, &SubjectTable::showPage);
    connect(this, &RowTable::cellClicked, this, [this](const QByteArray& id, int column) {
        const Subject* subject = m_overview.subject(id);
        m_opensFailures = m_columns[column].title == base::tr("Failed") && subject != nullptr &&
                          subject->counts && subject->counts->failed > 0;
    });
    connect(this, &RowTable::rowActivated, this, [this](const QByteArray& id) {
        emit subjectOpened(id, std::exchange(m_opensFailures, false) ? "failures" : QString());
    });
    hide();
}

QList<const Subject*> SubjectTable::subjects() const
{
    QList<const Subject*> ofKind;
    for (const Subject& subject : m_overview.status().subjects) {
        if (subject.kind == m_kind) {
            ofKind.append(&subject);
        }
    }
    return ofKind;
}

void SubjectTable::showSubjects()
{
    const qsizetype count = subjects().size();
    setVisibleRowCount(static_cast<int>(std::clamp<qsizetype>(count, 1, maxRowsShown)));
    setVisible(count > 0);
    showPage();
}

void SubjectTable::showPage()
{
    const QList<const Subject*> all = subjects();
    const QList<TableRow> page = mapped(all.mid(firstRow(), maxRowsShown), [this](const Subject* subject) {
        QList<TableCell> cells = mapped(m_columns, [subject](const SubjectColumn& column) {
            return column.isStatus
                       ? TableCell{column.text(*subject), statusColour(subject->status), Font::Strong}
                       : TableCell{column.text(*subject), column.isNumber ? Colour::Text : Colour::Muted};
        });
        cells.first() = {subject->title, Colour::Text, Font::Strong};
        return TableRow{subject->id, cells};
    });
    setPage(page, all.size());
    update();
}

void SubjectTable::resizeEvent(QResizeEvent* /*event*/)
{
    for (int column = 1; column < m_columns.size(); ++column) {
        const bool isOptional =
            m_columns[column].title == trendTitle() || (column == 1 && !m_columns[column].isStatus);
        setColumnShown(column, !isOptional || m_kind == SubjectKind::Index || width() >= widthForAllColumns);
    }
}

} // namespace scoreline::views
