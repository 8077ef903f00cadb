#include "ui/panels/keys/subject_list.h"

#include "models/base/values/number_text.h"
#include "models/health/overview/subject_text.h"
#include "ui/kit/view/finding_text.h"
#include "ui/panels/keys/row_highlight.h"

#include <QPainter>
#include <QScopedValueRollback>
#include <QStandardItemModel>
#include <QStyledItemDelegate>

namespace scoreline::panels {

using namespace health;

namespace {

constexpr int subjectRowHeight = 28;
/// The filter reaches the others.
constexpr qsizetype maxListedOfAKind = 200;

enum SubjectRole { IdRole = Qt::UserRole, SymbolRole, ColourRole, CountRole };

struct SubjectRow {
    /// nullopt for a heading.
    std::optional<QByteArray> id;
    QString title;
    QString symbol;
    Colour colour = Colour::Muted;
    QString count;
    QString status;
};

class SubjectDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        QRect free = option.rect.adjusted(7, 0, -7, 0);
        if (!index.data(IdRole).isValid()) {
            painter->setFont(themeFont(Font::SmallStrong));
            painter->setPen(themeColour(Colour::Muted));
            painter->drawText(free.adjusted(0, 0, 0, -2), Qt::AlignBottom, index.data().toString());
            return;
        }
        const bool selected = option.state.testFlag(QStyle::State_Selected);
        paintRowHighlight(*painter, option);
        painter->setFont(themeFont(Font::Body));
        painter->setPen(themeColour(static_cast<Colour>(index.data(ColourRole).toInt())));
        painter->drawText(free, Qt::AlignVCenter, index.data(SymbolRole).toString());
        if (index.row() > 0) {
            painter->setPen(themeColour(Colour::Muted));
        }
        const QString count = index.data(CountRole).toString();
        painter->drawText(free, Qt::AlignRight | Qt::AlignVCenter, count);
        free.adjust(19, 0, -painter->fontMetrics().horizontalAdvance(count) - 8, 0);
        painter->setFont(themeFont(selected ? Font::Strong : Font::Body));
        painter->setPen(themeColour(Colour::Text));
        painter->drawText(
            free, Qt::AlignVCenter,
            painter->fontMetrics().elidedText(index.data().toString(), Qt::ElideMiddle, free.width()));
    }

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& /*option*/,
                                 const QModelIndex& /*index*/) const override
    {
        return {0, subjectRowHeight};
    }
};

/// A queue's waiting or failing jobs, a limiter's throttled subjects, or an index's members.
QString sizeText(const Subject& subject)
{
    const KeyGroup& keys = subject.keys;
    if (subject.kind == SubjectKind::Queue) {
        if (subject.findings.value(0).cause == "failing" && subject.counts && subject.counts->failed > 0) {
            return tr("%1 failed").arg(compactCountText(*subject.counts->failed));
        }
        return subject.counts && subject.counts->waiting > 0 ? compactCountText(*subject.counts->waiting)
                                                             : QString();
    }
    if (subject.kind == SubjectKind::Limiter) {
        return keys.throttled && !keys.isSampled()
                   ? tr("%1 of %2").arg(countText(*keys.throttled), compactCountText(keys.keyCount))
                   : compactCountText(keys.keyCount);
    }
    return keys.denial && keys.members == 0 ? QString() : compactCountText(keys.members);
}

SubjectRow overviewRow(const DatabaseStatus& status)
{
    const QList<Finding> problems = status.problems();
    SubjectRow row{.id = QByteArray(), .title = tr("Overview"), .symbol = "⌂"};
    if (!problems.isEmpty()) {
        row.colour = toneColour(problems.first().severity);
        row.count = countText(problems.size());
        row.status = countText(problems.size(), tr("%1 problem"), tr("%1 problems"));
    }
    return row;
}

} // namespace

SubjectList::SubjectList(const Overview& overview)
    : m_overview(overview), m_rows(new QStandardItemModel(0, 1, this))
{
    setNames(this, "subjectList", tr("Queues, rate limits and indexes"));
    setModel(m_rows);
    setItemDelegate(new SubjectDelegate(this));
    setUniformItemSizes(true);
    setEditTriggers(NoEditTriggers);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    viewport()->setAttribute(Qt::WA_Hover);
    connect(&overview, &Overview::changed, this, &SubjectList::showSubjects);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) { choose(selected.indexes().value(0)); });
    // The overview stays selected during a search of all jobs.
    connect(this, &QAbstractItemView::clicked, this, [this](const QModelIndex& index) {
        if (index.data(IdRole).toByteArray().isEmpty()) {
            choose(index);
        }
    });
    showSubjects();
}

void SubjectList::setFilter(const QString& text)
{
    m_filter = text;
    showSubjects();
}

void SubjectList::markOverview()
{
    markOpen(QByteArray());
}

void SubjectList::markOpen(const std::optional<QByteArray>& id)
{
    if (std::exchange(m_open, id) != id) {
        showMark();
    }
}

bool SubjectList::needsKeyTree() const
{
    const bool isKnown = m_overview.checkup().diagnosis() || m_overview.checkup().problem();
    return isKnown && (m_rows->rowCount() == 1 || !selectionModel()->hasSelection());
}

std::optional<QByteArray> SubjectList::idOfQueueNamed(const QByteArray& name) const
{
    QList<QByteArray> ids;
    for (const Subject& subject : m_overview.status().subjects) {
        if (subject.queue && subject.library != ownLibrary && subject.name == name) {
            ids.append(subject.id);
        }
    }
    return ids.size() == 1 ? std::optional(ids.first()) : std::nullopt;
}

QSize SubjectList::minimumSizeHint() const
{
    return {0, subjectRowHeight};
}

void SubjectList::showSubjects()
{
    const DatabaseStatus& status = m_overview.status();
    QList<SubjectRow> rows{overviewRow(status)};
    const QList<std::pair<SubjectKind, QString>> headings{{SubjectKind::Queue, tr("Queues")},
                                                          {SubjectKind::Limiter, tr("Rate limits")},
                                                          {SubjectKind::Index, tr("Indexes")}};
    for (const auto& [kind, heading] : headings) {
        QList<SubjectRow> ofKind;
        for (const Subject& subject : status.subjects) {
            if (subject.kind == kind && subject.title.contains(m_filter, Qt::CaseInsensitive)) {
                ofKind.append({subject.id, subject.title, statusSymbol(subject.status),
                               statusColour(subject.status), sizeText(subject), subject.label});
            }
        }
        if (!ofKind.isEmpty()) {
            const bool isCut = ofKind.size() > maxListedOfAKind;
            rows.append(
                {.title = isCut ? tr("%1: %2 of %3")
                                      .arg(heading, countText(maxListedOfAKind), countText(ofKind.size()))
                                : heading});
            rows += ofKind.mid(0, maxListedOfAKind);
        }
    }
    {
        // The rows are changed in place, so that the list keeps its scroll position.
        const QScopedValueRollback updating(m_isUpdating, true);
        m_rows->setRowCount(static_cast<int>(rows.size()));
        for (int place = 0; place < rows.size(); ++place) {
            const SubjectRow& row = rows[place];
            const QModelIndex index = m_rows->index(place, 0);
            const QString description =
                row.status.isEmpty() ? row.title : tr("%1: %2").arg(row.title, row.status);
            m_rows->setItemData(index, {{Qt::DisplayRole, row.title},
                                        {Qt::AccessibleTextRole, description},
                                        {Qt::ToolTipRole, plainToolTip(description)},
                                        {SymbolRole, row.symbol},
                                        {ColourRole, static_cast<int>(row.colour)},
                                        {CountRole, row.count}});
            m_rows->setData(index, row.id ? QVariant(*row.id) : QVariant(), IdRole);
            m_rows->itemFromIndex(index)->setEnabled(row.id.has_value());
        }
    }
    setMaximumHeight(static_cast<int>(rows.size()) * subjectRowHeight);
    showMark();
}

void SubjectList::showMark()
{
    QModelIndex open;
    for (int place = 0; place < m_rows->rowCount(); ++place) {
        const QVariant id = m_rows->index(place, 0).data(IdRole);
        open = id.isValid() && id.toByteArray() == m_open ? m_rows->index(place, 0) : open;
    }
    {
        const QScopedValueRollback updating(m_isUpdating, true);
        setAutoScroll(false);
        selectionModel()->setCurrentIndex(open, QItemSelectionModel::ClearAndSelect);
        setAutoScroll(true);
    }
    emit changed();
}

void SubjectList::choose(const QModelIndex& index)
{
    if (m_isUpdating || !index.data(IdRole).isValid()) {
        return;
    }
    const QByteArray id = index.data(IdRole).toByteArray();
    m_open = id;
    if (id.isEmpty()) {
        emit overviewChosen();
    } else {
        emit subjectChosen(id);
    }
}

} // namespace scoreline::panels
