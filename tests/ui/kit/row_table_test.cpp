#include "tests/support/checks.h"
#include "ui/kit/widgets/row_table.h"

#include <QSignalSpy>
#include <QTreeView>

namespace scoreline {
namespace {

/// A table of the rows "0" to "99", whose owner answers a pick by selecting the row, as the views do.
struct NumberTable {
    explicit NumberTable(bool manyRows = true)
    {
        for (int number = 0; number < 100; ++number) {
            ids.append(QByteArray::number(number));
        }
        if (manyRows) {
            table.enableMultiSelection();
        }
        QObject::connect(&table, &RowTable::pageWanted, [this] { refresh(); });
        QObject::connect(&table, &RowTable::rowPicked, [this](const QByteArray& id) { table.select(id); });
        table.resize(300, 180);
        table.show();
        refresh();
    }

    void refresh()
    {
        QList<TableRow> rows;
        for (const QByteArray& id : ids.mid(table.firstRow(), table.pageSize())) {
            rows.append({id, {{id}}});
        }
        table.setPage(rows, ids.size());
    }

    void click(int row, Qt::KeyboardModifiers modifiers = {}) const
    {
        QTest::mouseClick(view->viewport(), Qt::LeftButton, modifiers,
                          view->visualRect(view->model()->index(row, 0)).center());
    }

    [[nodiscard]] QByteArray picked() const { return table.selection().join(' '); }
    [[nodiscard]] qsizetype highlighted() const { return view->selectionModel()->selectedRows().size(); }

    Names ids;
    RowTable table{"numbers", "Numbers", {{"Number"}}};
    QTreeView* view = table.findChild<QTreeView*>();
};

} // namespace

class RowTableTest : public QObject {
    Q_OBJECT

private slots:
    void picksOneRowUnlessManyAreAllowed()
    {
        NumberTable numbers(false);
        numbers.click(0);
        numbers.click(2, Qt::ControlModifier);
        QTest::keyClick(numbers.view, Qt::Key_Down, Qt::ShiftModifier);
        QTest::keyClick(numbers.view, Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(numbers.picked(), "3");
        QCOMPARE(numbers.highlighted(), 1);
    }

    void controlClickAddsAndTakesOut()
    {
        NumberTable numbers;
        const QSignalSpy changes(&numbers.table, &RowTable::selectionChanged);
        const QSignalSpy picks(&numbers.table, &RowTable::rowPicked);
        numbers.click(3);
        numbers.click(0, Qt::ControlModifier);
        numbers.click(2, Qt::ControlModifier);
        QCOMPARE(numbers.picked(), "3 0 2");
        numbers.click(0, Qt::ControlModifier);
        QCOMPARE(numbers.picked(), "3 2");
        QCOMPARE(numbers.highlighted(), 2);
        numbers.table.select("3");
        QCOMPARE(numbers.picked(), "3 2");
        QCOMPARE(changes.size(), 4);
        QCOMPARE(picks.size(), 4);
        numbers.table.select("1");
        QCOMPARE(numbers.picked(), "1");
    }

    void aSpanCrossesPagesAndShrinksAgain()
    {
        NumberTable numbers;
        numbers.click(1);
        numbers.table.scrollToRow(3);
        numbers.click(3, Qt::ShiftModifier);
        QCOMPARE(numbers.picked(), "1 2 3 4 5 6");
        for (int step = 0; step < 6; ++step) {
            QTest::keyClick(numbers.view, Qt::Key_Up, Qt::ShiftModifier);
        }
        QCOMPARE(numbers.picked(), "1 0");
    }

    void survivesRowsThatMove()
    {
        NumberTable numbers;
        numbers.click(1);
        for (int step = 0; step < 7; ++step) {
            numbers.ids.prepend("new" + QByteArray::number(step));
            numbers.refresh();
            numbers.table.scrollToRow(numbers.table.firstRow() + 1);
            QTest::keyClick(numbers.view, Qt::Key_Down, Qt::ShiftModifier);
        }
        QCOMPARE(numbers.picked(), "1 2 3 4 5 6 7 8");
    }

    void selectsTheRowsInSightAndClears()
    {
        NumberTable numbers;
        QTest::keyClick(numbers.view, Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(numbers.table.selection(), numbers.ids.first(numbers.table.pageSize()));
        QTest::keyClick(numbers.view, Qt::Key_Escape);
        QCOMPARE(numbers.picked(), "");
        QCOMPARE(numbers.highlighted(), 0);
    }
};

SCORELINE_TEST(RowTableTest);

} // namespace scoreline

#include "row_table_test.moc"
