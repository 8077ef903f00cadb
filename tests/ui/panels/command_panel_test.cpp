#include "tests/support/checks.h"
#include "ui/panels/command_log/command_panel.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QTreeWidget>

namespace scoreline {

using namespace panels;

class CommandPanelTest : public QObject {
    Q_OBJECT

private:
    static QString copied(QTreeWidget* list, int row)
    {
        list->setCurrentItem(list->topLevelItem(row));
        list->actions().first()->trigger();
        return QApplication::clipboard()->text();
    }

private slots:
    void hugeCommandIsCutAndNeverCopiedInPart()
    {
        CommandLog log;
        const CommandPanel panel(log);
        const std::unique_ptr<QWidget> controls(panel.controls());
        auto* list = panel.findChild<QTreeWidget*>();
        const QByteArray value(CommandPanel::maxBatchBytes, 'x');
        log.record({}, {Command("SET", "big", value), Command("GET", "small")}, {});
        QVERIFY(value.isDetached());
        QTRY_COMPARE(list->topLevelItemCount(), 1);
        QTreeWidgetItem* batch = list->topLevelItem(0);
        VERIFY_CONTAINS(batch->text(2), "2 commands, 1 truncated: SET big xxx");
        QCOMPARE(copied(list, 0),
                 "# This command was omitted because it was too large to keep in the log.\nGET small");
        batch->setExpanded(true);
        VERIFY_CONTAINS(batch->child(0)->text(2), "(truncated) SET big xxx");
    }

    void oldestBatchesGoWhenTheBytesAddUp()
    {
        CommandLog log;
        const CommandPanel panel(log);
        const std::unique_ptr<QWidget> controls(panel.controls());
        auto* list = panel.findChild<QTreeWidget*>();
        const QByteArray first(qsizetype{1024} * 1024, 'a');
        const QByteArray later(first.size(), 'b');
        log.record({}, {Command("SET", "key", first)}, {});
        QTRY_COMPARE(list->topLevelItemCount(), 1);
        QCOMPARE(copied(list, 0), "SET key " + QString::fromLatin1(first));
        for (qint64 bytes = 0; bytes < CommandPanel::maxKeptBytes; bytes += later.size()) {
            log.record({}, {Command("SET", "key", later)}, {});
        }
        QVERIFY(first.isDetached());
        QVERIFY(!later.isDetached());
        QCOMPARE(copied(list, 0), "# These commands are no longer in the log.");
    }
};

SCORELINE_TEST(CommandPanelTest);

} // namespace scoreline

#include "command_panel_test.moc"
