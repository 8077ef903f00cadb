#include "tests/ui/support/window_driver.h"

#include "models/base/store/locations.h"
#include "ui/kit/widgets/details_panel.h"
#include "ui/kit/widgets/row_table.h"
#include "ui/panels/keys/key_tree_model.h"

#include <QApplication>
#include <QDialog>
#include <QDir>
#include <QLineEdit>
#include <QMenu>
#include <QTabBar>
#include <QTreeView>

namespace scoreline {

using namespace workspace;
using namespace panels;
using namespace shell;

namespace {

void require(const std::function<bool()>& condition, const QString& what)
{
    if (!waitUntil(condition)) {
        qFatal("%s: %s never appeared.", QTest::currentTestFunction(), qPrintable(what));
    }
}

QModelIndexList visibleRows(const QTreeView& tree)
{
    QModelIndexList rows;
    for (QModelIndex index = tree.model()->index(0, 0); index.isValid(); index = tree.indexBelow(index)) {
        rows.append(index);
    }
    return rows;
}

} // namespace

bool waitUntil(const std::function<bool()>& condition)
{
    const QDeadlineTimer timeout(std::chrono::seconds(20));
    while (!condition()) {
        if (timeout.hasExpired()) {
            return false;
        }
        must(sleepFor(std::chrono::milliseconds(10)));
    }
    return true;
}

WindowDriver::WindowDriver()
{
    qputenv("XDG_CONFIG_HOME", m_home.filePath("config").toUtf8());
    qputenv("XDG_DATA_HOME", m_home.filePath("data").toUtf8());
    m_patterns = std::make_unique<PatternStore>(settingsPath("patterns.json"));
    m_connections = std::make_unique<ConnectionManager>(*m_patterns, m_keychain);
    m_window = std::make_unique<MainWindow>(*m_connections);
    m_window->show();
    require([this] { return m_window->isActiveWindow(); }, "the window");
}

void WindowDriver::open(const Login& login, const Policy& policy, const QByteArray& key, const QString& view)
{
    m_window->openWith(key, view);
    m_connections->openProfile({.name = "test", .endpoint = login.endpoint, .policy = policy},
                               {.secrets = secretsOf(login), .timeout = login.timeout});
}

void WindowDriver::click(const QString& name)
{
    require([&] { return shows(name) && visibleWidget(name)->isEnabled(); }, "an enabled " + name);
    QWidget* widget = visibleWidget(name);
    QTest::mouseClick(widget, Qt::LeftButton, {}, QPoint(8, widget->height() / 2));
}

void WindowDriver::type(const QString& name, const QString& text)
{
    QWidget* field = awaitWidget(name);
    field->setFocus();
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(field, Qt::Key_Delete);
    QTest::keyClicks(field, text);
}

void WindowDriver::enter(const QString& name, const QString& text)
{
    type(name, text);
    QTest::keyClick(awaitWidget(name), Qt::Key_Return);
}

void WindowDriver::choose(const QString& chip, const QString& entry)
{
    // A click on the chip itself would not return until the menu has closed.
    QMenu* menu = find<QPushButton>(chip)->menu();
    menu->popup(m_window->pos());
    for (QAction* action : menu->actions()) {
        if (action->text().startsWith(entry)) {
            QTest::mouseClick(menu, Qt::LeftButton, {}, menu->actionGeometry(action).center());
            return;
        }
    }
    qFatal("The menu of %s has no entry %s.", qPrintable(chip), qPrintable(entry));
}

QString WindowDriver::chooseFile(const QString& path)
{
    QString whole = QDir(home()).filePath(path);
    // Typing would open the completer, which takes the Enter.
    auto* field = find<QLineEdit>("fileNameEdit");
    field->setText(whole);
    QTest::keyClick(field, Qt::Key_Return);
    return whole;
}

void WindowDriver::clickTab(const QString& tabBar, const QString& title)
{
    auto* tabs = find<QTabBar>(tabBar);
    // A title may be followed by a count.
    const auto hasTitle = [&](int tab) {
        return tabs->tabText(tab).remove(QRegularExpression(" [\\d,]+$")) == title ||
               tabs->tabText(tab) == title;
    };
    for (int tab = 0; tab < tabs->count(); ++tab) {
        if (hasTitle(tab)) {
            require([&] { return tabs->isTabVisible(tab); }, "the tab " + title);
            QTest::mouseClick(tabs, Qt::LeftButton, {}, tabs->tabRect(tab).center());
        }
    }
    require([&] { return hasTitle(tabs->currentIndex()); }, "the tab " + title);
}

void WindowDriver::showFindings()
{
    awaitWidget("subjectList");
    QTest::keyClick(m_window.get(), Qt::Key_O, Qt::ControlModifier | Qt::ShiftModifier);
    click("allFindings");
}

void WindowDriver::clickKey(const QString& label) const
{
    auto* tree = keyTree();
    QModelIndex found;
    require(
        [&] {
            for (const QModelIndex& index : visibleRows(*tree)) {
                found = index.data() == label ? index : found;
            }
            return found.isValid();
        },
        "the key " + label);
    QTest::mouseClick(tree->viewport(), Qt::LeftButton, {}, tree->visualRect(found).center());
    require([&] { return text("keyName").endsWith(label) && shows("keyMeaning"); }, "the open key " + label);
}

void WindowDriver::clickRow(const QString& table, int row)
{
    require([&] { return column(table, 0).size() > row; }, "a row of " + table);
    auto* view = awaitWidget(table)->findChild<QTreeView*>();
    QTest::mouseClick(view->viewport(), Qt::LeftButton, {},
                      view->visualRect(view->model()->index(row, view->isColumnHidden(0) ? 1 : 0)).center());
}

void WindowDriver::setNowManually(const QString& value)
{
    choose("clock", "Set the clock manually");
    type("now", value);
    click("setNow");
}

QString WindowDriver::text(const QString& name) const
{
    const QWidget* widget = visibleWidget(name);
    if (const auto* inspector = qobject_cast<const DetailsPanel*>(widget)) {
        return inspector->text();
    }
    if (widget == nullptr) {
        return {};
    }
    const QString shown = widget->property("text").toString();
    return shown.isEmpty() ? widget->accessibleName() : shown;
}

QStringList WindowDriver::column(const QString& table, int column) const
{
    QStringList cells;
    if (const auto* rows = qobject_cast<RowTable*>(visibleWidget(table))) {
        for (const TableRow& entry : rows->rows()) {
            cells.append(entry.cells.value(column).text);
        }
    }
    return cells;
}

QStringList WindowDriver::keyRows() const
{
    QStringList rows;
    for (const QModelIndex& index : visibleRows(*keyTree())) {
        rows.append(index.data().toString() + u' ' + index.data(KeyTreeModel::CountTextRole).toString());
    }
    return rows;
}

QTreeView* WindowDriver::keyTree() const
{
    // The tree may fold by itself when the subjects arrive, but not after the user has chosen.
    QWidget* toggle = awaitWidget("allSortedSets");
    if (!toggle->property("wasClicked").toBool() || !shows("keyTree")) {
        toggle->setProperty("wasClicked", true);
        for (int clicks = shows("keyTree") ? 2 : 1; clicks > 0; --clicks) {
            qobject_cast<QPushButton*>(toggle)->click();
        }
    }
    return qobject_cast<QTreeView*>(awaitWidget("keyTree"));
}

QPoint WindowDriver::pointAt(double score, qsizetype lane)
{
    const LaneFrame frame = canvas().scene().frameOf(lane);
    return QPointF(frame.scale.xOf(score), frame.area.center().y()).toPoint();
}

QWidget* WindowDriver::visibleWidget(const QString& name) const
{
    // Search only an open modal dialog: its notice has the same object name as those behind it.
    const QWidget* dialog = QApplication::activeModalWidget();
    for (QWidget* widget : (dialog != nullptr ? dialog : m_window.get())->findChildren<QWidget*>(name)) {
        if (widget->isVisible()) {
            return widget;
        }
    }
    return nullptr;
}

QWidget* WindowDriver::awaitWidget(const QString& name) const
{
    require([&] { return shows(name); }, name);
    return visibleWidget(name);
}

} // namespace scoreline
